"""Put the rows of several tables in one order, by id where there are ids and by position otherwise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from string import digits

from ...scoring.core.columns import is_blank
from ...scoring.core.errors import InputError, option_text, shown, warn
from ..cells import cell_text, name_key, tidied
from ..messages import counted, listed, numbered
from ..table import DOCUMENT, ONLY_COLUMN, Table
from .extraction import FileOptions
from .roles import ID_NAMES, PANDAS_INDEX_NAMES, looks_like_ids, possible_ids

# A batch service returns its answers in any order.
_BATCH_ID = "custom_id"


def align(tables: Sequence[Table], options: FileOptions) -> tuple[list[Table], list[str] | None]:
    """Return the tables in the order of the first that has ids, and those ids."""
    if options.ignore_ids:
        return _same_length(list(tables)), None
    id_columns = _id_columns(tables, options.id_column)
    keyed = {
        position: row_ids(tables[position], header, alone=len(tables) == 1)
        for position, header in enumerate(id_columns)
        if header is not None
    }
    aligned = list(tables)
    if not keyed:
        aligned = _same_length(aligned)
        _review_unused_ids(aligned)
        _review_row_numbers(aligned)
        return aligned, None
    first, *others = keyed
    for position in others:
        aligned[position] = _joined(tables[position], keyed[position], tables[first], keyed[first])
    aligned = _same_length(aligned)
    without = [table.name for position, table in enumerate(tables) if position not in keyed]
    _review_unused_ids([table for n, table in enumerate(aligned) if n == first or n not in keyed])
    is_folder = tables[first].unit == DOCUMENT
    is_reordered = without and (_is_shuffled(keyed[first]) or any(keyed[n] != keyed[first] for n in others))
    # Where the first table has the ids, a file without them most likely follows its order.
    if without and (is_folder or (first > 0 and (is_reordered or _BATCH_ID in id_columns))):
        warn(
            f"There are no ids in {listed(without)}, so rows were paired by position with "
            f"{tables[first].name}, whose ids may not be in the same order. Add an id column, or give "
            f"{option_text('ignore_ids', True)} if the order is right."
        )
    return aligned, keyed[first]


def _id_columns(tables: Sequence[Table], named: str | None) -> list[str | None]:
    """Find each table's id column. One such as doc_id counts if it is unique in two tables or more."""
    names = (named, *ID_NAMES) if named else ID_NAMES
    found = [table.find(*names) for table in tables]
    if named or len(tables) == 1:
        return found
    distinct = [{name_key(h): h for h in table.columns if _could_be_ids(table, h)} for table in tables]
    shared = Counter(key for headers in distinct for key in headers)
    if shared and (best := shared.most_common(1)[0])[1] > max(1, sum(map(bool, found))):
        return [headers.get(best[0], header) for headers, header in zip(distinct, found, strict=True)]
    return found


def _could_be_ids(table: Table, header: str) -> bool:
    return looks_like_ids(header) and len(set(map(cell_text, table.columns[header]))) == len(table)


def row_ids(table: Table, header: str, alone: bool) -> list[str]:
    """Return the column as ids. A blank or repeated one is an error, or a warning if the table is `alone`."""
    # 7, 7.0 and " 7" are the same id, and "007" is another.
    ids = [tidied(cell_text(value)) for value in table.columns[header]]
    counts = Counter(ids)
    if "" in counts:
        rows = [row for row, key in enumerate(ids) if not key]
        fault = f"{table.places(rows)}: the id ({shown(header)}) is missing."
    elif len(counts) < len(ids):
        repeated = [key for key, count in counts.items() if count > 1]
        rows = [row for row, key in enumerate(ids) if key == repeated[0]]
        fault = (
            f"{table.name} repeats {counted(len(repeated), 'id')} in {shown(header)}: {_some(repeated)}; "
            f"{shown(repeated[0])} is on {numbered(table.unit, [table.lines[row] for row in rows])}."
        )
    else:
        return ids
    if not alone:
        raise _id_error(f"{fault} Give each row an id of its own", header, table.lines[rows[0]])
    warn(f"{fault} Every row was scored.")
    return ids


def _id_error(fault_and_fix: str, column: str | None = None, row: int | None = None) -> InputError:
    other, by_position = option_text("id_column"), option_text("ignore_ids", True)
    other_fixes = f"name another column with {other}, or pair rows by position with {by_position}"
    return InputError(f"{fault_and_fix}, {other_fixes}.", option="id_column", column=column, row=row)


def _some(ids: Sequence[str]) -> str:
    return listed([shown(key, 40) for key in ids[:10]] + list(ids[10:]), 10)


def _joined(table: Table, ids: list[str], anchor: Table, anchor_ids: list[str]) -> Table:
    if ids == anchor_ids:
        return table
    row_of, wanted = {key: row for row, key in enumerate(ids)}, set(anchor_ids)
    faults = []
    noun = DOCUMENT if DOCUMENT in (table.unit, anchor.unit) else "id"
    if missing := [key for key in anchor_ids if key not in row_of]:
        faults.append(f"{counted(len(missing), noun)} missing from {table.name}: {_some(missing)}")
    if extra := [key for key in ids if key not in wanted]:
        faults.append(f"{counted(len(extra), noun)} missing from {anchor.name}: {_some(extra)}")
    if faults and noun == DOCUMENT:
        raise InputError(
            f"{table.name} and {anchor.name} do not hold the same documents. {'; '.join(faults)}. "
            "A document's id is its file's name without .txt. Add, remove or rename files until they match."
        )
    if faults:
        raise _id_error(
            f"The ids of {table.name} ({counted(len(table), 'row')}) and {anchor.name} "
            f"({counted(len(anchor), 'row')}) differ. {'; '.join(faults)}. "
            "Give both the same examples"
        )
    return table.take([row_of[key] for key in anchor_ids])


