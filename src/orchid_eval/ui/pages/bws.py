"""The page of bws_score."""

from markupsafe import Markup

from ...files.messages import counted
from ...reports.human.bws import bws_output
from ...samples import choice_table
from ...scoring.bws.metric import BestWorst
from ...scoring.core.metric import Result
from ..form import Choice, Page, Switch, Text
from .judgments import SCORES_LIMIT, TABLES, judgment_fields, judgments_answer, ranking_tiles, table_box

_INVALID = {
    "error: stop and say where": {},
    "abstain: count as no choice": {"on_invalid": "abstain"},
    "drop: leave it out": {"on_invalid": "drop"},
}
# The reader has told blanks from ties, so the code that the page shows need not warn of them either.
_TIES = {"ties": True}


def _headline(result: Result) -> Markup:
    return ranking_tiles(
        result["scores"],
        result["intervals"].get("scores", {}),
        f"From -100 (always chosen worst) to 100 (always best), over {counted(result['n'], 'judgment')}.",
    )


PAGE = Page(
    name=BestWorst.name,
    title="Best-Worst Scaling",
    summary="Ranks systems from raters' choices between their outputs. A system's score is how often it was "
    "chosen best, minus how often worst.",
    pasted=[
        table_box(
            choice_table(),
            "A row names the systems shown, then the best: in a column named best, or in one for each "
            "aspect. If a row shows three or more, add a column named worst.",
        )
    ],
    uploads=[TABLES],
    reading=judgment_fields(
        ("aspect", "document", "rater"),
        Text("item_columns", "Columns of the systems shown", hint="Separated by commas"),
        Text("best_columns", "Columns of best choices"),
        Text("worst_columns", "Columns of worst choices"),
        Choice(
            "answers",
            "Choices are",
            {"Told from the table": None, "Names": "names", "Positions: A, 1, left...": "positions"},
        ),
        Switch("skip_unanswered", "Leave out blank answers, which otherwise are ties"),
    ),
    options=[Choice("on_invalid", "If a choice is not among its systems", _INVALID)],
    answer=lambda form: judgments_answer(form, "bws", form["on_invalid"] | _TIES, bws_output, _headline),
    limits=SCORES_LIMIT,
)
