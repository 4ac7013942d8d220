"""Make texts that read the same equal, one at a time or a whole batch at once."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.limits import TEXT_LENGTH
from .characters import CODE_POINTS, HAN, CodeTable, Translation, to_codes

_WITHOUT_FORMAT_CHARACTERS = Translation(lambda char: "" if unicodedata.category(char) == "Cf" else char)
# Invisible too, but classed as marks: the grapheme joiner and the variation selectors.
_INVISIBLE_MARKS = re.compile("[\u034f\u180b-\u180d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_SPACES_BETWEEN_HAN = re.compile(f"[ \t](?<=[{HAN}][ \t])[ \t]*(?=[{HAN}])")
# NFKC is 20 times faster on text that it need not change, so its most common changes are made first.
_COMMON_FORMS = [(char, unicodedata.normalize("NFKC", char)) for char in "，：；？！（）…\xa0"]
_NEEDS_CONTEXT = CODE_POINTS - 1


def fold(text: str) -> str:
    """NFKC and case folding, without invisible characters."""
    if text.isascii():
        return text.lower()
    for char, form in _COMMON_FORMS:
        text = text.replace(char, form)
    if not text.replace("\n", "").isprintable():
        text = text.translate(_WITHOUT_FORMAT_CHARACTERS)
    # NFKC would turn this stand-in for an apostrophe into an accent on the next word.
    text = _INVISIBLE_MARKS.sub("", text).replace("\xb4", "'")
    # Case folding can undo a composition, hence the second pass.
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    if len(folded) > 2 * len(text):
        # One ligature can stand for 18 letters, which would carry a text far past the limit.
        TEXT_LENGTH.check(len(folded), "Once normalised, a text")
    return folded


def fold_french(text: str) -> str:
    return fold(text).replace("œ", "oe").replace("æ", "ae")


def fold_and_join_han(text: str) -> str:
    return join_han(fold(text))


def join_han(text: str) -> str:
    """A BERT tokenizer decodes to "正 方 认 为", which must be segmented as "正方认为" is."""
    return _SPACES_BETWEEN_HAN.sub("", text)


def simplify(text: str) -> str:
    # OpenCC takes C strings in UTF-8, so NUL and lone surrogates must stay outside.
    return re.sub("[^\0\ud800-\udfff]+", lambda run: _traditional_to_simplified()(run[0]), text)


@cache
def _traditional_to_simplified() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


class Normalizer:
    def __init__(self, rule: Callable[[str], str] | None, to_simplified: bool = False) -> None:
        self._rule = rule or str
        self._to_simplified = to_simplified
        self._table = CodeTable(self._folded_code, np.uint32) if rule and not to_simplified else None

    def __call__(self, text: str) -> str:
        return simplify(self._rule(text)) if self._to_simplified else self._rule(text)

    def codes(self, texts: Sequence[str]) -> tuple[NDArray[Any], NDArray[np.intp], NDArray[np.intp]]:
        """`to_codes` of normalised texts, and each given text's position among them.

        Most characters are folded by table. A text with any other is normalised whole and put at the end.
        """
        positions = np.arange(len(texts))
        if self._table is None:
            return *to_codes(list(map(self, texts))), positions
        raw, offsets = to_codes(texts)
        codes = self._table[raw]
        if codes.max() < _NEEDS_CONTEXT:
            return codes, offsets, positions
        places = np.flatnonzero(codes == _NEEDS_CONTEXT)
        redone = np.flatnonzero(np.bincount(offsets.searchsorted(places) - 1))
        for start, end in zip(offsets[redone].tolist(), offsets[redone + 1].tolist(), strict=True):
            codes[start:end] = ord("\n")
        more_codes, more_offsets = to_codes([self(texts[text]) for text in redone.tolist()])
        positions[redone] = np.arange(len(texts), len(texts) + len(redone))
        offsets = np.concatenate([offsets, offsets[-1] + more_offsets[1:]])
        return np.concatenate([codes, more_codes[1:]]), offsets, positions

    def _folded_code(self, char: str) -> int:
        folded = self._rule(char)
        if len(folded) != 1 or folded == "\0" or _may_compose(folded):
            return _NEEDS_CONTEXT
        # This catches the spaces that vanish between Han characters.
        return ord(folded) if self._rule(f"一{char}一") == f"一{folded}一" else _NEEDS_CONTEXT


def _may_compose(char: str) -> bool:
    """Whether NFKC might merge it with a neighbour: marks, Hangul jamo, and letters of the rarer scripts."""
    category = unicodedata.category(char)
    return category[0] == "M" or "\u1100" <= char <= "\u11ff" or (char > "\uffff" and category[0] != "S")
