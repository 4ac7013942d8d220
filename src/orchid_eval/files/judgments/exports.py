"""Turn the exports of Mechanical Turk and Label Studio into plain tables, one row an answered task."""

import re
from dataclasses import replace
from typing import Any

from ...scoring.core.errors import InputError, warn
from ..cells import cell_text, is_blank, name_key
from ..formats.json_values import parse_json
from ..messages import counted
from ..table import Table

# A layout inside <crowd-form> puts all of a worker's answers in this one JSON cell.
_PACKED_ANSWERS = "Answer.taskAnswers"
_TURK_ANSWER = "answer."
_CONTROL_KEYS = ("rating", "number", "selected", "choices")
_CONTROL_CELL = re.compile(rf'\s*\[?\s*\{{\s*"(?:{"|".join(_CONTROL_KEYS)})"\s*:')


def plain_table(table: Table) -> tuple[Table, list[str]]:
    """The table, and those of its columns that the tool marks as answers."""
    if table.find("data") and table.find("annotations", "completions"):
        return _of_tasks(table)
    if table.find("annotation_id") and table.find("lead_time"):
        table = _without(table, list(map(is_blank, table.column("annotation_id"))), "not annotated")
    table = _without(table, turk_rejections(table), "rejected")
    columns = _with_turk_answers(table)
    answers = [header for header in columns if header.casefold().startswith(_TURK_ANSWER)]
    for header, cells in columns.items():
        if _is_control(next((cell for cell in cells if not is_blank(cell)), None)):
            columns[header] = [_control_cell(cell, table, row) for row, cell in enumerate(cells)]
            answers.append(header)
    return replace(table, columns=columns), answers


def turk_rejections(table: Table) -> list[bool]:
    """Whether each row is rejected already, or marked for it in the column that the requester uploads."""
    status, reason = table.find("AssignmentStatus"), table.find("Reject")
    if status is None:
        return [False] * len(table)
    return [
        name_key(cell) == "rejected" or (reason is not None and not is_blank(table.columns[reason][row]))
        for row, cell in enumerate(table.columns[status])
    ]


def turk_forms(table: Table) -> list[dict[str, Any]] | None:
    """Each row's answers by field, if they are packed in one column."""
    header = table.find(_PACKED_ANSWERS)
    if header is None:
        return None
    return [_form(cell, table.place(row)) for row, cell in enumerate(table.columns[header])]


def _form(cell: Any, place: str) -> dict[str, Any]:
    if is_blank(cell):
        return {}
    form = parse_json(cell, place) if isinstance(cell, str) else cell
    form = form[0] if isinstance(form, list) and len(form) == 1 else form
    if not isinstance(form, dict):
        raise InputError(f"{place}: {_PACKED_ANSWERS} must hold one JSON object, as Mechanical Turk writes.")
    return form


def _without(table: Table, unwanted: list[bool], reason: str) -> Table:
    if not any(unwanted):
        return table
    rows = [row for row, is_unwanted in enumerate(unwanted) if is_unwanted]
    warn(f"{table.places(rows)}: {counted(len(rows), 'row')} {reason}, and left out.")
    return table.take([row for row, is_unwanted in enumerate(unwanted) if not is_unwanted])


def _with_turk_answers(table: Table) -> dict[str, list[Any]]:
    """Crowd forms give one JSON cell for all answers, or a true/false column for each radio button."""
    columns = dict(table.columns)
    if packed := table.find(_PACKED_ANSWERS):
        del columns[packed]
        forms = turk_forms(table) or []
        for field in dict.fromkeys(field for form in forms for field in form):
            columns[f"Answer.{field}"] = [_ticked(form.get(field)) for form in forms]
    groups: dict[str, dict[str, str]] = {}
    for header, cells in columns.items():
        question, _, option = header.rpartition(".")
        if question.casefold().startswith(_TURK_ANSWER) and (
            option == "label" or all(cell_text(cell).casefold() in ("true", "false", "") for cell in cells)
        ):
            groups.setdefault(question, {})[option] = header
    for question, headers in groups.items():
        rows = zip(*map(columns.pop, headers.values()), strict=True)
        columns[question] = [_ticked(dict(zip(headers, row, strict=True))) for row in rows]
    return columns


def _ticked(answer: Any) -> Any:
    """Several ticks stay joined, which is then no rating and no choice of one item."""
    if not isinstance(answer, dict):
        return answer
    if list(answer) == ["label"]:
        return answer["label"]
    return "|".join(option for option, tick in answer.items() if cell_text(tick).casefold() == "true")


def _is_control(cell: Any) -> bool:
    return isinstance(cell, str | list | dict) and bool(_CONTROL_CELL.match(cell_text(cell)))


def _control_cell(cell: Any, table: Table, row: int) -> Any:
    if isinstance(cell, str) and _is_control(cell):
        cell = parse_json(cell, table.place(row))
    return _control_value(cell)


def _control_value(value: Any) -> Any:
    """4 from [{"rating": 4}]. Anything that is not one value stays as it is, for the error to show."""
    while True:
        if isinstance(value, list) and len(value) < 2:
            value = value[0] if value else None
        elif isinstance(value, dict) and (keys := [key for key in _CONTROL_KEYS if key in value]):
            value = value[keys[0]]
        else:
            return value


def _of_tasks(table: Table) -> tuple[Table, list[str]]:
    """Label Studio's full JSON. Its `predictions` and `drafts` are nobody's judgments, and are not read."""
    annotations = table.columns[table.find("annotations", "completions") or ""]
    ids = table.column("id") if table.find("id") else table.lines
    rows, facts, answers = [], [], []
    skipped = 0
    for row, data in enumerate(table.column("data")):
        try:
            done = [
                one for one in annotations[row] or () if not (one.get("was_cancelled") or one.get("skipped"))
            ]
            skipped += max(len(annotations[row] or ()), 1) - len(done)
            for annotation in done:
                rater = annotation.get("completed_by")
                rater = rater.get("email") or rater.get("id") if isinstance(rater, dict) else rater
                rows.append(row)
                facts.append({"id": ids[row], "annotator": rater, **data})
                answers.append(_answers(annotation.get("result") or ()))
        except (AttributeError, KeyError, TypeError):
            raise table.error(
                [row],
                'this is not a task as Label Studio exports it, with an object under "data" and a list '
                'under "annotations". Export the project again as JSON or CSV.',
            ) from None
    if skipped:
        warn(f"{table.name}: {counted(skipped, 'task')} skipped or not annotated, and left out.")
    controls = list(dict.fromkeys(name for answer in answers for name in answer))
    fields = [field for field in dict.fromkeys(f for fact in facts for f in fact) if field not in controls]
    columns = [(name, [_control_value(answer.get(name)) for answer in answers]) for name in controls]
    columns += [(field, [fact.get(field) for fact in facts]) for field in fields]
    flat = Table.of(table.name, columns, [table.lines[row] for row in rows], unit=table.unit)
    return flat, list(flat.columns)[: len(controls)]


def _answers(results: Any) -> dict[str, list[Any]]:
    answers: dict[str, list[Any]] = {}
    for result in results:
        # A relation between two regions has no value.
        if "value" in result:
            answers.setdefault(result["from_name"].strip(), []).append(result["value"])
    return answers
