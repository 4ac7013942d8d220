"""Lay out a header and rows for a terminal, Markdown, LaTeX or CSV. Users' text stays text in each."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from markupsafe import Markup

from ..files.cells import cell_text
from ..files.formats.row_writers import delimited_text
from ..files.writing import visible
from ..scoring.core.columns import is_missing
from ..scoring.core.errors import unknown_name

LAYOUTS = ("table", "markdown", "latex", "csv")
MISSING = "n/a"

_LINE_BREAKS = re.compile("[\t\n\v\f\r\x85\u2028\u2029]+")
# An underscore inside a word, and brackets that no target follows, mean nothing in Markdown.
_MARKDOWN = re.compile(
    r"[\\`*|~$]|(?<![^\W_])_|_(?![^\W_])|\[(?![-+−0-9., ]+\](?![(\[:]))|(?<=\])\(|^[#+=-](?![0-9.])"
)
_HTML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {special: f"\\{special}" for special in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "−": "$-$",
        "×": r"$\times$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "Δ": r"$\Delta$",
        "α": r"$\alpha$",
        "ρ": r"$\rho$",
        "τ": r"$\tau$",
    }
)
_FIGURE = re.compile(r"(?:[-+−–<>=≤±%*†‡()\[\]0-9.,e ]|to)*|n/a")


@dataclass(frozen=True)
class ScoreCell:
    """A score and its interval, kept as numbers until a layout sets them."""

    value: float
    interval: Sequence[float] = ()
    # What follows them, such as a star.
    mark: str = ""
    # Markdown and LaTeX set it in bold.
    is_best: bool = False
    # As text, each number is padded to this many characters.
    width: int = 0
    # The lowest and highest of the scores that `value` is the mean of.
    range: Sequence[float] = ()

    @property
    def spread(self) -> str:
        """The interval in brackets, or the range in parentheses."""
        return f"({' to '.join(map(decimals, self.range))})" if self.range else bracketed(self.interval)

    def __str__(self) -> str:
        score, *ends = (decimals(number).rjust(self.width) for number in (self.value, *self.interval))
        spread = f"[{', '.join(ends)}]" if ends else self.spread
        return (f"{score} {spread}" if spread else score) + self.mark

    def __html__(self) -> Markup:
        """The interval is set smaller, and on a phone below the score."""
        spread = Markup(" <small>{}</small>").format(self.spread) if self.spread else Markup()
        return decimals(self.value) + self.mark.strip() + spread


class SmallCell(str):
    """A cell that LaTeX sets in small type."""


class ColumnGroup(NamedTuple):
    """A heading above several columns."""

    title: str
    columns: int


Cell = str | ScoreCell


def score_cell(value: float | None, interval: Sequence[float] | None, scale: int = 1, **style: Any) -> Cell:
    if value is None:
        return MISSING
    return ScoreCell(scale * value, [scale * end for end in interval or ()], **style)


def decimals(value: float | None, digits: int = 2) -> str:
    """Return the number with that many decimals. One that rounds to zero gets no minus sign."""
    return MISSING if value is None else f"{value:z.{digits}f}"


def bracketed(interval: Sequence[float] | None, digits: int = 2) -> str:
    return f"[{', '.join(decimals(end, digits) for end in interval)}]" if interval else ""


def lay_out(
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    layout: str = "table",
    spans: Sequence[ColumnGroup] = (),
) -> str:
    """Return the table, without a final newline. Columns of figures are aligned right.

    `spans` cover the columns after the first. Markdown has one line of headers, so there they lead each.
    """
    if layout not in LAYOUTS:
        raise unknown_name("format", layout, LAYOUTS)
    if spans and layout == "markdown":
        titles = [span.title for span in spans for _ in range(span.columns)]
        header = [header[0], *map("{} {}".format, titles, header[1:])]
    if layout == "csv":
        return delimited_text(header, rows).removesuffix("\n")
    grid = [list(header), *map(list, rows)]
    right = [
        position > 0 and all(_FIGURE.fullmatch(_text(cell)) for cell in column[1:])
        for position, column in enumerate(zip(*grid, strict=True))
    ]
    cells = [[_cell(value, layout) for value in row] for row in grid]
    least = 3 if layout == "markdown" else 1
    widths = [max(least, *map(display_width, column)) for column in zip(*cells, strict=True)]
    above = _terminal_spans(spans, widths) if layout == "table" and spans else []
    padded = [list(map(_pad, row, widths, right)) for row in cells]
    if layout == "table":
        return "\n".join([*above, *_terminal(padded, widths)])
    return "\n".join(
        _markdown(padded, widths, right) if layout == "markdown" else _latex(padded, right, spans)
    )


def escape(text: str, layout: str = "table") -> str:
    """Return one line that shows `text` as typed in that layout. CSV has a writer of its own."""
    text = visible(_LINE_BREAKS.sub(" ", text))
    if layout == "markdown":
        return _MARKDOWN.sub(r"\\\g<0>", text).translate(_HTML)
    if layout == "latex":
        # After \\, a leading [ or * would be read as its argument; -- would become a dash.
        return re.sub(r"^(?=\s*[\[*])|(?<=-)(?=-)", "{}", text.translate(_LATEX))
    return text


def print_output(text: str) -> None:
    """Print a command's result. CSV keeps users' text exactly, so on a terminal its controls are escaped."""
    print(visible(text) if sys.stdout.isatty() else text)


def display_width(text: str) -> int:
    """Count terminal columns: two for a Chinese character, and none for a combining accent."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


