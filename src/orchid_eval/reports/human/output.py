"""What the commands on human judgments show, in any layout."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from ..page import code, joined, note, section
from ..table_formats import MISSING, bracketed, decimals, lay_out
from ..tables import ReportTable, annotated_tables


class Output(NamedTuple):
    title: str
    tables: Sequence[ReportTable]
    notes: Sequence[str]
    signature: str
    # The main figures as numbers, one record a row.
    records: Sequence[dict[str, Any]]
    # Headings, each with its charts.
    charts: Sequence[tuple[str, Markup]]
    # Plain statements, which end the text and open the page.
    conclusions: Sequence[str] = ()

    def text(self, layout: str = "table") -> str:
        if layout == "csv":
            return lay_out(list(self.records[0]), [list(record.values()) for record in self.records], layout)
        text = annotated_tables(self.tables, self.notes, [self.signature], layout)
        return f"{text}\n\n{annotated_tables([], self.conclusions, [], layout)}".rstrip()

    def html(self, cautions: Sequence[str] = ()) -> Markup:
        """For `page.page` or `page.fragment`."""
        return joined(
            [
                section("Conclusion", *map(Markup("<p>{}</p>").format, self.conclusions)),
                section("Warnings", *map(note, cautions)),
                *(section(heading, charts) for heading, charts in self.charts),
                section("Tables", *(table.html() for table in self.tables), *map(note, self.notes)),
                section("Signature", code(self.signature)),
            ]
        )


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{100 * share:.1f} %"


def with_interval(value: float | None, interval: Sequence[float] | None, digits: int = 2) -> str:
    return f"{decimals(value, digits)} {bracketed(interval, digits)}".rstrip()


def bounds(interval: Sequence[float] | None) -> dict[str, float | None]:
    return dict(zip(("low", "high"), interval or (None, None), strict=True))


def interval_note(resampled: str | None) -> list[str]:
    if resampled is None:
        return []
    caution = "" if "documents" in resampled else " They run narrow if several are of one document."
    return [f"In brackets: 95 % intervals from resampling {resampled}.{caution}"]
