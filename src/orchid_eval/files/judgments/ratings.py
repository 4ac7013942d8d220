"""Ratings from a long table (one a row) or a wide one (a column for each aspect, system or rater)."""

import re
from typing import Any

from ...scoring.core.errors import InputError, option_text, shown, warn
from ..cells import name_key, parse_number
from ..messages import settle
from .choices import item_columns
from .headers import LABELS, RATING
from .sheet import Extract, JudgmentFile, bare, is_unanswered, quoted

# A choice such as "4 - good".
_WORDED = re.compile(r"([+-]?[0-9]+)\s*[-–—:=(：（]\s*[^\W\d_].*")
# "fluency2", "fluency_b" or "fluencyB", but not "accuracy".
_SIDED = re.compile(r"(.+?)[ _.-]*([0-9]+|(?<=[ _.-])[a-zA-Z]|(?<=[a-z])[A-Z])")
_RATER_STEMS = "|".join(map(name_key, [*LABELS["raters"], "r", "ann"]))
_NUMBERED_RATER = re.compile(rf"(?:{_RATER_STEMS})(?:[0-9]+|[a-z])|(?:rating|score)[0-9]+")


def extract_ratings(file: JudgmentFile) -> Extract:
    file.roles["ratings"] = file.named(file.layout.ratings, "rating_columns")
    labels = file.labels("systems", "aspects", "documents", "raters")
    headers = file.roles["ratings"] = file.roles["ratings"] or _rating_columns(file, "aspects" in labels)
    sides = {} if "systems" in labels or file.layout.columns_are else _sides(file, headers)
    across = None if sides else _meaning(file, headers, set(labels))
    if across == "raters" and "documents" not in labels:
        # The ratings of one row are of one summary.
        labels["documents"] = list(map(file.table.place, range(len(file.table))))
    cells = {header: file.texts(header) for header in headers}
    origins = [(row, header) for row in range(len(file.table)) for header in headers]
    columns: dict[str, list[Any]] = {
        name: [texts[row] for row, _ in origins] for name, texts in labels.items()
    }
    # A file has few distinct ratings.
    numbers: dict[str, float | None] = {}
    for row, header in origins:
        if (text := cells[header][row]) not in numbers:
            try:
                numbers[text] = _rating(text)
            except InputError as error:
                raise file.table.cell_error(row, header, str(error)) from None
    columns["ratings"] = [numbers[cells[header][row]] for row, header in origins]
    if across:
        columns[across] = [bare(header) for _, header in origins]
        file.roles[across] = ["those columns' names"]
    if sides:
        columns["systems"] = [sides[header][1][row] for row, header in origins]
        if "aspects" not in labels and any(aspect for aspect, _ in sides.values()):
            columns["aspects"] = [sides[header][0] for _, header in origins]
    return Extract(columns, [row for row, _ in origins], [header for _, header in origins])


def _rating(text: str) -> float | None:
    if is_unanswered(text):
        return None
    worded = _WORDED.fullmatch(text)
    return parse_number(worded[1] if worded else text)


def is_number(text: str) -> bool:
    try:
        return _rating(text) is not None
    except InputError:
        return False


def _rating_columns(file: JudgmentFile, has_aspects: bool) -> list[str]:
    # Systems may be known by their numbers.
    systems = [header for header in item_columns(file) if len(bare(header)) > 1]
    found = [one for one in file.candidates(lambda _row, text: is_number(text)) if one not in systems]
    usual = [header for header in map(file.find, RATING) if header]
    # "note" and "answer" may as well hold remarks.
    usual = [header for header in usual if header in found] or ([] if found else usual[:1])
    rivals = [header for header in found if header not in usual and file.is_sure(header) and not has_aspects]
    if len(usual) > 1 or (usual and rivals and not all(map(file.is_sure, usual))) or not (usual or found):
        raise file.cannot_tell(
            "which columns hold the ratings", "rating_columns", " (choices are for best-worst scaling)"
        )
    if usual and not rivals:
        return usual
    if not all(file.is_sure(header) or _is_rater(header) for header in found):
        warn(f"{file.table.name}: took {quoted(found)} for ratings. {settle('rating_columns')}")
    return found


def _is_rater(header: str) -> bool:
    return bool(_NUMBERED_RATER.fullmatch(name_key(bare(header))))


def _sides(file: JudgmentFile, headers: list[str]) -> dict[str, tuple[str, list[str]]]:
    """Each rating column's aspect and systems, where fluency2 rates the summary of system2; else nothing."""
    systems = item_columns(file)
    by_side = {found[2].casefold(): header for header in systems if (found := _SIDED.fullmatch(bare(header)))}
    sides = {}
    for header in headers:
        found = _SIDED.fullmatch(bare(header))
        if not found or found[2].casefold() not in by_side:
            return {}
        aspect = "" if name_key(found[1]) in RATING else found[1]
        sides[header] = aspect, file.texts(by_side[found[2].casefold()])
    file.roles["systems"] = systems
    return sides


def _meaning(file: JudgmentFile, headers: list[str], labels: set[str]) -> str | None:
    """The input that the rating columns' names give; None for a long table."""
    if stated := file.layout.columns_are:
        if stated in labels:
            raise InputError(
                f"{file.table.name} has its {stated} in the column {shown(file.roles[stated][0])}, so the "
                f"rating columns cannot be {stated} too. Change {option_text('columns_are')}.",
                option="columns_are",
            )
        return stated
    if len(headers) == 1 and ("aspects" in labels or name_key(bare(headers[0])) in map(name_key, RATING)):
        return None
    free = [name for name in ("aspects", "systems", "raters") if name not in labels]
    if "raters" in free and all(map(_is_rater, headers)):
        return "raters"
    if "aspects" in free and (len(headers) == 1 or any(map(file.is_sure, headers))):
        return "aspects"
    if len(free) == 1:
        return free[0]
    raise file.cannot_tell(
        f"what {quoted(headers)} stand for", "columns_are", f" {'|'.join(free) or 'or fewer columns'}"
    )
