"""What raters are asked: a study's rules and aspects, from a preset and the user's own choices."""

import re
from collections.abc import Sequence
from typing import Any

from ...files.cells import name_key
from ...scoring.core.errors import InputError, option_error, option_text, shown
from ..study import Aspect, Kind, Rules
from .presets import PRESETS, aspect_named

# An aspect's name becomes a column header and the name of a form field.
_ASPECT_NAME = re.compile(r"\w[\w -]{0,39}")


def study_rules(
    preset: str | None = None,
    kind: Kind | None = None,
    *,
    show: int | None = None,
    ties: bool = False,
    scale: Sequence[int] | None = None,
    **other_rules: Any,
) -> Rules:
    """`show` is how many summaries are compared at once; `other_rules` are fields of `Rules`."""
    kind = kind or (PRESETS[preset].kind if preset else None)
    if kind is None:
        presets = ", ".join(option_text("preset", name) for name in PRESETS)
        raise InputError(
            f"Say what raters are asked: {presets}, or {option_text('kind')} and {option_text('aspects')}."
        )
    for name, value, its_kind in (("show", show, "bws"), ("ties", ties, "bws"), ("scale", scale, "likert")):
        if value and kind != its_kind:
            raise option_error(name, f"is for {option_text('kind', its_kind)}, and this study is {kind}.")
    if ties and show not in (None, 2):
        one, other = map(option_text, ("ties", "show"))
        raise InputError(f"{one} is for pairs. Leave out {other} or {one}.", option="ties")
    lowest, highest = scale or (1, 5)
    if lowest >= highest:
        raise option_error("scale", "takes the lowest rating and then the highest, such as 1 and 7.")
    return Rules(kind=kind, allow_ties=ties, lowest=lowest, highest=highest, **other_rules)


def study_aspects(preset: str | None, aspects: Sequence[str], language: str) -> list[Aspect]:
    """The preset's, and then `aspects`: each NAME or NAME=GUIDANCE adds one or rewords it."""
    found: dict[str, Aspect] = {}
    for given in [*(PRESETS[preset].aspects if preset else ()), *aspects]:
        name, _, guidance = (part.strip() for part in given.partition("="))
        if not _ASPECT_NAME.fullmatch(name):
            raise option_error(
                "aspects",
                f"{shown(given)}: a name has up to 40 letters, digits, spaces and "
                'hyphens, as in "coherence=The sentences follow from one another."',
            )
        # Sheets match headers loosely, so "Fluency" rewords "fluency" rather than standing beside it.
        key = name_key(name)
        found[key] = aspect_named(found[key].name if key in found else name, language, guidance)
    if not found:
        raise InputError(f"Name what raters judge, with {option_text('aspects')} or {option_text('preset')}.")
    return list(found.values())
