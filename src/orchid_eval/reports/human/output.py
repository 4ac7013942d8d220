"""What the commands on human judgments show, in any layout."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from ..comparison.tables import Table, annotated_tables
from ..page import code, html_table, joined, note, section
from ..table_formats import lay_out

MISSING = "n/a"


class Output(NamedTuple):
    title: str
    tables: Sequence[Table]
    notes: Sequence[str]
    signature: str
    # The main figures as numbers, one record a row.
    records: Sequence[dict[str, Any]]
    # Headings, each with its charts.
    charts: Sequence[tuple[str, Markup]]

    def text(self, layout: str = "table") -> str:
        if layout == "csv":
            return lay_out(list(self.records[0]), [list(record.values()) for record in self.records], layout)
        return annotated_tables(self.tables, self.notes, [self.signature], layout)

    def html(self, cautions: Sequence[str] = ()) -> Markup:
        """For `page.page` or `page.fragment`."""
        tables = [html_table(table.header, table.rows, table.caption, table.labels) for table in self.tables]
        return joined(
            [
                section("Warnings", *map(note, cautions)),
                *(section(heading, charts) for heading, charts in self.charts),
                section("Tables", *tables, *map(note, self.notes)),
                section("Signature", code(self.signature)),
            ]
        )


def figure(value: float | None, digits: int = 2) -> str:
    # Adding 0.0 turns the -0.00 of a tiny negative number into 0.00.
    return MISSING if value is None else f"{round(value, digits) + 0.0:.{digits}f}"


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{100 * share:.1f} %"


def bracketed(interval: Sequence[float] | None, digits: int = 2) -> str:
    return f"[{figure(interval[0], digits)}, {figure(interval[1], digits)}]" if interval else ""


def with_interval(value: float | None, interval: Sequence[float] | None, digits: int = 2) -> str:
    return f"{figure(value, digits)} {bracketed(interval, digits)}".rstrip()


def bounds(interval: Sequence[float] | None) -> dict[str, float | None]:
    return dict(zip(("low", "high"), interval or (None, None), strict=True))


def interval_note(resampled: str | None) -> list[str]:
    if resampled is None:
        return []
    caution = "" if "documents" in resampled else " They run narrow if several are of one document."
    return [f"In brackets: 95 % intervals from resampling {resampled}.{caution}"]
