"""Read the class that a model's free-text answer gives. Unreadable is always better than wrong."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..core.label_metric import UNREADABLE
from ..text.cleaning import clean_text, remove_reasoning
from ..text.explicit_answers import ExplicitAnswer, explicit_answers
from .phrases import INPUT_LINE, KEYS, TO_SIMPLIFIED, WORDS
from .statements import Kind, Statement, StatementFinder, fold

# How firmly a class is given. The firmest statements decide.
_NOT_GIVEN, _IN_PROSE, _EXPLICIT, _FINAL = range(4)
_GIVING = (Kind.BARE, Kind.ADDRESSED, Kind.STATED)
_LONGEST_LABEL = 12


class _Ranked(NamedTuple):
    firmness: int
    statement: Statement


class AnswerReader:
    def __init__(self, class_ids: Mapping[object, int]) -> None:
        """`class_ids` gives the class of each label. A label that is a stance brings its synonyms."""
        names = {fold(label): class_id for label, class_id in class_ids.items() if isinstance(label, str)}
        synonyms: dict[str, int] = {}
        for nouns, verbs in WORDS.values():
            if len(meant := {names[word] for word in (*nouns, *verbs) if word in names}) == 1:
                synonyms |= dict.fromkeys((*nouns, *verbs), meant.pop())
        self._finder = StatementFinder(synonyms | names)
        self._mixed = synonyms.get("mixed")
        # These are labels only where they are the whole answer.
        self._whole = {"for": synonyms["pro"], "in favor": synonyms["pro"]} if "pro" in synonyms else {}
        self._whole |= {str(label): class_id for label, class_id in class_ids.items()}

    def read(self, answer: str) -> int:
        """A class id, or UNREADABLE."""
        text = remove_reasoning(answer).translate(TO_SIMPLIFIED)
        if (next_input := INPUT_LINE.search(text)) and self._is_an_answer(text[: next_input.start()]):
            text = text[: next_input.start()]
        return self._decide(list(self._ranked(text)))

    def _is_an_answer(self, text: str) -> bool:
        """Whether what stands before an input is an answer, not the prompt's instruction or a preamble."""
        kinds = {statement.kind for _, statement in self._ranked(text)}
        is_one_word = re.fullmatch(rf"\w{{1,{_LONGEST_LABEL}}}[.。]?", text.strip())
        return Kind.ASKED not in kinds and bool(kinds or is_one_word)

    def _statements(self, text: str, is_start: bool) -> list[Statement]:
        whole = fold(clean_text(text)).strip(" \n.。*`\"'")
        if is_start and whole in self._whole:
            return [Statement(Kind.BARE, self._whole[whole])]
        return list(self._finder.find(text, is_start=is_start))

    def _ranked(self, text: str) -> Iterator[_Ranked]:
        text = INPUT_LINE.sub("", text)
        done, has_names = 0, self._finder.has_name(text)
        for explicit in explicit_answers(text, KEYS):
            yield from self._in_prose(text[done : explicit.start], is_start=not done)
            # Beside the classes' names, a number may count the prompt's options from 1.
            is_unclear = has_names and explicit.value.strip(".。").isdigit()
            yield from self._in_explicit(explicit._replace(value="") if is_unclear else explicit)
            done = explicit.end
        rest = text[done:]
        if done and re.match(r"[\s$*]*[吗吧?？]", rest):
            yield _Ranked(_NOT_GIVEN, Statement(Kind.RETRACTED))
        yield from self._in_prose(rest, is_start=not done)

    def _in_prose(self, text: str, is_start: bool) -> Iterator[_Ranked]:
        firmness = {Kind.BARE: _EXPLICIT, Kind.STATED: _IN_PROSE}
        return (_Ranked(firmness.get(one.kind, _NOT_GIVEN), one) for one in self._statements(text, is_start))

    def _in_explicit(self, explicit: ExplicitAnswer) -> Iterator[_Ranked]:
        statements = self._statements(explicit.value, is_start=True)
        firmness = _FINAL if explicit.is_final else _EXPLICIT
        yield from (_Ranked(firmness if one.kind in _GIVING else _NOT_GIVEN, one) for one in statements)
        # "Answer: neutral" gives an answer, though none of ours. A long conclusion may be about anything.
        is_label = explicit.is_final or len(explicit.value) <= _LONGEST_LABEL
        if is_label and not any(one.kind in _GIVING for one in statements):
            yield from (_Ranked(_NOT_GIVEN, Statement(kind)) for kind in (Kind.UNSURE, Kind.RETRACTED))

    def _decide(self, ranked: Sequence[_Ranked]) -> int:
        firmest = max((firmness for firmness, _ in ranked), default=_NOT_GIVEN)
        places = [place for place, (firmness, _) in enumerate(ranked) if firmness == firmest]
        statements = [statement for _, statement in ranked]
        given = {statements[place].class_id for place in places}
        if firmest == _NOT_GIVEN or len(given) > 1 or (class_id := given.pop()) is None:
            return UNREADABLE
        # An explicit answer settles what came before it. One in prose does not, except for questions.
        weighed = statements[places[-1] + 1 :]
        if firmest == _IN_PROSE:
            settled = (Kind.ASKED, Kind.CONTRAST, Kind.RETRACTED)
            weighed += [one for one in statements[: places[-1]] if one.kind not in settled]
        else:
            weighed = [one for one in weighed if one.kind not in (Kind.UNSURE, Kind.CONTRAST)]
        if class_id == self._mixed:
            weighed = _without_both_sides(weighed, class_id)
        return UNREADABLE if any(_contradicts(one, class_id) for one in weighed) else class_id


def _without_both_sides(statements: list[Statement], mixed: int) -> list[Statement]:
    """That a text has both sides is the reason for "mixed", and no objection to it."""
    sides = {one for one in statements if one.kind in (Kind.STATED, Kind.SUGGESTED) and one.class_id != mixed}
    reasons = {Statement(Kind.ASKED), *(sides if len({one.class_id for one in sides}) > 1 else ())}
    return [one for one in statements if one not in reasons]


def _contradicts(statement: Statement, class_id: int) -> bool:
    if statement.kind == Kind.DENIED:
        return statement.class_id == class_id
    return statement.kind == Kind.ASKED or statement.class_id != class_id
