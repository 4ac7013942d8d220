"""One file of judgments: its rows that meet the conditions, and which column is which."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from ...scoring.core.errors import InputError, option_text, shown, warn
from ..cells import cell_text, is_blank, name_key
from ..formats.reader import read_table
from ..messages import listed
from ..opening import FilePath
from ..table import Table, no_such_column, unnamed_column
from .exports import plain_table
from .headers import ASPECTS, BOOKKEEPING, CODE_COLUMN, EXPECTED, LABELS, TASKS, TURK_PREFIXES

_TURK_PREFIX = re.compile(r"^(?:input|answer)\.", re.IGNORECASE)
_RATING_AFFIX = re.compile(r"^(?:rating|score)|(?:rating|score)$")
_WHOLE_NUMBER = re.compile(r"^(-?[0-9]+)[.,]0{1,2}$")
_LONGEST_NAME = 60
_SHARE_WORTH_A_WORD = 0.2
_NOT_AVAILABLE = {"na", "n/a", "#n/a", "nan", "null", "-", "—"}


def parse_condition(text: str) -> tuple[str, list[str]]:
    """One entry of `Layout.where`, from "round=1,2,3". An empty value matches blank cells."""
    column, equals, values = text.partition("=")
    if not (equals and column.strip()):
        raise InputError(
            f"{option_text('where')} {shown(text)} is not of the form COLUMN=V1,V2, as in round=1,2,3.",
            option="where",
        )
    return column.strip(), [value.strip() for value in values.split(",")]


@dataclass(frozen=True)
class Layout:
    """What the user said about the files. Whatever is left empty is told from the headers."""

    # From a metric's input, such as "systems", to its column.
    labels: Mapping[str, str] = field(default_factory=dict)
    where: Sequence[tuple[str, Sequence[str]]] = ()
    ratings: Sequence[str] = ()
    # What several rating columns stand for: "aspects", "systems" or "raters".
    columns_are: str | None = None
    items: Sequence[str] = ()
    best: Sequence[str] = ()
    worst: Sequence[str] = ()
    # Whether choices are "names" or "positions".
    answers: str | None = None
    skip_unanswered: bool = False
    encoding: str | None = None
    sheet: str | None = None


class Extract(NamedTuple):
    """A metric's inputs from one file, with the row and the answer column that each entry came from."""

    columns: dict[str, list[Any]]
    rows: list[int]
    headers: list[str]


