"""Read the sheets that raters filled in, and Mechanical Turk's results, with the study as their key."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..files.cells import cell_text, name_key, parse_number
from ..files.judgments.exports import turk_forms, turk_rejections
from ..files.judgments.headers import CODE_COLUMN
from ..files.table import Table
from ..scoring.core.errors import InputError, shown, warn
from .planning.sheets import RATER_COLUMN, summary_columns
from .raters import rater_name
from .study import TIE, InvalidAnswer, Judgment, Question, Study, Verdict
from .wording import wording

_CODE_HEADERS = (CODE_COLUMN, f"Input.{CODE_COLUMN}")


def sheet_headers(study: Study) -> list[str]:
    return [*_CODE_HEADERS, RATER_COLUMN, "WorkerId", *(question.field for question in study.questions)]


def _item_codes(table: Table) -> list[str]:
    header = table.find(*_CODE_HEADERS)
    if header is None:
        raise InputError(
            f"{table.name} has no column {CODE_COLUMN}, so it is not a sheet from `human plan`. "
            "Score it apart from the study file."
        )
    return [cell_text(code).strip().lower() for code in table.columns[header]]


def read_sheet(study: Study, table: Table) -> list[Judgment]:
    codes, raters, answers = _item_codes(table), _raters(table), _answers(study, table)
    _check_texts(study, table, codes)
    rejected = {row for row, is_rejected in enumerate(turk_rejections(table)) if is_rejected}
    judgments, blank = [], set()
    for row, cells in enumerate(answers):
        if row in rejected or not (codes[row] or any(cells.values())):
            continue
        if codes[row] not in study.items_by_code:
            raise table.error(
                [row],
                f"the study has no item {shown(codes[row])}. "
                f"Give the study file that was planned with this sheet, and leave {CODE_COLUMN} unchanged.",
                CODE_COLUMN,
            )
        for aspect in study.aspects:
            choices = [cells[question.field] for question in study.questions_on(aspect)]
            if not any(choices):
                blank.add(row)
                continue
            if not raters[row]:
                raise table.error(
                    [row], "the rater's name is missing, and the sheet has several.", RATER_COLUMN
                )
            try:
                verdict, invalid = study.to_verdict(aspect, cells), None
            except InputError as error:
                # Texts span lines, so a spreadsheet numbers its rows otherwise. The code can be searched for.
                fault = f"{table.place(row)}: {error} Its {CODE_COLUMN} is {codes[row]}."
                verdict, invalid = Verdict(), InvalidAnswer(fault, choices)
            item = study.items_by_code[codes[row]]
            judgments.append(Judgment(item, raters[row], aspect.name, verdict, invalid=invalid))
    for rows, fault in ((rejected, "rejected work"), (blank, "blank answers")):
        if rows:
            warn(f"{table.places(sorted(rows))}: {fault} left out.")
    return judgments


def _check_texts(study: Study, table: Table, codes: Sequence[str]) -> None:
    """Refuse a sheet whose summaries belong to other codes, as happens when one column is sorted alone."""
    known = {text.strip() for item in study.items for text in item.summaries} - {""}
    moved = set()
    for position, name in enumerate(summary_columns(study)):
        header = table.find(name)
        for row, cell in enumerate(table.columns[header] if header else ()):
            item, text = study.items_by_code.get(codes[row]), cell_text(cell).strip()
            if item and text in known and text != item.summaries[position].strip():
                moved.add(row)
    if moved:
        raise table.error(
            sorted(moved),
            f"the summaries are not those that {CODE_COLUMN} stands for, so "
            "the answers would count for the wrong systems. Undo any sorting or moving of single columns.",
        )


def _raters(table: Table) -> list[str]:
    """Return each row's rater. A sheet with one name, or none, is one person's throughout."""
    header = table.find("WorkerId", RATER_COLUMN)
    names = [rater_name(cell_text(cell)) for cell in table.columns[header]] if header else []
    if len({name.casefold() for name in names if name}) > 1:
        return names
    return [next(filter(None, names), table.name)] * len(table)


def _answers(study: Study, table: Table) -> list[dict[str, str]]:
    """Return each row's choices, by the question's field."""
    columns: dict[str, Sequence[Any]] = {}
    packed = turk_forms(table)
    for field in (question.field for question in study.questions):
        header = table.find(field, f"Answer.{field}")
        if header is None and packed is not None:
            columns[field] = [answers.get(field) for answers in packed]
        else:
            columns[field] = table.column(header or field)
    phrases = wording(study)
    return [
        {asked.field: _choice(asked, columns[asked.field][row], phrases) for asked in study.questions}
        for row in range(len(table))
    ]


def _choice(question: Question, cell: object, phrases: Mapping[str, str]) -> str:
    """Return the choice that a cell such as " a", "Summary A" or "4.0" spells, or else the cell's text."""
    text = unicodedata.normalize("NFKC", cell_text(cell)).strip()
    if question.role == "rating":
        # A cell that is not a number is refused later, by an error that lists the allowed ratings.
        with suppress(InputError):
            return cell_text(parse_number(text, question.field))
        return text
    if name_key(text) in (TIE, name_key(phrases["tie"])):
        return TIE
    letter = text.casefold().removeprefix(phrases["summary"].casefold()).strip().upper()
    return letter if letter in question.choices else text
