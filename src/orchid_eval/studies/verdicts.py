"""Turn the choices on a form or in a sheet into verdicts, and back."""

from collections.abc import Mapping

from ..scoring.core.errors import InputError, shown
from .study import LETTERS, TIE, Aspect, Study, Verdict


def to_verdict(study: Study, aspect: Aspect, choices: Mapping[str, object]) -> Verdict:
    """`choices` holds one of each question's choices, under the question's field."""
    picked: list[str] = []
    for question in study.questions_on(aspect):
        choice = choices.get(question.field)
        if not isinstance(choice, str) or choice not in question.choices:
            given = shown(choice) if choice else "empty"
            raise InputError(f"{question.field} is {given}; it must be one of {', '.join(question.choices)}.")
        picked.append(choice)
    if study.rules.kind == "likert":
        return Verdict(rating=int(picked[0]))
    if picked == [TIE]:
        return Verdict()
    best = LETTERS.index(picked[0])
    worst = 1 - best if study.size == 2 else LETTERS.index(picked[1])
    if best == worst:
        raise InputError(f"{picked[0]} is both the best and the worst for {aspect.name}; change one of them.")
    return Verdict(best, worst)


def to_choices(study: Study, aspect: Aspect, verdict: Verdict) -> dict[str, str]:
    choices = {}
    for question in study.questions_on(aspect):
        value = getattr(verdict, question.role)
        if question.role == "rating":
            choices[question.field] = str(value)
        else:
            choices[question.field] = TIE if value is None else LETTERS[value]
    return choices
