"""The page of likert_score."""

from markupsafe import Markup

from ...files.cells import parse_number
from ...files.messages import counted
from ...reports.human.likert import likert_output
from ...samples import rating_table
from ...scoring.core.errors import InputError
from ...scoring.core.metric import Result
from ...scoring.likert.metric import Likert
from ...scoring.likert.ratings import OVERALL
from ..form import Choice, Form, Page, PageResult, Text
from .judgments import SCORES_LIMIT, TABLES, judgment_fields, judgments_answer, ranking_tiles, table_box

_ENDS = [
    Text("lowest", "Lowest rating of the scale", "1"),
    Text("highest", "Highest rating of the scale", "5", sets=["scale"]),
]


def _answer(form: Form) -> PageResult:
    lowest, highest = scale = [parse_number(form[end.key], f"“{end.label}”") for end in _ENDS]
    if lowest is None or highest is None or lowest >= highest:
        raise InputError(f"“{_ENDS[0].label}” and “{_ENDS[1].label}” must be numbers, the first the smaller.")
    options = {} if scale == list(Likert.scale) else {"scale": scale}
    return judgments_answer(form, "likert", options, likert_output, _headline)


def _headline(result: Result) -> Markup:
    return ranking_tiles(
        {system: means[OVERALL] for system, means in result["scores"].items()},
        {system: ends[OVERALL] for system, ends in result["intervals"].get("scores", {}).items()},
        f"The mean over all aspects, from {counted(result['n'], 'rating')}.",
    )


PAGE = Page(
    name=Likert.name,
    title="Likert ratings",
    summary="Each system's mean rating on a scale such as 1 to 5, and how well the raters agree.",
    pasted=[
        table_box(
            rating_table(),
            "A row has a system, a document and a rater, then a column named rating, or one for each aspect.",
        )
    ],
    uploads=[TABLES],
    reading=judgment_fields(
        ("system", "aspect", "document", "rater"),
        Text("rating_columns", "Columns of ratings", hint="Separated by commas"),
        Choice(
            "columns_are",
            "Several such columns are",
            {"Told from the table": None, "Aspects": "aspects", "Systems": "systems", "Raters": "raters"},
        ),
    ),
    options=_ENDS,
    answer=_answer,
    limits=SCORES_LIMIT,
)
