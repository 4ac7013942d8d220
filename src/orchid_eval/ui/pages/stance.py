"""The page of orchid_stance_f1."""

from typing import Any

import numpy as np
from markupsafe import Markup

from ...files.cells import cell_text, name_key
from ...files.predictions.roles import SOURCE
from ...files.predictions.systems import Examples
from ...reports.charts import bars, confusion_matrix
from ...reports.page import cards, html_table, note, section
from ...scoring.core.errors import InputError, shown
from ...scoring.core.label_metric import UNREADABLE
from ...scoring.stance.labels import STANCES
from ...scoring.stance.metric import Stance
from ..examples import PREDICTION_FILE, REFERENCE_FILES, lines_box, read_examples, reading_fields
from ..form import Answer, Form, Page, Switch, Text, names_in
from ..scored import ScoredSystem
from ..views import score_tile

LABEL_MAP = Text("label_map", "Your own labels", hint="label_map, as in: FAVOR=pro, AGAINST=con, NONE=mixed")
_LABELS = {"accuracy": "Accuracy", "macro_f1": "Macro F1"} | {f"f1_{name}": f"F1 {name}" for name in STANCES}
_MOST_MISTAKES, _LONGEST_EXCERPT = 50, 120


def label_options(form: Form) -> dict[str, Any]:
    label_map: dict[str, str] = {}
    for entry in names_in(form[LABEL_MAP.key]):
        label, equals, stance = map(str.strip, entry.rpartition("="))
        if not equals:
            raise InputError(f"{shown(entry)} is not of the form LABEL=STANCE, as in FAVOR=pro, AGAINST=con.")
        if label_map.setdefault(label, stance) != stance:
            raise InputError(f"The label {shown(label)} is given two stances. Keep one.")
    return {"label_map": label_map} if label_map else {}


def _answer(form: Form) -> Answer:
    options = label_options(form) | ({"parse_text": True} if form["parse_text"] else {})
    examples = read_examples(form, ["references"], labels=True)
    scored = ScoredSystem(Stance, examples, options)
    result = scored.result
    gold, predicted = scored.metric.class_ids(scored.rows)
    majority = int(np.bincount(gold).argmax())
    baseline = Stance().compute({"predictions": np.full_like(gold, majority), "references": gold})
    beside = [
        bars(title, {label: 100 * scores[key] for key, label in _LABELS.items()}, span=(0, 100))
        for title, scores in (
            ("Your system", result),
            (f"Majority baseline: always {STANCES[majority]}", baseline),
        )
    ]
    matrix = confusion_matrix("The diagonal holds the right answers", scored.metric, scored.rows)
    return scored.answer(
        [score_tile(result, key, _LABELS[key]) for key in ("accuracy", "macro_f1")],
        "Out of 100. Macro F1 is the mean F1 of the three stances, so a rare one counts as much as any.",
        [
            section(
                "Beside the majority baseline", Markup('<div class="beside">{}</div>').format(cards(beside))
            ),
            section("Confusion matrix", matrix),
            section("Misclassified rows", *_mistakes(scored, gold, predicted)),
        ],
    )


def _mistakes(scored: ScoredSystem[Stance], gold: Any, predicted: Any) -> list[Markup]:
    wrong = np.flatnonzero(gold != predicted).tolist()
    if not wrong:
        return [note("None: every prediction is right.")]
    texts = _utterances(scored.examples)
    rows = [
        [
            str(scored.ids[row]),
            STANCES[gold[row]],
            STANCES[predicted[row]]
            if predicted[row] != UNREADABLE
            else f"unreadable: {shown(scored.inputs['predictions'][row])}",
            *([_excerpt(texts[row])] if texts else []),
        ]
        for row in wrong[:_MOST_MISTAKES]
    ]
    header = ["row", "gold", "predicted", *(["utterance"] if texts else [])]
    count = f"{len(wrong):,} of {len(gold):,} are wrong."
    if len(wrong) > len(rows):
        count += f" These are the first {len(rows)}; the CSV file has all."
    return [
        note(count),
        Markup('<div class="rows">{}</div>').format(html_table(header, rows, labels=len(header))),
    ]


def _utterances(examples: Examples) -> list[Any] | None:
    """The texts behind the labels, where an uploaded table has them."""
    by_key = {name_key(header): values for header, values in examples.columns.items()}
    return examples.sources or next(filter(None, map(by_key.get, map(name_key, SOURCE.names))), None)


def _excerpt(cell: object) -> str:
    text = cell_text(cell)
    return text if len(text) <= _LONGEST_EXCERPT else f"{text[:_LONGEST_EXCERPT]}…"


_SAMPLE = Stance.demo_inputs
PAGE = Page(
    name=Stance.name,
    title="Stance F1",
    summary="How well a system tells whether a debater is for a motion (pro), against it (con) or neither "
    "(mixed), as in the ORCHID corpus.",
    pasted=[
        lines_box("predictions", "Predictions", _SAMPLE["predictions"]),
        lines_box("references", "Gold labels", _SAMPLE["references"]),
    ],
    uploads=[PREDICTION_FILE, REFERENCE_FILES],
    reading=reading_fields("prediction", "reference", "source"),
    options=[
        LABEL_MAP,
        Switch("parse_text", "Find the stance in free-text answers", hint="parse_text"),
    ],
    answer=_answer,
)
