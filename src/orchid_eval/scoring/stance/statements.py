"""What each clause of a text says about the classes."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from ..text.cleaning import clean_text
from .phrases import (
    ADDRESS,
    BARE,
    BUT,
    CLAUSE_BREAK,
    CONTRAST,
    NEGATION,
    OPPONENT,
    REASON,
    RETRACTION,
    RULES_OUT,
    STATEMENTS,
    SUPPOSITION,
    THEREFORE,
    TO_SIMPLIFIED,
    UNSURE,
    VERDICT_PLACE,
    WORDS,
)

_VERB_SIGNS = dict.fromkeys(WORDS["pro"][1], "+") | dict.fromkeys(WORDS["con"][1], "-")
_MARK = r"⟦[=+-](\d+)⟧"
_LIST = re.compile(
    rf"{_MARK}(?:,? ?(?:[/|、&和与及或]|或者|还是|and|or|vs\.?"
    rf"|,(?= ?{_MARK} ?(?:[,.。;)\n]|or|$))) ?{_MARK})+"
)
_QUOTATION = re.compile(
    r"""“[^“”]*”|「[^「」]*」|『[^『』]*』|"[^"]*"|(?<![a-z⟧])'[^'\n]*'(?![a-z])|^>.*""", re.MULTILINE
)
_DECORATION = re.compile(
    r"""[*_`#$“”「」『』"\[\]【】《》{}✅✔👉\ufe0f]|(?<![a-z])'(?!s\b)|'(?![a-z])|</?[a-z]+>"""
)
_BULLET = re.compile(r"^ *(?:[-+•>]|\(?[a-d1-9](?:[.、:)]| (?=\()))? *\(?", re.MULTILINE)
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff⟦])|(?<=⟧) (?=[\u4e00-\u9fff])")
_UNFINISHED_LINE = re.compile(r"((?:[是为]|is|options?|选项):)\s+")
_SENTENCE_BREAK = re.compile(r"(?<=[。!?])|\n|(?<=[^.]\.) ")
_LONGEST_STATEMENT = 160


class Kind(Enum):
    # The text's first words are a name alone: "Con. The speaker…"
    BARE = auto()
    # The same with a comma, which only a key such as "Answer:" makes an answer: "正方，请开始。"
    ADDRESSED = auto()
    # "The speaker is on the con side."
    STATED = auto()
    # "Maybe con."
    SUGGESTED = auto()
    # A name alone in the middle of a text, as in a list of options.
    LISTED = auto()
    # "Not con."
    DENIED = auto()
    # "Is it con?", "pro or con"
    ASKED = auto()
    # The last three name no class: "I cannot tell", "However, …" and "No, wait".
    UNSURE = auto()
    CONTRAST = auto()
    RETRACTED = auto()


class Statement(NamedTuple):
    kind: Kind
    class_id: int | None = None


def fold(text: str) -> str:
    """The one spelling that the phrases know."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(TO_SIMPLIFIED).replace("’", "'")
    return _SPACE_IN_CHINESE.sub("", re.sub(r"[^\S\n]+", " ", re.sub("[⟦⟧\ufeff\u200b]", "", text)))


class StatementFinder:
    def __init__(self, names: Mapping[str, int]) -> None:
        """`names` gives the class id of every word that names a class."""
        self._names = {fold(name): class_id for name, class_id in names.items() if name}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._name = re.compile("|".join(map(_whole_word, longest_first)) or "(?!)")

    def has_name(self, text: str) -> bool:
        return bool(self._name.search(fold(text)))

    def find(self, text: str, *, is_start: bool) -> Iterator[Statement]:
        """`is_start` says that the text opens an answer, so that its first words have no context."""
        sentences = [part for part in _SENTENCE_BREAK.split(self._marked(text)) if part.strip(" .。!?,:-")]
        for position, sentence in enumerate(sentences):
            yield from _in_sentence(sentence, is_start and not position, position == len(sentences) - 1)

    def _marked(self, text: str) -> str:
        """The text's own words, with a mark for each name of a class, and no quotations or Markdown."""
        text = re.sub("~~[^~]*~~", "", fold(clean_text(text))).strip()
        text = re.sub("正反[双两]?方", "正方和反方", text.replace("it's ", "it is "))
        text = re.sub(r"\bfor(?= the (?:motion|claim|resolution)\b)", "supporting", text)
        text = self._name.sub(lambda name: f"⟦{_VERB_SIGNS.get(name[0], '=')}{self._names[name[0]]}⟧", text)
        text = _QUOTATION.sub(lambda found: found[0] if _is_own(found[0], text) else "…", text)
        text = _BULLET.sub("", re.sub(" +", " ", _DECORATION.sub("", text)))
        text = _UNFINISHED_LINE.sub(r"\1", _SPACE_IN_CHINESE.sub("", text))
        return _LIST.sub(lambda found: "⟦*⟧" if len(set(re.findall(_MARK, found[0]))) > 1 else found[0], text)


