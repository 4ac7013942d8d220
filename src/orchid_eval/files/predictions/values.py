"""Turn a table's cells into what a metric takes: texts, labels or lists of references."""

import ast
import re
import warnings
from collections.abc import Sequence
from typing import Any

from ...scoring.core.columns import is_blank, is_missing
from ...scoring.core.errors import InputError, shown, warn
from ...scoring.core.limits import TEXT_LENGTH
from ..cells import cell_text
from ..messages import listed
from ..nested import fields, text_paths
from ..table import Table

# Where values are read from: a table and one of its headers.
TableHeader = tuple[Table, str]

_SPREADSHEET_ERRORS = frozenset({"#NAME?", "#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NOM?", "#VALEUR!"})
# numpy.savetxt writes 1 as 1.000000000000000000e+00, and a French spreadsheet as 1,0.
_NUMBER_IN_DISGUISE = re.compile(r"\s*[+-]?[0-9]{1,3}(?:,0{1,2}|(?:[.,][0-9]+)?[eE][+-]?[0-9]{1,2})\s*")
_QUOTED = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_PRINTED_LIST = re.compile(rf"\[{_QUOTED}(?:, ?{_QUOTED})*+\]")


def check_answered(table: Table, headers: Sequence[str]) -> None:
    """Refuse requests that failed, which are not wrong answers. `headers` may hold the answers.

    Such a row has no answer, and either reports an error or lacks the nested field that the others have.
    """
    rows: Sequence[int] = range(len(table))
    for cells in map(table.columns.__getitem__, headers):
        rows = [row for row in rows if isinstance(cells[row], dict) or is_missing(cells[row])]
    nested = [table.columns[header] for header in headers if "." in header]
    if failed := [row for row in rows if _error_in(table, row) or any(is_missing(c[row]) for c in nested)]:
        error = _error_in(table, failed[0])
        cause = f"the request failed ({shown(error, 120)})" if error else "the request gave none"
        fix = "Run those again, or remove them from every file."
        raise table.error(failed, f"there is no answer: {cause}. {fix}", headers[0] if headers else None)


def check_any_answered(table: Table, headers: Sequence[str]) -> None:
    """If every request failed, say so, before a message about the columns that the file then lacks."""
    is_nested = any(isinstance(cells[0], dict) for cells in table.columns.values())
    if is_nested and all(_error_in(table, row) for row in range(len(table))):
        check_answered(table, headers)


def _error_in(table: Table, row: int) -> str:
    found = fields(table.record(row))
    return ", ".join(text for path, text in found if "error" in path.split(".") and isinstance(text, str))


def label_cells(table: Table, header: str) -> list[Any]:
    values = table.columns[header]
    if objects := [row for row, value in enumerate(values) if isinstance(value, dict)]:
        raise _not_a_text(table, header, objects)
    spellings = filter(_NUMBER_IN_DISGUISE.fullmatch, {value for value in values if isinstance(value, str)})
    numbers = {spelling: float(spelling.replace(",", ".")) for spelling in spellings}
    return [numbers.get(value, value) if isinstance(value, str) else value for value in values]


def texts(table: Table, header: str) -> list[str]:
    return _texts(table, header, _cells(table, header))


def _texts(table: Table, header: str, values: list[Any]) -> list[str]:
    if set(map(type, values)) != {str}:
        values = list(map(_unwrapped, values))
        bad = [row for row, v in enumerate(values) if is_missing(v) or isinstance(v, list | dict | bytes)]
        if bad:
            raise _not_a_text(table, header, bad)
        values = list(map(cell_text, values))
    _check_length(table, values)
    return values


def _unwrapped(value: Any) -> Any:
    return _unwrapped(value[0]) if isinstance(value, list) and len(value) == 1 else value


def text_references(origins: Sequence[TableHeader]) -> list[Any]:
    """Return one text for each example, or a list if it has several. A blank among several is dropped."""
    columns = [_cells(table, header) for table, header in origins]
    if len(columns) == 1 and list not in set(map(type, columns[0])):
        return _texts(*origins[0], columns[0])
    rows: list[list[str]] = [[] for _ in columns[0]]
    for (table, header), values in zip(origins, columns, strict=True):
        for row, value in enumerate(values):
            entries = [v for v in (value if isinstance(value, list) else [value]) if not is_missing(v)]
            if any(isinstance(entry, list | dict | bytes) for entry in entries):
                raise _not_a_text(table, header, [row])
            rows[row].extend(map(cell_text, entries))
        _check_length(table, [max(row, key=len, default="") for row in rows])
    if absent := [row for row, references in enumerate(rows) if not references]:
        raise _not_a_text(*origins[0], absent)
    kept = [[text for text in row if text.strip()] or row[:1] for row in rows]
    return [row[0] if len(row) == 1 else row for row in kept]


def label_references(origins: Sequence[TableHeader]) -> list[Any]:
    if len(origins) > 1:
        raise InputError("An example has one right label. Give one reference file and one reference column.")
    [(table, header)] = origins
    values = label_cells(table, header)
    if blank := [row for row, value in enumerate(values) if is_blank(value)]:
        fix = "Label those rows, or remove them from every file."
        raise table.error(blank, f"there is no reference label{_under(table, header)}. {fix}", header)
    return values


def _cells(table: Table, header: str) -> list[Any]:
    """Return the column, with the lists restored if a script printed one into every cell."""
    values = table.columns[header]
    if errors := [row for row, v in enumerate(values) if isinstance(v, str) and v in _SPREADSHEET_ERRORS]:
        warn(
            f"{table.places(errors)}: {values[errors[0]]} is a spreadsheet's error value, and was scored "
            "as a text. A spreadsheet takes a text that begins with = + or - for a formula."
        )
    if not all(isinstance(value, str) and _PRINTED_LIST.fullmatch(value) for value in values):
        return values
    TEXT_LENGTH.check(max(map(len, values)), f"A list of texts in {table.name}")
    try:
        with warnings.catch_warnings(action="error"):
            lists = [ast.literal_eval(value) for value in values]
        "".join(map("".join, lists)).encode("utf-8")
    except (SyntaxError, ValueError):
        return values
    warn(f"{table.name}: every cell{_under(table, header)} is a printed list, and was read as its texts.")
    return lists


def _check_length(table: Table, values: list[str]) -> None:
    longest = max(values, key=len)
    TEXT_LENGTH.check(len(longest), f"A text in {table.place(values.index(longest))}")


def _under(table: Table, header: str) -> str:
    return f" under {shown(header)}" if table.has_header else ""


def _not_a_text(table: Table, header: str, rows: list[int]) -> InputError:
    value = table.columns[header][rows[0]]
    found = "nothing (null, NaN or an absent key)" if is_missing(value) else shown(value)
    fix = 'Give one whole string; an empty text is "".'
    if isinstance(value, list | dict) and table.has_header:
        paths = text_paths(value, header)
        fix = f"Name a field in it as the column: {listed(paths)}." if paths else fix
    return table.error(rows, f"expected a text{_under(table, header)}, and found {found}. {fix}", header)
