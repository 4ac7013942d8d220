"""Lay out what `Judging.finish` found."""

from ...reports.table_formats import Cell, ScoreCell, score_cell
from ...reports.tables import ReportTable, annotated_tables
from ...scoring.core.metric import Result

# Each share's header, and what it means.
_SHARES = {
    "flips": ("flips %", "choices that changed with the order (position bias). They count as ties."),
    "first_wins": ("A wins %", "answers that chose the summary shown first."),
    "longer_wins": (
        "longer wins %",
        "preferences that went to the longer summary, perhaps on merit.",
    ),
    "longer_wins_for_people": ("for people %", "the same in the study's own answers."),
}
_COUNTS = ("items", "asked_again", "blank")


def judge_text(result: Result, layout: str = "table") -> str:
    """A row for each aspect, and for summaries of one side, a row for each system."""
    judge, aspects = f"{result['judge']} (model-labelled)", result["aspects"]
    shares = [key for key in _SHARES if any(found[key]["n"] for found in aspects.values())]
    header = ["aspect", *(key.replace("_", " ") for key in _COUNTS), *(_SHARES[key][0] for key in shares)]
    rows = [
        [name, *(f"{found[key]:,}" for key in _COUNTS), *(_cell(found[key]) for key in shares)]
        for name, found in aspects.items()
    ]
    tables = [ReportTable(f"Answers of {judge}", header, rows)]
    if result["sides"]:
        counts = ("summaries", "blank", "mixed")
        rows = [
            [name, *(f"{found[key]:,}" for key in counts), _cell(found["right_side"])]
            for name, found in result["sides"].items()
        ]
        tables.append(
            ReportTable(f"Sides argued, as read by {judge}", ["system", *counts, "right side %"], rows)
        )
    remarks = [": ".join(_SHARES[key]) for key in shares]
    if any(
        isinstance(cell, ScoreCell) and cell.interval for one in tables for row in one.rows for cell in row
    ):
        remarks.append("In brackets: 95 % intervals over documents.")
    return annotated_tables(tables, remarks, [], layout)


def _cell(found: Result) -> Cell:
    return score_cell(found["share"], found["interval"], 100)