def _text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) and not is_missing(value) else cell_text(value)


def _cell(value: object, layout: str) -> str:
    text = escape(_text(value), layout)
    if isinstance(value, SmallCell) and text and layout == "latex":
        return f"{{\\scriptsize {value.translate(_LATEX)}}}"
    if isinstance(value, ScoreCell) and value.mark and not value.interval and layout == "latex":
        # The mark hangs in the margin, which keeps the decimal points in line.
        text = rf"{decimals(value.value)}\rlap{{{value.mark}}}"
    if not (isinstance(value, ScoreCell) and value.is_best) or layout == "table":
        return text
    return f"**{text.strip()}**" if layout == "markdown" else f"\\textbf{{{text}}}"


def _pad(text: str, width: int, right: bool) -> str:
    space = " " * (width - display_width(text))
    return space + text if right else text + space


def _ranges(spans: Sequence[ColumnGroup]) -> Iterator[tuple[int, int]]:
    """Return each span's first column, and the one after its last."""
    return pairwise(accumulate((span.columns for span in spans), initial=1))


def _terminal_spans(spans: Sequence[ColumnGroup], widths: list[int]) -> list[str]:
    """Return the line of titles, and widen in `widths` the columns that are too narrow for theirs."""
    cells = [" " * widths[0]]
    for span, (start, end) in zip(spans, _ranges(spans), strict=True):
        title, room = escape(span.title), sum(widths[start:end]) + 2 * (span.columns - 1)
        widths[end - 1] += max(0, display_width(title) - room)
        cells.append(_pad(title, room, right=False))
    return ["  ".join(cells).rstrip()]


def _terminal(rows: list[list[str]], widths: list[int]) -> list[str]:
    return ["  ".join(row).rstrip() for row in [rows[0], ["-" * width for width in widths], *rows[1:]]]


def _markdown(rows: list[list[str]], widths: list[int], right: list[bool]) -> list[str]:
    rule = [
        "-" * (width - 1) + (":" if is_right else "-") for width, is_right in zip(widths, right, strict=True)
    ]
    return [f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]]]


def _latex(rows: list[list[str]], right: list[bool], spans: Sequence[ColumnGroup]) -> list[str]:
    """Return a tabular, which needs the booktabs package."""
    header = " & ".join(rows[0]) + r" \\"
    # A row without a name belongs to the one above, and ends it.
    body = [" & ".join(row) + r" \\" + r" \addlinespace[3pt]" * row[0].isspace() for row in rows[1:]]
    columns = "".join("r" if is_right else "l" for is_right in right)
    titles = "".join(
        rf" & \multicolumn{{{span.columns}}}{{c}}{{{escape(span.title, 'latex')}}}" for span in spans
    )
    rules = " ".join(rf"\cmidrule(lr){{{start + 1}-{end}}}" for start, end in _ranges(spans))
    return [
        f"\\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        *([rf"{titles} \\", rules] if spans else []),
        header,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
    ]
