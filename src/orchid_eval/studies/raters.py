"""Raters' names, and leaving named raters out."""

import unicodedata
from collections.abc import Sequence

from ..files.messages import counted, listed
from ..scoring.core.errors import InputError, option_error, shown, warn

LONGEST_NAME = 80


def rater_name(typed: str) -> str:
    """A name without the invisible differences that would make one rater two."""
    words = unicodedata.normalize("NFKC", typed).split()
    return " ".join("".join(filter(str.isprintable, " ".join(words))).split())


def checked_name(typed: str) -> str:
    """The name under which the page stores a rater's answers."""
    name = rater_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A rater's name must have 1 to {LONGEST_NAME} characters, not {shown(typed)}.")
    return name


def rows_without(raters: Sequence[object], excluded: Sequence[str]) -> list[int]:
    """The positions in `raters` of all but the `excluded`. A warning says how many were left out."""
    keys = {rater: rater_name(str(rater)).casefold() for rater in dict.fromkeys(raters) if rater is not None}
    unwanted = {rater_name(name).casefold(): name for name in excluded}
    if unknown := [name for key, name in unwanted.items() if key not in keys.values()]:
        known = f"The raters are {listed(list(map(shown, keys)))}." if keys else "The files name no raters."
        raise option_error("exclude_raters", f"names {shown(unknown[0])}, who is no rater. {known}")
    rows = [row for row, rater in enumerate(raters) if keys.get(rater) not in unwanted]
    if not rows:
        raise InputError("Every rater is excluded, so nothing is left to score.", option="exclude_raters")
    warn(
        f"Left out {counted(len(raters) - len(rows), 'judgment')} of {len(raters):,}, "
        f"those by {listed(list(map(shown, unwanted.values())))}."
    )
    return rows
