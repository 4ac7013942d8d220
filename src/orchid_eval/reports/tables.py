"""A report's table, and tables with their notes as text or HTML."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from .page import html_table
from .table_formats import Cell, Span, escape, lay_out


class ReportTable(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    # How many columns name the row.
    labels: int = 1
    spans: Sequence[Span] = ()
    # It tells how far raters agree, and not how systems score.
    is_on_raters: bool = False

    def html(self) -> Markup:
        return html_table(self.header, self.rows, self.caption, self.labels)


def annotated_tables(
    tables: Iterable[ReportTable], remarks: Iterable[str], signatures: Iterable[str], layout: str
) -> str:
    """Each table under its caption, then the remarks and the signatures."""
    blocks = [
        f"{_remark_line(t.caption, layout)}\n{lay_out(t.header, t.rows, layout, t.spans)}" for t in tables
    ]
    lines = [_remark_line(line, layout) for line in remarks]
    lines += [_signature_line(line, layout) for line in signatures]
    return "\n\n".join([*blocks, "\n".join(lines)]).rstrip()


def p_text(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _remark_line(text: str, layout: str) -> str:
    """A comment in LaTeX and a paragraph in Markdown."""
    if layout == "latex":
        return f"% {escape(text, layout)}"
    return escape(text, layout) + ("\n" if layout == "markdown" else "")


def _signature_line(line: str, layout: str) -> str:
    """A LaTeX comment is read as source, where escapes would spoil the line for copying."""
    if layout == "latex" and "\\" not in line:
        return f"% Signature: {escape(line)}"
    return _remark_line(f"Signature: {line}", layout)
