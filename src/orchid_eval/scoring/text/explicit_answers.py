"""Find what a model marks as its answer: a JSON field, a tag, `\\boxed{}`, or what follows "Answer:"."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

_KEYS = (
    *("answer", "conclusion", "verdict", "result", "output", "response", "prediction", "decision"),
    *("答案", "回答", "结论", "結論", "结果", "結果", "判断", "判斷", "判定", "输出", "輸出", "答"),
)
_FINAL = re.compile("final|最[终終后後]", re.IGNORECASE)
# Any other word before a key may make it another's: "the opponent's answer", "初步结论".
_QUALIFIER = (
    r"(?:(?:so|thus|therefore|hence|the|my|final|correct|predicted|overall|speaker['’]s|here(?:['’]| i)s)[ _]"
    r"|所以|因此|故|我的|最[终終后後]的?|正[确確]|[预預][测測]|[总總整][体體]|[综綜]合"
    r"|[该該此本]?[发發]言[者人]?的?|[这這]段[话話]的)"
)
_STRING = r"""(?:"(?:[^"\\]|\\.){0,5000}+"|'(?:[^'\\\n]|\\.){0,5000}+')"""
# "B. 反方" and "1. …" go on after their full stop.
_SENTENCE = re.compile(r"[\s*_`]*+(.*?(?:[。！？!?]+|(?<!\b[A-Za-z0-9])\.(?=\s)|$))", re.MULTILINE)
# What stands before an answer that is only an example, a supposition, another's or denied.
_NOT_MEANT = re.compile(
    r"(?:\b(?:examples?|e\.g|(?<!json )format|template|such as|if|unless|otherwise)\b"
    r"|^\W*(?:opponent|[对對]方)|[例比]如|示例|格式(?![，,])|如果|若|假[如设設]|否[则則]|以[为為]|有人)"
    r"[^\n。.!?]*(?:[:：][\s`]*(?:json)?[\s{]*)?\Z"
    r"|(?:\bnot|不是|[并並而]非|(?:(?<![来來我])[说說称稱]|\bsaid|\bsays)[,，:：])[\s$]*\Z",
    re.IGNORECASE | re.MULTILINE,
)


class ExplicitAnswer(NamedTuple):
    value: str
    # Where it stands in the text, with its key or tags.
    start: int
    end: int
    # It is in a tag or a box, or is called final, and so outranks one that is not.
    is_final: bool


def explicit_answers(text: str, keys: Sequence[str] = ()) -> list[ExplicitAnswer]:
    """Every value that the text marks as an answer, in order. The caller judges what they mean.

    After a key and a colon, or a heading, the value is the next sentence. A value may be empty.

    Args:
        text: What a model wrote, after `remove_reasoning`.
        keys: The task's own names for the answer, beside "answer", "结论" and the like.

    Example:
        >>> [found.value for found in explicit_answers('{"score": 4} Final answer: 5.', ["score"])]
        ['4', '5.']
    """
    found = _find(text, tuple(keys))
    return [one for one in found if not _NOT_MEANT.search(text[max(0, one.start - 120) : one.start])]


def _find(text: str, keys: tuple[str, ...]) -> Iterator[ExplicitAnswer]:
    marks = list(_marks(keys).finditer(text))
    for mark, limit in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        if mark["key"]:
            sentence = _SENTENCE.match(text, mark.end(), limit)
            # In "Answer: \boxed{4}", the box is the answer.
            if sentence and (limit == len(text) or re.search(r"\w", sentence[1].replace("json", ""))):
                is_final = bool(_FINAL.search(mark["key"]))
                yield ExplicitAnswer(sentence[1].strip(" *_`|\r"), mark.start(), sentence.end(), is_final)
        elif mark.lastgroup:
            value = _unwrapped(mark.lastgroup, mark[mark.lastgroup])
            is_final = mark.lastgroup != "json" or bool(_FINAL.search(mark["field"]))
            inner = [one.value for one in _find(value, keys)]
            yield from (ExplicitAnswer(one, *mark.span(), is_final) for one in inner or [value])


def _unwrapped(form: str, value: str) -> str:
    if form == "box":
        return re.sub(r"\\[a-z]+|[{}\\]", "", value).strip()
    if form == "json" and value[0] in "\"'":
        with suppress(ValueError):
            return str(json.loads(value, strict=False))
        return value[1:-1]
    return value.strip()


@cache
def _marks(keys: tuple[str, ...]) -> re.Pattern[str]:
    word = "|".join(map(re.escape, sorted({*keys, *_KEYS}, key=len, reverse=True)))
    key = rf"{_QUALIFIER}{{0,4}}(?:{word})(?:[ _]?(?:{word})){{0,2}}"
    forms = [
        rf"<(?P<name>{key})>(?P<tag>(?:(?!<(?P=name)>).){{0,2000}}?)(?:</(?P=name)>|\Z)",
        r"(?:\\boxed\{|<\|begin_of_box\|>)(?P<box>(?:[^{}<]|\{[^{}]*\}){0,200}+)(?:\}|<\|end_of_box\|>)",
        rf"""["'](?P<field>{key})["']\s*[:：]\s*(?P<json>{_STRING}|\[[^\[\]{{}}]*\]|[\w.+-]+)""",
        # Another field is skipped whole, whatever it holds.
        rf"""["'](?!{key}["'])[\w ]{{1,40}}["']\s*:\s*(?:{_STRING}|\{{[^{{}}]*\}})""",
        # A key starts a line or a clause, perhaps after a bullet or Markdown.
        rf"(?:^|(?<=[。！？，；.!?,;>])|(?<=[\u4e00-\u9fff] ))(?:[ \t#*_`|+•{{【\[-]|\d[.、)]){{0,12}}+"
        rf"(?P<key>{key}[*_` ]{{0,4}}(?:[:：=|】\]]|- |\r?$)[:：]?"
        rf"|{_QUALIFIER}{{0,4}}(?:answer is\b|答案[是为為])[:：]?)",
    ]
    return re.compile("|".join(forms), re.IGNORECASE | re.DOTALL | re.MULTILINE)
