"""From what a visitor sent to the HTML that they get back. Nothing here outlives the request."""

import logging
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from ..files.messages import listed
from ..reports.page import code, fragment, joined, note, section
from ..scoring.core.errors import InputError, MissingExtraError, collected_warnings, unknown_name
from .form import Answer, AnyField, Choice, Form, Page, Switch, Text, Upload
from .limits import INPUT_FILES, INPUT_SIZE
from .views import download_links, notice

# The key of a folder for this request alone, whose path no message shows.
SCRATCH = "scratch"
_MOST_WARNINGS = 10


def respond(page: Page, uploaded: bool, values: Sequence[Any], preface: str = "") -> str:
    """`values` are those of `page.fields(uploaded)`."""
    with tempfile.TemporaryDirectory(prefix="orchid-eval-") as scratch, collected_warnings() as warnings:
        try:
            form = _form(page.fields(uploaded), values, Path(scratch))
            answer = page.answer(form)
            if uploaded:
                preface = f"From {listed([path.name for field in page.uploads for path in form[field.key]])}."
            parts = [note(preface) if preface else "", answer.headline, _cautions(warnings), *_rest(answer)]
        except (InputError, MissingExtraError) as error:
            parts = [notice("error", str(error)), _cautions(warnings)]
        except Exception:
            # Otherwise the last result would stay, beside inputs that it does not belong to.
            logging.getLogger(__name__).exception("The page %s failed", page.name)
            parts = [notice("error", "The server failed on this input. Its log has the cause.")]
    html = re.sub(rf"{re.escape(scratch + os.sep)}(?:[0-9]+{re.escape(os.sep)})?", "", fragment(*parts))
    # JSON files can hold lone surrogates, which cannot be sent.
    return html.encode("utf-8", "backslashreplace").decode("utf-8")


def worked_example(page: Page) -> str:
    values = [field.default for field in page.fields(uploaded=False) if not isinstance(field, Upload)]
    return respond(page, False, values, "A worked example, on data made up by a language model.")


def _form(fields: Sequence[AnyField], values: Sequence[Any], scratch: Path) -> Form:
    form: dict[str, Any] = {SCRATCH: scratch}
    uploads: dict[str, list[str]] = {}
    for field, value in zip(fields, values, strict=True):
        match field:
            case Text():
                form[field.key] = str(value or "")
            case Switch():
                form[field.key] = bool(value)
            case Choice():
                if value not in field.meanings:
                    raise unknown_name("choice", value, field.meanings)
                form[field.key] = field.meanings[value]
            case Upload():
                uploads[field.key] = [value] if isinstance(value, str) else list(value or ())
    files = list(dict.fromkeys(path for paths in uploads.values() for path in paths))
    typed = sum(len(text.encode("utf-8", "replace")) for text in form.values() if isinstance(text, str))
    INPUT_FILES.check(len(files), "This input")
    INPUT_SIZE.check(typed + sum(Path(file).stat().st_size for file in files), "This input")
    copies = {file: _copy(Path(file), scratch / str(number)) for number, file in enumerate(files, 1)}
    return form | {key: [copies[path] for path in paths] for key, paths in uploads.items()}


def _copy(file: Path, folder: Path) -> Path:
    """Two systems whose files share a name become 1/name and 2/name, not two of Gradio's long hashes."""
    folder.mkdir()
    return shutil.copyfile(file, folder / file.name)


def _cautions(warnings: list[str]) -> Markup:
    distinct = list(dict.fromkeys(warnings))
    if (rest := len(distinct) - _MOST_WARNINGS) > 0:
        distinct[_MOST_WARNINGS:] = [f"There are {rest:,} more warnings."]
    return joined(notice("warning", message) for message in distinct)


def _rest(answer: Answer) -> list[Markup]:
    signatures = Markup('<div class="signature">{}</div>').format(joined(map(code, answer.signatures)))
    return [
        *answer.views,
        section("Download", download_links(answer.downloads)),
        section("The same numbers in Python", Markup('<pre class="python">{}</pre>').format(answer.code)),
        section(
            "Signature", note("Report this with the score: it names all that can change it."), signatures
        ),
    ]
