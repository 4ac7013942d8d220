"""The pages that score predictions: their input fields, and the examples in what a visitor sent."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ..files.cells import names_in
from ..files.predictions.systems import Examples, FileOptions, read_systems
from ..scoring.core.label_metric import LabelMetric
from ..scoring.core.metric import Metric
from ..scoring.core.options import from_fields
from .answering import THE_PAGE, WORDING
from .form import Choice, Form, Page, Switch, Text, Upload, filled_in
from .limits import INPUT_ROWS
from .pasted import WHOLE_TEXT, pasted_examples

PREDICTION_FILE = Upload("prediction_files", "Predictions", sets=["predictions"])
REFERENCE_FILES = Upload(
    "reference_files", "References, if in a separate file", several=True, sets=["references"]
)
SOURCE_FILE = Upload("source_files", "Sources, if in a separate file", sets=["sources"])
CLEAN = Switch("clean", "Remove reasoning and markup", hint="think blocks, special tokens, HTML entities")
ENCODING = Text("encoding", "Encoding", hint="Such as gb18030; a guess if blank")
SHEET = Text("sheet", "Sheet of a workbook")


def lines_box(key: str, label: str, sample: Sequence[str], lines: int = 3) -> Text:
    return Text(key, f"{label}, one a line", "\n".join(sample), lines)


def reading_fields(*sides: str) -> list[Text | Switch]:
    return [
        *(Text(f"{side}_column", f"{side.title()} column") for side in sides),
        Text("id_column", "Id column", hint="Rows are joined by it"),
        Switch("ignore_ids", "Pair rows by position, even with ids"),
        ENCODING,
        SHEET,
    ]


def text_page(
    metric: type[Metric], *, more_options: Sequence[Text | Switch | Choice] = (), **rest: Any
) -> Page:
    """Return the page of a metric of texts, with fields for its inputs. `rest` is passed to `Page`."""
    sample = metric.demo_inputs
    pasted: list[Text | Switch]
    if "references" in metric.inputs:
        side, upload = "reference", REFERENCE_FILES
        pasted = [*(lines_box(name, name.title(), sample[name]) for name in metric.inputs), WHOLE_TEXT]
    else:
        # An article has paragraphs, so each box is one text at first.
        side, upload = "source", SOURCE_FILE
        pasted = [
            Text("predictions", "Summary", " ".join(sample["predictions"]), lines=3),
            Text("sources", "Source", "\n\n".join(sample["sources"]), lines=5),
            replace(WHOLE_TEXT, default=True, hint="Turn this off to paste one example a line"),
        ]
    return Page(
        name=metric.name,
        pasted=pasted,
        uploads=[PREDICTION_FILE, upload],
        reading=reading_fields("prediction", side),
        more_options=[*more_options, CLEAN],
        runs_a_model=metric.needs_model,
        **{"compared": {rest["title"]: {}}, **rest},
    )


def read_form(form: Form, metric: type[Metric], systems: Sequence[str] = ("predictions",)) -> Examples:
    """Read the uploaded files or the pasted text. `systems` are the keys of the boxes of predictions."""
    needs, labels = [name for name in metric.inputs if name != "predictions"], issubclass(metric, LabelMetric)
    is_uploaded = PREDICTION_FILE.key in form
    examples = _uploaded(form, needs, labels) if is_uploaded else pasted_examples(form, needs, systems)
    form[WORDING].examples = examples
    INPUT_ROWS.check(sum(map(len, examples.systems.values())), "This input")
    form[THE_PAGE].check_size(examples)
    return examples


def _uploaded(form: Form, needs: Collection[str], labels: bool) -> Examples:
    columns = {
        f"{side}_columns": names_in(form.get(f"{side}_column", "")) for side in ("prediction", "reference")
    }
    return read_systems(
        form[PREDICTION_FILE.key],
        form.get(REFERENCE_FILES.key, ()),
        sources=next(iter(form.get(SOURCE_FILE.key, ())), None),
        options=from_fields(FileOptions, filled_in(form) | columns),
        labels=labels,
        needs=needs,
    )
