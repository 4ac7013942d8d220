"""The pages that score predictions: their input fields, and the examples in what a visitor sent."""

from collections.abc import Collection, Mapping, Sequence

from ..files.predictions.systems import Examples, Reading, read_systems
from ..scoring.core.errors import InputError, option_text
from .form import Form, Switch, Text, Upload, names_in
from .limits import INPUT_ROWS
from .pasted import pasted_rows

PREDICTION_FILE = Upload("prediction_files", "Predictions", sets=["predictions"])
REFERENCE_FILES = Upload(
    "reference_files", "References, if in a separate file", several=True, sets=["references"]
)
SOURCE_FILE = Upload("source_files", "Sources, if in a separate file", sets=["sources"])
WHOLE_TEXT = Switch("whole", "Take each box as a single text")
CLEAN = Switch("clean", "Remove reasoning and markup", hint="think blocks, special tokens, HTML entities")
ENCODING = Text("encoding", "Encoding", hint="Such as gb18030; a guess if blank")
SHEET = Text("sheet", "Sheet of a workbook")


def lines_box(key: str, label: str, sample: Sequence[str], lines: int = 3) -> Text:
    return Text(key, f"{label}, one a line", "\n".join(sample), lines)


def text_boxes(sample: Mapping[str, Sequence[str]]) -> list[Text | Switch]:
    return [
        *(lines_box(side, side.title(), sample[side]) for side in ("predictions", "references")),
        WHOLE_TEXT,
    ]


def reading_fields(*sides: str) -> list[Text | Switch]:
    return [
        *(Text(f"{side}_column", f"{side.title()} column") for side in sides),
        Text("id_column", "Id column", hint="Rows are joined by it"),
        Switch("ignore_ids", "Pair rows by position, even with ids"),
        ENCODING,
        SHEET,
    ]


def clean_option(form: Form) -> dict[str, bool]:
    return {CLEAN.key: True} if form[CLEAN.key] else {}


def read_examples(
    form: Form, needs: Collection[str], *, labels: bool = False, systems: Sequence[str] = ("predictions",)
) -> Examples:
    """`systems` are the keys of the boxes that hold pasted predictions."""
    is_uploaded = PREDICTION_FILE.key in form
    examples = _uploaded(form, needs, labels) if is_uploaded else _pasted(form, needs, systems)
    INPUT_ROWS.check(sum(map(len, examples.systems.values())), "This input")
    return examples


def _uploaded(form: Form, needs: Collection[str], labels: bool) -> Examples:
    reading = Reading(
        prediction_columns=names_in(form["prediction_column"]),
        reference_columns=names_in(form.get("reference_column", "")),
        source_column=form.get("source_column", "").strip() or None,
        id_column=form["id_column"].strip() or None,
        ignore_ids=form["ignore_ids"],
        encoding=form[ENCODING.key].strip() or None,
        sheet=form[SHEET.key].strip() or None,
    )
    return read_systems(
        form[PREDICTION_FILE.key],
        form.get(REFERENCE_FILES.key, ()),
        sources=next(iter(form.get(SOURCE_FILE.key, ())), None),
        reading=reading,
        labels=labels,
        needs=needs,
    )


def _pasted(form: Form, needs: Collection[str], systems: Sequence[str]) -> Examples:
    boxes = {key: form.get(key, "").replace("\r\n", "\n") for key in (*systems, *needs)}
    for key, text in boxes.items():
        if not text.strip():
            raise InputError(f"{option_text(key)} is empty. Paste one example a line, or upload files.")
    rows = {key: [text] for key, text in boxes.items()} if form.get(WHOLE_TEXT.key) else pasted_rows(boxes)
    predictions = {key: rows[key] for key in systems}
    return Examples(predictions, rows.get("references"), rows.get("sources"), ids=None, columns={}, paths=())
