"""Read a model judge's verdict and its reason. Unreadable is always better than wrong."""

import re
import unicodedata
from collections.abc import Iterator

from ...models.model import Answer
from ...scoring.core.errors import InputError
from ...scoring.stance.labels import read_stance
from ...scoring.text.cleaning import clean_text
from ...scoring.text.explicit_answers import ExplicitAnswer, explicit_answers
from ..study import TIE, Aspect, Question, Study, Verdict
from ..verdicts import to_verdict

_KEYS = {
    "rating": ("rating", "score", "note", "评分", "分数", "得分"),
    "best": ("best", "better", "winner", "choice", "meilleur", "choix", "最好", "最佳", "更好", "选择"),
    "worst": ("worst", "worse", "pire", "moins bon", "最差"),
    "reason": ("reason", "reasoning", "explanation", "raison", "justification", "理由", "原因"),
}
_NAMES = {role: re.compile("|".join(keys), re.IGNORECASE) for role, keys in _KEYS.items()}
_KEY = re.compile(r"[^:：=>\n]*")
_TIE_WORDS = "tie|equal|égalité|相当|平局"
_CHOICE = re.compile(
    rf"(?i:summary|(?:le )?résumé|摘要)? ?(?:(?P<choice>[A-H]|[a-h](?=\.?$))|(?i:{_TIE_WORDS}))(?P<rest>.*)",
    re.DOTALL,
)
_RATING = r"(?P<choice>\d{{1,2}})(?:[.,]0+)?(?: ?(?:/|out of|sur) ?{highest})?(?: ?分| points?)?(?P<rest>.*)"
# What may be a second value, or a doubt about the first.
_OTHER_CHOICE = re.compile(rf"(?<![A-Za-z])(?:[A-H]|(?i:{_TIE_WORDS}))(?![A-Za-z])|\?")
_OTHER_RATING = re.compile(r"[\d?]")
_COMMENT = re.compile(r" ?[(,.;:。–—-]")
_WRAPPING = " \t\r\n*_`\"'“”«»[]}"
_SHORT_VALUE, _LONGEST_REASON = 12, 300


def read_verdict(answer: Answer, study: Study, aspect: Aspect) -> Verdict | None:
    """None if the answer gives no value, several, or one that the study does not allow.

    Args:
        answer: To `Prompts.item`.
        study: Says what the choices are.
        aspect: The one that was asked about.

    Example:
        read_verdict(Answer('{"reason": "Clear.", "rating": 4}'), study, aspect) == Verdict(rating=4)
    """
    text, questions = _without_reason(answer), study.questions_on(aspect)
    keys = [aspect.name, aspect.label, *(key for question in questions for key in _KEYS[question.role])]
    marked = explicit_answers(text, [*keys, *_KEYS["worst"]])
    if answer.finish == "length" and marked and re.search(r"\w", text[: marked[0].start].replace("json", "")):
        # In the middle of unfinished prose, a value may be a draft.
        return None
    choices = {}
    for question in questions:
        own = [one for one in marked if _is_under("worst", one, text) == (question.role == "worst")]
        bare = _choice(clean_text(text), question, allows_comment=False)
        given = {bare} if bare else set(_choices([one for one in own if one.is_final] or own, text, question))
        choices[question.field] = given.pop() if len(given) == 1 else None
    try:
        return to_verdict(study, aspect, choices)
    except InputError:
        return None


def read_side(answer: Answer) -> str | None:
    """One of "pro", "con" and "mixed", or None."""
    return read_stance(_without_reason(answer))


def read_reason(answer: Answer) -> str:
    """The reason that the answer marks as such, or else the start of the answer."""
    text = answer.text
    reason = " ".join((" ".join(one.value for one in _reasons(text)) or text).split())
    return reason if len(reason) <= _LONGEST_REASON else f"{reason[:_LONGEST_REASON]}…"


def _reasons(text: str) -> list[ExplicitAnswer]:
    return [one for one in explicit_answers(text, _KEYS["reason"]) if _is_under("reason", one, text)]


def _without_reason(answer: Answer) -> str:
    """A reason in JSON may quote a summary, or hold an "if" that would put the next field in doubt."""
    text = answer.text
    if answer.finish == "length":
        # The last word may be a part of one, as the 1 of 10.
        text = text.rstrip("0123456789.,/-ABCDEFGH ")
    spans = {(one.start, one.end) for one in _reasons(text) if _is_json(one, text)}
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:].lstrip(", ")
    return text


def _is_json(marked: ExplicitAnswer, text: str) -> bool:
    return text[marked.start] in "\"'"


def _is_under(role: str, marked: ExplicitAnswer, text: str) -> bool:
    key = _KEY.match(text, marked.start, marked.end)
    return bool(key and _NAMES[role].search(key[0]))


def _choices(marked: list[ExplicitAnswer], text: str, question: Question) -> Iterator[str | None]:
    """None for a value that is no choice. Prose that names none, as after "Conclusion:", is passed over."""
    for one in marked:
        value = one.value
        if _is_json(one, text) and text[one.end - 1] not in "\"']":
            # Broken JSON may go on, as in 4/10.
            value += re.split("[}\n\"']", text[one.end :], maxsplit=1)[0]
        # On a line of its own, "1. The summary..." starts a list.
        choice = _choice(value, question, allows_comment="\n" not in text[one.start : one.end])
        if choice or len(value) <= _SHORT_VALUE or _others(question).search(value):
            yield choice


def _choice(value: str, question: Question, *, allows_comment: bool) -> str | None:
    text = unicodedata.normalize("NFKC", value).replace("*", "").strip(_WRAPPING)
    if question.role == "rating":
        found = re.match(_RATING.format(highest=question.choices[-1]), text, re.DOTALL)
    else:
        found = _CHOICE.match(text)
    if not found:
        return None
    rest = found["rest"]
    is_comment = allows_comment and _COMMENT.match(rest) and not _others(question).search(rest)
    if rest.strip(f"{_WRAPPING}.,;。!") and not is_comment:
        return None
    return found["choice"].upper() if found["choice"] else TIE


def _others(question: Question) -> re.Pattern[str]:
    return _OTHER_RATING if question.role == "rating" else _OTHER_CHOICE