def _whole_word(name: str) -> str:
    """Latin names must stand alone, so that "con" is not found in "conclusion"."""
    letter = "[0-9a-zà-ÿ]"
    return f"(?<!{letter}){re.escape(name)}(?!{letter})" if name.isascii() else re.escape(name)


def _is_own(quotation: str, text: str) -> bool:
    """Quotes around a name, or around the whole answer, quote nobody."""
    return len(quotation) == len(text) or bool(re.fullmatch(rf"\W+?{_MARK}\W*", quotation))


def _in_sentence(sentence: str, is_first: bool, is_last: bool) -> Iterator[Statement]:
    clauses = list(filter(None, (part.strip(" .。!?:") for part in CLAUSE_BREAK.split(sentence))))
    is_question = sentence.endswith("?")
    is_supposed = has_stated = False
    for position, clause in enumerate(clauses):
        # A reason may hold any words without weakening what it is the reason for.
        has_stated &= not REASON.match(clause)
        is_supposed &= not BUT.match(clause)
        opens = is_first and not position
        sums_up = is_last and position > 0 and bool(THEREFORE.fullmatch(clauses[position - 1]))
        concludes = sums_up or (is_last and len(clauses) == 1)
        if is_question or is_supposed:
            stated = None
        elif bare := BARE.fullmatch(clause):
            opening = Kind.ADDRESSED if ADDRESS.match(sentence) else Kind.BARE
            stated = Statement(
                opening if opens else Kind.STATED if concludes else Kind.LISTED, int(bare["class"])
            )
        else:
            stated = _stated(clause, is_verdict=sums_up or (opens and is_last))
        if stated:
            has_stated |= stated.kind != Kind.LISTED
            yield stated
        else:
            yield from _reservations(clause, has_stated, not position)
            yield from _mentions(clause, is_question)
        is_supposed |= bool(SUPPOSITION.search(clause))


def _stated(clause: str, is_verdict: bool) -> Statement | None:
    if "⟦" not in clause or len(clause) > _LONGEST_STATEMENT:
        return None
    for found in filter(None, (pattern.fullmatch(clause) for pattern in STATEMENTS)):
        parts = found.groupdict()
        # Among other words, "这是正方的观点" may be about a view that the speaker attacks.
        if is_verdict or parts.get("therefore") or not parts.get("vague"):
            return Statement(Kind.STATED, int(parts["class"]))
    return None


def _reservations(clause: str, follows_statement: bool, opens_sentence: bool) -> Iterator[Statement]:
    is_unsure, is_contrast = UNSURE.search(clause), CONTRAST.match(clause)
    weakens = is_unsure or is_contrast or SUPPOSITION.match(clause)
    if RETRACTION.search(clause) or (follows_statement and weakens):
        yield Statement(Kind.RETRACTED)
    if is_unsure:
        yield Statement(Kind.UNSURE)
    if is_contrast and opens_sentence:
        yield Statement(Kind.CONTRAST)


def _mentions(clause: str, is_question: bool) -> Iterator[Statement]:
    for mark in VERDICT_PLACE.finditer(clause):
        before = clause[max(0, mark.start() - _LONGEST_STATEMENT) : mark.start()]
        if mark[0] == "⟦*⟧":
            # "Con, not pro or mixed" asks nothing.
            if is_question or not RULES_OUT.fullmatch(before):
                yield Statement(Kind.ASKED)
        elif not OPPONENT.search(before):
            kind = (
                Kind.DENIED if len(NEGATION.findall(re.split(r"⟦=\d+⟧", before)[-1])) == 1 else Kind.SUGGESTED
            )
            yield Statement(Kind.ASKED if is_question else kind, int(mark[0][2:-1]))
