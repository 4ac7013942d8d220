"""The page of faithfulness."""

from ...files.predictions.systems import Examples
from ...reports.page import section
from ...reports.sentence_marks import beside_evidence, verdict_legend
from ...scoring.faithfulness.metric import Faithfulness
from ...scoring.faithfulness.sentences import sentence_spans
from ..examples import (
    CLEAN,
    PREDICTION_FILE,
    SOURCE_FILE,
    WHOLE_TEXT,
    clean_option,
    lines_box,
    read_examples,
    reading_fields,
)
from ..form import Answer, Choice, Form, Page
from ..limits import MODEL_SENTENCES
from ..scored import ScoredSystem
from ..views import first_examples, score_tile

_LANGUAGES = {"Told from the text": {}, "French": {"lang": "fr"}, "Chinese": {"lang": "zh"}}


def check_model_input(examples: Examples) -> None:
    summaries = (summary for column in examples.systems.values() for summary in column)
    count = sum(len(sentence_spans(summary)) for summary in summaries if isinstance(summary, str))
    MODEL_SENTENCES.check(count, "The text for faithfulness")


def _answer(form: Form) -> Answer:
    examples = read_examples(form, ["sources"])
    check_model_input(examples)
    scored = ScoredSystem(Faithfulness, examples, form["language"] | clean_option(form), progress=False)
    scored.result |= scored.metric.example_details(scored.columns)
    views = [
        (
            scored.heading(row, "faithfulness", "faithfulness"),
            beside_evidence(scored.result["sentences"][row]),
        )
        for row in scored.shown_rows
    ]
    return scored.answer(
        [
            score_tile(scored.result, "faithfulness", "Faithfulness"),
            score_tile(scored.result, "unsupported", "Unsupported, %"),
            score_tile(scored.result, "contradicted", "Contradicted, %"),
        ],
        "Out of 100; a sentence under 50 is unsupported. Copying the source scores high, so read this beside "
        "abstractiveness.",
        [
            section(
                "Each sentence beside its evidence", verdict_legend(), first_examples(views, len(scored.rows))
            )
        ],
    )


_SAMPLE = Faithfulness.demo_inputs
PAGE = Page(
    name=Faithfulness.name,
    title="Faithfulness",
    summary="Whether a summary is true to its source. A language model checks each sentence against the "
    "source's closest sentences. It needs no reference.",
    pasted=[
        lines_box("predictions", "Summaries", _SAMPLE["predictions"]),
        lines_box("sources", "Sources", _SAMPLE["sources"], lines=5),
        WHOLE_TEXT,
    ],
    uploads=[PREDICTION_FILE, SOURCE_FILE],
    reading=reading_fields("prediction", "source"),
    options=[Choice("language", "Language", _LANGUAGES, sets=["lang"])],
    more_options=[CLEAN],
    answer=_answer,
    limits={MODEL_SENTENCES: "Faithfulness takes {:,} sentences of summaries in all."},
    runs_a_model=True,
)
