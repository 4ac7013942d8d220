"""Tell the columns of ids, row numbers, times and progress, which hold numbers too and are never answers."""

import re
import unicodedata
from collections.abc import Sequence

from ..cells import name_key
from ..table import unnamed_column
from .headers import LABELS, TASKS, bare, is_aspect

_THINGS = (
    "round|batch|position|order|line|row|trial|session|task|page|question|item|sample|example|pair|record|entry"
    "|instance|hit|user|respondent|subject|participant|rater|annotator|worker|doc|document|system|model"
)
# Whole headers, by their `name_key`.
_NAMES = {
    *map(name_key, (*TASKS, *(name for names in LABELS.values() for name in names))),
    *map(name_key, (unnamed_column(1), "#", "N°", "Response Type", "Total points", "labelled_by", "reason")),
}
_KEYS = re.compile(
    rf"(?:{_THINGS})(?:id|no|nr|num|number|index|order|position)?|(?:id|idx|ix|index|order|position)[0-9]*"
    r"|n|no|nr|num|number|numero|ligne|ordre|agreement|code|age|source|seed|year|total|rt|lastpage|unnamed:.*"
    r"|(?:created|updated|started|submitted|completed|inserted)(?:at|by)|gender|sexe?|consent"
    r"|attentioncheck.*|.*captcha.*|.*clickcount|finished|completed"
    r"|(?:start|end|submit|work|lead|response|interview)(?:time|date)|datestamp|horodateur"
    r"|.*(?:序号|编号|题号|行号|学号|时间|日期|时长|用时|耗时|进度|总分|年龄|性别|序號|編號|時間)(?:\(.*\))?"
)
# The first or the last word of a header of a few words.
_WORDS = re.compile(
    "ids?|idx|pid|uid|uuid|ip|time|timestamp|date|duration|elapsed|latency|seconds|secs?|ms|minutes|progress"
    "|status|users|suggestion|click|submit|latitude|longitude|identifiant|numero|temps|duree|heure|progression"
)
_MOST_WORDS = 4
# No scale is rated in this many steps of one by chance.
_SHORTEST_COUNT = 6


def is_bookkeeping(header: str) -> bool:
    """Such as "序号", "trial_index", "ResponseId" or "Duration (in seconds)"."""
    name = bare(header)
    if name_key(name) in _NAMES or _KEYS.fullmatch(name_key(name).rstrip(".")):
        return True
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", name))
    words = list(map(name_key, re.findall(r"[^\W\d_]+", spaced)))
    # "time_coherence" is an aspect, and "fluency_time" is not.
    ends = words[-1:] if any(map(is_aspect, words)) else words[:1] + words[-1:]
    return len(words) <= _MOST_WORDS and any(map(_WORDS.fullmatch, ends))


def counts_rows(texts: Sequence[str]) -> bool:
    """Whether the cells number the rows, whatever their header."""
    if len(texts) < _SHORTEST_COUNT or texts[0] not in ("0", "1"):
        return False
    return all(text == str(number) for number, text in enumerate(texts, int(texts[0])))