class JudgmentFile:
    def __init__(self, path: FilePath, layout: Layout) -> None:
        named = [*layout.labels.values(), *layout.ratings, *layout.items, *layout.best, *layout.worst]
        self.table = read_table(path, layout.encoding, expected=[*EXPECTED, *named], sheet=layout.sheet)
        if self.find(CODE_COLUMN):
            raise InputError(
                f"{self.table.name} is blind: it names no system. Give the command its study file too. For a "
                "page, upload what `orchid-eval human export STUDY SHEET -o answers.csv` writes."
            )
        self.layout = layout
        self.table, self.answer_columns = plain_table(self.table)
        self.table = self.table.take(matching_rows(self.table, layout.where))
        # The columns in use, by what they were taken for.
        self.roles: dict[str, list[str]] = {}

    def find(self, *names: str) -> str | None:
        return find(self.table, *names)

    def named(self, names: Sequence[str], option: str) -> list[str]:
        return [required(self.table, name, option) for name in names]

    def texts(self, header: str) -> list[str]:
        cells = list(map(cell_text, self.table.columns[header]))
        cleaned = {cell: _cleaned(cell) for cell in set(cells)}
        return list(map(cleaned.__getitem__, cells))

    def labels(self, *inputs: str) -> dict[str, list[str]]:
        found = {}
        for name in inputs:
            if name in self.layout.labels:
                header: str | None = required(self.table, self.layout.labels[name], f"{name[:-1]}_column")
            else:
                usual = [*LABELS[name], *(self._stand_ins() if name == "documents" else ())]
                taken = [*self._used(), *filter(None, map(self.find, self.layout.labels.values()))]
                headers = filter(None, map(self.find, usual))
                header = next((one for one in headers if one not in taken and any(self.texts(one))), None)
            if header:
                self.roles[name], found[name] = [header], self.texts(header)
        return found

    def candidates(self, fits: Callable[[int, str], bool]) -> list[str]:
        """Unused columns that seem to hold answers: most of their cells fit, given the row and the text."""
        filters = [name for name, _ in self.layout.where]
        others = set(map(name_key, chain(BOOKKEEPING, TASKS, *LABELS.values(), filters, [unnamed_column(1)])))
        found = []
        for header in self.table.columns:
            key = name_key(bare(header))
            if header in self._used() or key in others or key.startswith("unnamed:"):
                continue
            if self.answer_columns and not self.is_sure(header):
                continue
            cells = [(row, text) for row, text in enumerate(self.texts(header)) if not is_unanswered(text)]
            share = sum(fits(*cell) for cell in cells) / (len(cells) or 1)
            if cells and (is_aspect(header) or share >= 0.5):
                found.append(header)
            elif share >= _SHARE_WORTH_A_WORD:
                warn(
                    f"{self.table.name}: left out the column {shown(header)}, as only {share:.0%} of its "
                    "cells can be read. If it holds answers, mend the others."
                )
        return found

    def is_sure(self, header: str) -> bool:
        return header in self.answer_columns or is_aspect(header)

    def cannot_tell(self, what: str, option: str, remark: str = "") -> InputError:
        return InputError(
            f"{self.table.name}: cannot tell {what}. Say so with {option_text(option)}{remark}. "
            f"It has: {quoted(self.table.columns)}.",
            option=option,
        )

    def description(self) -> str:
        roles = "; ".join(
            f"{role} from {', '.join(headers)}" for role, headers in self.roles.items() if headers
        )
        return f"{self.table.name}: {roles}"

    def _stand_ins(self) -> list[str]:
        """A column "source" tells documents apart if it holds their text, not the name of a corpus."""
        source = self.find("source")
        has_texts = source and max(map(len, self.texts(source))) > _LONGEST_NAME
        return ["source", *TASKS] if has_texts else TASKS

    def _used(self) -> list[str]:
        return [header for headers in self.roles.values() for header in headers]


def quoted(names: Iterable[str]) -> str:
    return listed([shown(name, 30) for name in names], 40)


def bare(header: str) -> str:
    """The header without Mechanical Turk's prefix."""
    return _TURK_PREFIX.sub("", header)


def _cleaned(text: str) -> str:
    """pandas writes 1 as 1.0 in a column with a blank."""
    return _WHOLE_NUMBER.sub(r"\1", unicodedata.normalize("NFC", text.strip()))


def spelling_key(text: str) -> str:
    """One key for a name as people retype it: in another case or width, or with a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", _cleaned(text)).casefold().split()).rstrip(".。")


def is_aspect(header: str) -> bool:
    return _RATING_AFFIX.sub("", name_key(bare(header))) in map(name_key, ASPECTS)


def is_unanswered(text: str) -> bool:
    return is_blank(text) or text.casefold() in _NOT_AVAILABLE


def find(table: Table, *names: str) -> str | None:
    return table.find(*(prefix + name for name in names for prefix in TURK_PREFIXES))


def required(table: Table, name: str, option: str) -> str:
    header = find(table, name)
    if header is None:
        raise no_such_column(table.name, name, table.columns, option)
    return header


def matching_rows(table: Table, where: Sequence[tuple[str, Sequence[str]]]) -> list[int]:
    """The rows in which every named column holds one of its values, whatever their case."""
    rows = list(range(len(table)))
    for name, values in where:
        texts = [cell_text(cell).strip() for cell in table.columns[required(table, name, "where")]]
        keys = list(map(spelling_key, texts))
        if absent := [shown(value) for value in values if spelling_key(value) not in keys]:
            held = quoted(dict.fromkeys(texts))
            warn(f"{table.name} has no row where {name} is {listed(absent)}. That column holds: {held}.")
        wanted = set(map(spelling_key, values))
        rows = [row for row in rows if keys[row] in wanted]
    return rows
