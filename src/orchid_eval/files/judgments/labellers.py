"""Keep each model's judgments apart from people's, and from those of other models."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...scoring.core.errors import collected_warnings
from ..cells import name_key
from ..formats.reader import read_table
from ..opening import STANDARD_STREAM, FilePath
from .headers import EXPECTED, LABELLED_BY, MODEL, find
from .judgment_file import JudgmentFile
from .layout import Layout

_MARKS = {name_key(mark) for mark in (MODEL, "model-labelled", "model-labeled", "LLM")}


def names_labellers(path: FilePath, layout: Layout) -> bool:
    """Whether a file beside a study is a model's judgments, and not a filled sheet."""
    if path == STANDARD_STREAM:
        return False
    # The reader that takes the file will give its warnings.
    with collected_warnings():
        return bool(
            find(read_table(path, layout.encoding, expected=EXPECTED, sheet=layout.sheet), LABELLED_BY)
        )


def by_labeller(
    file: JudgmentFile, *, is_judge: bool, is_alone: bool
) -> Iterator[tuple[str | None, JudgmentFile]]:
    """The rows of people (None) and of each model, after `where`. A model is named by its rater column.

    A file that `is_judge` needs no marks. Unless a model's file `is_alone`, the columns that the user named
    are those of people's files, and apply to it only if it has them.
    """
    header, size = file.find(LABELLED_BY), len(file.table)
    marked = [name_key(text) in _MARKS for text in file.texts(header)] if header else [False] * size
    if not any(marked) and not is_judge:
        yield None, file.part(file.layout)
        return
    layout = replace(file.layout if is_alone else _as_far_as_it_fits(file), skip_unanswered=True)
    names = file.part(replace(layout, where=())).labels("raters").get("raters", [""] * size)
    rows: dict[str | None, list[int]] = defaultdict(list)
    is_all_models = not any(marked)
    for row, name in enumerate(names):
        rows[name or Path(file.table.name).stem if is_all_models or marked[row] else None].append(row)
    for model, own in rows.items():
        if model or not is_judge:
            yield model, file.part(layout if model else file.layout, own)


def _as_far_as_it_fits(file: JudgmentFile) -> Layout:
    layout = file.layout
    return replace(
        layout if layout.named_columns and all(map(file.find, layout.named_columns)) else Layout(),
        labels={name: header for name, header in layout.labels.items() if file.find(header)},
        where=[condition for condition in layout.where if file.find(condition[0])],
    )
