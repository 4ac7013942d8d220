"""Read one cell or header, however it was typed."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from ..scoring.core.columns import is_blank, is_missing
from ..scoring.core.errors import InputError, shown

_NUMBER = re.compile(r"[+-]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]+)(?:e[+-]?[0-9]+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
# Apostrophes count too, so that guarding a text which already has one can be undone.
_FORMULA_START = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_WHOLE_NUMBER = re.compile(r"^(-?[0-9]+)[.,]0{1,2}$")
_NOT_AVAILABLE = {"na", "n/a", "#n/a", "nan", "null", "-", "—"}


def name_key(name: object) -> str:
    """Return one key for all spellings of a header, such as " Référence_ID" and "reference id"."""
    return _name_key(str(name))


# The same few thousand usual names are looked for in every file.
@lru_cache(maxsize=8192)
def _name_key(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(
        letter
        for letter in letters
        if not (letter.isspace() or letter in "_-" or unicodedata.category(letter) in ("Mn", "Cf"))
    )


def cell_text(value: object) -> str:
    """Return the cell as it was typed: the 7.0 of a spreadsheet is "7", and a missing value is ""."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def names_in(text: str) -> list[str]:
    """Return the entries of a comma-separated flag or field."""
    return [name.strip() for name in text.replace("，", ",").split(",") if name.strip()]


def tidied(text: str) -> str:
    """Trim a cell, and turn 1.0 back into 1: pandas writes it so in a column with a blank."""
    return _WHOLE_NUMBER.sub(r"\1", unicodedata.normalize("NFC", text.rstrip("\0").strip()))


def spelling_key(text: str) -> str:
    """Return one key for a name as people retype it: in another case or width, or with a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", tidied(text)).casefold().split()).rstrip(".。")


def commonest_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name to the commonest one that has its `spelling_key`."""
    usual: dict[str, str] = {}
    return {name: usual.setdefault(spelling_key(name), name) for name, _ in Counter(names).most_common()}


def natural_order(name: str) -> list[tuple[int, str]]:
    """Return a sort key that puts "round 2" before "round 10"."""
    pieces = enumerate(re.split("0*([0-9]+)", name))
    return [(len(piece) if place % 2 else 0, piece) for place, piece in pieces]


def is_unanswered(text: str) -> bool:
    return is_blank(text) or text.casefold() in _NOT_AVAILABLE


def parse_number(value: object, place: str = "") -> float | None:
    """Return the number in a cell, with a decimal point or comma, or None if the cell is blank."""
    if is_blank(value):
        return None
    subject = f"{place}: {shown(value)}" if place else shown(value)
    text = ""
    if isinstance(value, str | int | float | Decimal):
        text = unicodedata.normalize("NFKC", str(value)).strip().replace("−", "-").removeprefix("'")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise InputError(
            f"{subject} could be {text.replace(',', '.')} or {text.replace(',', '')}. "
            "Write the one that you mean."
        )
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        raise InputError(f"{subject} is not a number. Write it as in 3, 3.5 or 3,5.")
    return number


def guard_formula(text: str) -> str:
    """Put an apostrophe before a text that begins with = + - or @, which a spreadsheet would run."""
    return f"'{text}" if _FORMULA_START.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text) else text
