"""Ratings from a long table (one a row) or a wide one (a column for each aspect, system or rater)."""

import re
from itertools import product
from typing import Any

from ...scoring.core.errors import InputError, option_text, shown, warn
from ..cells import is_unanswered, name_key, parse_number
from ..messages import counted, quoted, settle
from .bookkeeping import is_bookkeeping
from .choices import item_columns
from .headers import LABELS, RATING, bare
from .judgment_file import LONGEST_NAME, Extract, JudgmentFile

# A choice such as "4 - good", but not "2 (or 3)", nor the date "5-Apr" that a spreadsheet makes of 4/5.
_MONTH = r"(?:janv?|feb|févr?|mars?|apr|avr|ma[iy]|jun|juin|jul|juil|aug|août|sept?|oct|nov|d[eé]c)\b\W*\d*$"
_WORDED = re.compile(rf"(?i)([+-]?[0-9]+)\s*[-–—:=(：（]\s*(?!{_MONTH}|(?:or|ou|或) ?\d)[^\W\d_].*")
# "fluency2", "fluency_b" or "fluencyB", but not "accuracy".
_SIDED = re.compile(r"(.+?)[ _.-]*([0-9]+|(?<=[ _.-])[a-zA-Z]|(?<=[a-z])[A-Z])")
_RATER_STEMS = "|".join(map(name_key, [*LABELS["raters"], "r", "ann"]))
_NUMBERED_RATER = re.compile(rf"(?:{_RATER_STEMS})(?:[0-9]+|[a-z])|(?:rating|score)[0-9]+")
_SYSTEM_WORD = re.compile("syst[eè]m|mod[eè]l|method|condition|variant|^source$|系统|模型", re.IGNORECASE)
_TEXT_WORD = re.compile("text|summary|comment|remark|note|reason|résumé|摘要|备注", re.IGNORECASE)
# The ratings in each cell, by its row and header.
_Cells = dict[tuple[int, str], list[float | None]]


def extract_ratings(file: JudgmentFile) -> Extract:
    file.roles["ratings"] = file.named(file.layout.rating_columns, "rating_columns")
    labels = file.labels("systems", "aspects", "documents", "raters")
    headers = file.roles["ratings"] = file.roles["ratings"] or _rating_columns(file, "aspects" in labels)
    sides = {} if "systems" in labels or file.layout.columns_are else _sides(file, headers)
    across = None if sides else _meaning(file, headers, set(labels))
    if not file.layout.rating_columns:
        file.review_unused(_are_ratings, "rating_columns")
    if not (sides or across == "systems" or "systems" in labels):
        _review_pooling(file)
    ratings = _ratings(file, headers)
    origins = [(row, header) for (row, header), cell in ratings.items() for _ in cell]
    if (across == "raters" or len(origins) > len(ratings)) and "documents" not in labels:
        # The ratings of one row are of one summary.
        labels["documents"] = list(map(file.table.place, range(len(file.table))))
    columns: dict[str, list[Any]] = {
        name: [texts[row] for row, _ in origins] for name, texts in labels.items()
    }
    columns["ratings"] = [rating for cell in ratings.values() for rating in cell]
    if "raters" in labels and any(name.startswith("[") for name in labels["raters"]):
        columns["raters"] = _listed_raters(file, labels["raters"], ratings)
    if across:
        columns[across] = [bare(header) for _, header in origins]
        file.roles[across] = ["those columns' names"]
    if sides:
        columns["systems"] = [sides[header][1][row] for row, header in origins]
        if "aspects" not in labels and any(aspect for aspect, _ in sides.values()):
            columns["aspects"] = [sides[header][0] for _, header in origins]
    return Extract(columns, [row for row, _ in origins], [header for _, header in origins])


def _ratings(file: JudgmentFile, headers: list[str]) -> _Cells:
    texts = {header: file.texts(header) for header in headers}
    cells: _Cells = {}
    # A file has few distinct ratings.
    numbers: dict[str, list[float | None]] = {}
    for row, header in product(range(len(file.table)), headers):
        if (text := texts[header][row]) not in numbers:
            try:
                numbers[text] = list(map(_rating, _entries(text)))
            except InputError as error:
                raise file.table.cell_error(row, header, str(error)) from None
        cells[row, header] = numbers[text]
    return cells


def _entries(text: str) -> list[str]:
    """The values in a list such as [4, 5] or ['4', '5']; any other cell is one value."""
    if not (text.startswith("[") and text.endswith("]")):
        return [text]
    entries = [entry.strip(" '\"") for entry in text[1:-1].split(",")]
    return ["" if entry == "None" else entry for entry in entries]


def _listed_raters(file: JudgmentFile, names: list[str], cells: _Cells) -> list[str]:
    """Beside a list of ratings stands a list of their raters."""
    raters = []
    for (row, header), ratings in cells.items():
        own = _entries(names[row])
        if len(own) != len(ratings):
            problem = f"there are {counted(len(ratings), 'rating')} for {counted(len(own), 'rater')}"
            raise file.table.cell_error(row, header, f"{problem}. Give each rating its rater.")
        raters += own
    return raters


def _review_pooling(file: JudgmentFile) -> None:
    """All ratings count for one system. That is likely a mistake if a column could name several."""

    def could_name_systems(header: str) -> bool:
        names = set(file.texts(header)) - {""}
        if len(names) < 2 or max(map(len, names)) > LONGEST_NAME:
            return False
        is_other = (
            is_bookkeeping(header) or _TEXT_WORD.search(header) or any(_are_ratings(0, n) for n in names)
        )
        return bool(_SYSTEM_WORD.search(header)) or not is_other

    blank = [header for header in map(file.find, LABELS["systems"]) if header and not any(file.texts(header))]
    others = list(filter(could_name_systems, file.unused()))
    if blank or others:
        hint = f"{quoted(blank)} is blank" if blank else f"{quoted(others)} could name several"
        warn(
            f"{file.table.name}: all ratings are pooled as one system, though {hint}. To score them apart, "
            f"name a filled column of systems with {option_text('system_column')}."
        )


def _are_ratings(_row: int, text: str) -> bool:
    return any(map(is_number, _entries(text)))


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
    found = [one for one in file.candidates(_are_ratings) if one not in systems]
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
