"""The table of `human status`."""

from collections.abc import Mapping
from typing import Any

from ..table_formats import decimals
from ..tables import ReportTable, annotated_tables
from .output import percent


def status_text(status: Mapping[str, Any]) -> str:
    """What `study_status` returns, for a terminal."""
    caption = f"{status['given']:,} of {status['planned']:,} answers"
    if not status["raters"]:
        return caption
    are_ratings = status["kind"] == "likert"
    header = ["rater", "answers", "median seconds", "comparisons", "agreement", *["mean gap"] * are_ratings]
    rows = [
        [
            name,
            f"{rater['answers']:,}",
            decimals(rater["median_seconds"], 1),
            f"{rater['comparisons']:,}",
            percent(rater["agreement"]),
            *[decimals(rater.get("mean_gap"))] * are_ratings,
        ]
        for name, rater in status["raters"].items()
    ]
    notes = [
        "agreement: how often another rater made the same choice on the same item and aspect. "
        f"Guessing gives {percent(status['chance'])}.",
        *["mean gap: the distance to the others' ratings, in points."] * are_ratings,
    ]
    return annotated_tables([ReportTable(caption, header, rows)], notes, [], "table")