def _review_unused_ids(tables: list[Table]) -> None:
    """Warn if tables that are paired by position hold the same distinct values in different orders.

    Whatever its name, such a column is probably an id. It may also be row numbers that were reset after a
    shuffle, so rows are not joined by it unasked.
    """
    seen: dict[frozenset[str], tuple[Table, str, list[str]]] = {}
    for table in tables if len(tables) > 1 else ():
        for header in possible_ids(table):
            ids = list(map(cell_text, table.columns[header]))
            if len(distinct := frozenset(ids)) < len(ids):
                continue
            other, its_header, its_ids = seen.setdefault(distinct, (table, header, ids))
            if other is not table and ids != its_ids:
                name = its_header if table.find(*ID_NAMES) == header else header
                warn(
                    f"Rows were paired by position, but {shown(header)} in {table.name} has the values of "
                    f"{shown(its_header)} in {other.name} in another order, so the scores may be wrong. "
                    f"To join the rows by them, give {option_text('id_column', name)}."
                )
                break


def _review_row_numbers(tables: list[Table]) -> None:
    """Warn if pandas' index shows a shuffle, and another table has no index to compare it with."""
    indexes = {table: table.find(*PANDAS_INDEX_NAMES) for table in tables}
    without = [table.name for table in tables if not indexes[table]]
    for table, header in indexes.items():
        if header and without and _is_shuffled(list(map(cell_text, table.columns[header]))):
            warn(
                f"The row numbers of {table.name} are out of order, and its rows were paired by position "
                f"with {listed(without)}. If it alone was shuffled or sorted, save it after sort_index()."
            )


def _is_shuffled(keys: list[str]) -> bool:
    """Whether the keys are numbers, or one word and a number as in "request-7", and out of order."""
    stems = {key.rstrip(digits) for key in keys}
    return len(stems) == 1 and keys != sorted(keys, key=lambda key: (len(key), key))


def _same_length(tables: list[Table]) -> list[Table]:
    """Give the tables one length. Blank lines that end a text file count if another file has rows there."""
    lengths = [_filled_length(table) for table in tables]
    count = max(lengths)
    fitted = [_fitted(table, count) for table in tables]
    for table in fitted:
        if len(table) != count:
            raise _length_error(table, tables[lengths.index(count)], count)
    if not count:
        raise InputError(f"There are no examples in {tables[0].name}: every line is blank.")
    return fitted


def _filled_length(table: Table) -> int:
    count = len(table)
    if not table.has_header and table.unit == "line" and len(table.columns) == 1:
        lines = table.columns[ONLY_COLUMN]
        while count and isinstance(lines[count - 1], str) and is_blank(lines[count - 1]):
            count -= 1
    return count


def _fitted(table: Table, count: int) -> Table:
    """Drop the blank lines at the end of a table, or restore its empty rows, to give it `count` rows."""
    if len(table) > count > 0:
        warn(f"{table.name} ends in {counted(len(table) - count, 'blank line')} that no example matches.")
        return table.take(range(count))
    if len(table) >= count or len(table.columns) != 1 or table.header_line is None:
        return table
    # The empty rows of a single column are empty texts, if that gives the file the right length.
    first = table.header_line + table.has_header
    [(header, values)] = table.columns.items()
    spans_lines = table.unit == "line" and any("\n" in value for value in values)
    if spans_lines or table.lines[-1] - first + 1 != count:
        return table
    by_line, lines = dict(zip(table.lines, values, strict=True)), range(first, first + count)
    empty = [line for line in lines if line not in by_line]
    warn(f"{table.name}, {numbered(table.unit, empty)}: empty, and read as empty texts to keep the order.")
    return replace(table, columns={header: [by_line.get(line, "") for line in lines]}, lines=lines)


def _length_error(short: Table, long: Table, count: int) -> InputError:
    def size(table: Table, rows: int) -> str:
        is_lines = table.unit == "line" and not table.has_header
        header = f" under its header ({table.unit} {table.header_line})" if table.header_line else ""
        noun = (table.unit if is_lines or table.unit == DOCUMENT else "row") + "s" * (rows != 1)
        return f"{table.name} has {rows} {noun}{header if table.has_header else ''}"

    hint = ""
    if short.has_header and short.header_line and len(short) == count - 1:
        hint = f" If that header is an example, add a header above it in {short.name}."
    elif not long.has_header and long.unit == "line" and not short.header_line:
        hint = f" If a text in {long.name} holds a line break, save it as JSON Lines or CSV."
    return InputError(
        f"{size(short, len(short))}, but {size(long, count)}. Give each file one for every example, in "
        f"the same order; an empty prediction is a blank line.{hint}"
    )
