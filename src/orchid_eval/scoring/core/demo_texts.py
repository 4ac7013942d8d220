"""Model-written French texts, which several metrics use as their `demo_inputs`."""

FRENCH_SUMMARIES = [
    "Une grève des contrôleurs perturbera le trafic ferroviaire ce week-end.",
    "Le musée rouvre en été après deux ans de travaux.",
    "Les élèves du lycée ont planté 300 arbres au cœur du village.",
]
FRENCH_REFERENCES = [
    "Le trafic ferroviaire sera très perturbé ce week-end par une grève des contrôleurs.",
    "Fermé depuis deux ans pour travaux, le musée rouvrira cet été.",
    "Des lycéens ont planté deux cents arbres au coeur du village.",
]
FRENCH_SOURCES = [
    "Les syndicats ont déposé un préavis pour samedi et dimanche. Une grève des contrôleurs devrait "
    "supprimer un train sur deux, et le trafic ferroviaire ne reviendra à la normale que lundi.",
    "Le chantier touche à sa fin. Après deux ans de travaux, le musée accueillera de nouveau le public "
    "en juillet, avec une aile consacrée à la photographie.",
    "Mardi matin, les élèves du lycée agricole ont planté 200 arbres sur l'ancien parking du village. "
    "La mairie espère y ouvrir un jardin au printemps.",
]
