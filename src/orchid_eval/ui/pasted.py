"""The examples in text boxes: one a line, or one a cell where a spreadsheet's column was pasted."""

import re
from collections.abc import Mapping

from ..files.messages import counted
from ..files.predictions.roles import review_first_line
from ..scoring.core.errors import option_text, warn

# A spreadsheet quotes a copied cell only if it holds a line break, so other lines keep their quotes.
_ROW = re.compile(r'^(?:"((?:[^"\n]|"")*+\n(?:[^"]|"")*+)"|(.*))$', re.MULTILINE)


def pasted_rows(boxes: Mapping[str, str]) -> dict[str, list[str]]:
    """Each box's rows, without the last ones that are blank in every box."""
    columns = {key: _rows(key, text) for key, text in boxes.items()}
    count = max(row for rows in columns.values() for row, text in enumerate(rows, 1) if text.strip())
    return {key: rows[:count] for key, rows in columns.items()}


def _rows(key: str, text: str) -> list[str]:
    found = _ROW.findall(text.removesuffix("\n"))
    rows = [cell.replace('""', '"') or line for cell, line in found]
    review_first_line(f"{option_text(key)}, line 1", rows[0])
    if cells := sum(bool(cell) for cell, _ in found):
        warn(f"{option_text(key)} has {counted(cells, 'quoted cell')} of several lines, each one example.")
    if all("\t" in row for row in rows if row.strip()):
        warn(f"{option_text(key)} seems to hold several columns, which are scored as one text. Paste one.")
    return rows
