"""What the pages of human judgments share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from ...analysis.judgment_scores import METRICS, score_judgments
from ...files.cells import names_in
from ...files.formats.row_writers import json_text
from ...files.judgments.layout import parse_condition
from ...files.judgments.reader import Kind, Layout, read_judgments
from ...files.writing import write_text
from ...reports.charts import Estimate
from ...reports.human.labellers import labelled_output, model_labelled
from ...reports.human.output import Output
from ...reports.page import note, section
from ...scoring.core.columns import Columns, join_batches, row_count
from ...scoring.core.errors import InputError
from ...scoring.core.metric import Result
from ..answering import PASTED_FILE, SCRATCH
from ..examples import ENCODING, SHEET
from ..form import Choice, Form, PageResult, Switch, Text, Upload, filled_in
from ..limits import HUMAN_SCORES, INPUT_ROWS
from ..snippets import metric_code
from ..views import tiles

TABLES = Upload("tables", "Tables of judgments", several=True)
SCORES_LIMIT = {HUMAN_SCORES: "The page shows up to {:,} scores (systems times aspects)."}
_ALPHA = "is 1 when raters always agree, and 0 when they agree no more than by chance."
_RELIABILITY = {
    "bws": f"Split-half is near 1 when random halves of the judgments give the same scores. Alpha {_ALPHA}",
    "likert": f"Read ordinal alpha, for which 4 against 5 is a smaller gap than 1 against 5. It {_ALPHA}",
}
_MOST_TILES = 8
_WHERE = Text("where", "Keep only some rows", hint="As in: round=1,2,3; language=fr")


def table_box(sample: str, hint: str) -> Text:
    return Text("table", "Judgments, as CSV or copied from a spreadsheet", sample, lines=8, hint=hint)


def judgment_fields(labels: Sequence[str], *own: Text | Switch | Choice) -> list[Text | Switch | Choice]:
    columns = (Text(f"{label}_column", f"{label.title()} column") for label in labels)
    return [*own, *columns, _WHERE, ENCODING, SHEET]


def ranking_tiles(scores: Mapping[str, float], intervals: Mapping[str, Any], meaning: str) -> Markup:
    """Return a tile for each of the highest scores."""
    best = sorted(scores, key=lambda name: -scores[name])[:_MOST_TILES]
    if any(intervals.values()):
        meaning += " Small figures are 95 % intervals."
    if len(best) < len(scores):
        meaning += f" These are the highest {len(best)} of {len(scores)}."
    return tiles({name: Estimate(name, scores[name], intervals.get(name)) for name in best}, meaning)


def judgments_answer(
    form: Form,
    kind: Kind,
    options: Mapping[str, Any],
    describe: Callable[[Result], Output],
    headline: Callable[[Result], Markup],
) -> PageResult:
    judgments, *_ = found = read_judgments(_paths(form), kind, _layout(form))
    _check_size(join_batches([one.columns for one in found]))
    options = judgments.options | dict(options)
    result = score_judgments(found, options)
    output = labelled_output(result, describe)
    first = result if "scores" in result else result["model_labelled"][0]
    whose = note(f"By {model_labelled(judgments.model)}.") if judgments.model else Markup()
    on_raters = [table.html() for table in output.tables if table.is_on_raters]
    others = [table.html() for table in output.tables if not table.is_on_raters]
    code, inputs_file = metric_code(METRICS[kind].name, judgments.columns, options)
    # The file holds what the code above gives, and a metric makes no paired tests.
    computed = {key: value for key, value in result.items() if key not in ("tests", "test_notes")}
    return PageResult(
        headline=whose + headline(first),
        views=[
            *(section(heading, charts) for heading, charts in output.charts),
            section("Can the raters be relied on?", *on_raters, note(_RELIABILITY[kind])),
            section("All figures", *others, *map(note, output.notes)),
            section("How the table was read", *map(note, judgments.descriptions)),
        ],
        signatures=[output.signature],
        code=code,
        downloads={"result.json": json_text(computed), "scores.csv": output.text("csv"), **inputs_file},
    )


def _paths(form: Form) -> list[Any]:
    if TABLES.key in form:
        if not form[TABLES.key]:
            raise InputError("Upload at least one table of judgments.")
        return list(form[TABLES.key])
    # The reader tells the separator from the header, whatever the suffix.
    path = form[SCRATCH] / PASTED_FILE
    write_text(path, form["table"])
    return [path]


def _layout(form: Form) -> Layout:
    options = filled_in(form) | {
        key: names_in(text) for key, text in form.items() if key.endswith("_columns")
    }
    conditions = form[_WHERE.key].replace("，", ",").split(";")
    options[_WHERE.key] = [parse_condition(text) for text in conditions if text.strip()]
    if TABLES.key not in form:
        options |= {ENCODING.key: "utf-8", SHEET.key: None}
    return Layout.of(options)


def _check_size(columns: Columns) -> None:
    INPUT_ROWS.check(row_count(columns), "This input, with one judgment a row,")
    systems = {*columns.get("systems", ()), *(item for items in columns.get("items", ()) for item in items)}
    HUMAN_SCORES.check(max(1, len(systems)) * max(1, len(set(columns.get("aspects", ())))), "This study")
