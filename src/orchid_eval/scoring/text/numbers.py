"""Find the numbers and dates of a French or Chinese text, as values: "1 500" is "mille cinq cents"."""

import re
from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal

from .normalization import fold

# A value, and whether it surely is one: "un" is mostly an article, and 十分 means "very".
_Mention = tuple[Hashable, bool]

_UNITS = "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
_VALUES = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{"une": 1, "premier": 1, "vingt": 20, "trente": 30, "quarante": 40, "cinquante": 50, "soixante": 60},
    "quatre-vingt": 80,
    **{char: value for value, char in enumerate("零一二三四五六七八九")},
    **{"〇": 0, "两": 2, "兩": 2},
}
_MULTIPLIERS = {"十": 10, "百": 100, "cent": 100, "千": 1000}
# These multiply all that comes before them, not just the last digit.
_SCALES = {
    "mille": 10**3,
    "million": 10**6,
    "milliard": 10**9,
    "万": 10**4,
    "萬": 10**4,
    "亿": 10**8,
    "億": 10**8,
}
_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
_MONTH_NUMBERS = {name: number for number, name in enumerate(_MONTHS.split(), 1)}

_FRENCH_WORD = "(?:{})".format(
    "|".join(
        sorted((word for word in _VALUES | _MULTIPLIERS | _SCALES if len(word) > 1), key=len, reverse=True)
    )
)
_FRENCH_NUMERAL = rf"(?:(?:cent|million|milliard|quatre-vingt)s|{_FRENCH_WORD})\b"
_FRENCH_DIGITS = r"[0-9]{1,3}(?:[ .][0-9]{3})+(?![0-9])(?:,[0-9]+)?|[0-9]+(?:[.,][0-9]+)?"
_FRENCH_NUMBER = re.compile(
    rf"({_FRENCH_DIGITS})(?: (mille|million|milliard)s?\b)?"
    rf"|\b{_FRENCH_NUMERAL}(?:(?:[ -]|(?<=ingt|ante|ente)[ -]et[ -](?=un|onze)){_FRENCH_NUMERAL})*"
)
_FRENCH_DATE = re.compile(
    rf"\b(?:([0-9]{{1,2}})(?:er)? )?({'|'.join(_MONTH_NUMBERS)})\b"
    r"|\b([0-9]{1,2})/([0-9]{1,2})/[0-9]{2,4}\b"
    r"|\b(lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche)s?\b"
)
_CHINESE_DIGITS = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?"
_CHINESE_PART = re.compile(f"{_CHINESE_DIGITS}|[零〇一二两兩三四五六七八九十百千万萬亿億]")
_CHINESE_NUMBER = re.compile(
    f"(?:{_CHINESE_DIGITS})(?:[十百千万萬亿億]+(?:{_CHINESE_DIGITS})?)*|[零〇一二两兩三四五六七八九十百千万萬亿億]+"
)
_NAME_SO_FAR = re.compile(r"[a-z]-?\Z")
_MEASURE_WORDS = tuple("年月日号號岁歲天个個人名位次倍元")
_IDIOMS = ("万一", "萬一", "千万", "千萬", "万万", "萬萬")


def has_unsupported_number(summary: str, source: str, language: str) -> bool:
    """Whether the summary states a number or a date that the source has in no form."""
    stated = stated_numbers(summary, language)
    return bool(stated and stated - known_numbers(source, language))


def stated_numbers(text: str, language: str) -> set[Hashable]:
    """The numbers and dates that the text surely states."""
    return {value for value, is_sure in _mentions(text, language) if is_sure}


def known_numbers(text: str, language: str) -> set[Hashable]:
    """Those, and the ones that it may state."""
    return {value for value, _ in _mentions(text, language)}


def _mentions(text: str, language: str) -> Iterator[_Mention]:
    return (_chinese if language == "zh" else _french)(fold(text))


def _french(text: str) -> Iterator[_Mention]:
    text = re.sub(r"pour cent\b", "%", text)
    for found in _FRENCH_NUMBER.finditer(text):
        if digits := found[1]:
            plain = re.sub(r"[ .](?=[0-9]{3}(?![0-9]))", "", digits).replace(",", ".")
            yield Decimal(plain) * _SCALES.get(found[2], 1), not _is_in_name(text, found.start())
        else:
            is_sure = found[0] not in ("un", "une", "neuf", "premier", "millions", "milliards")
            yield _value(re.findall(_FRENCH_WORD, found[0])), is_sure
    for day, name, numeric_day, numeric_month, weekday in _FRENCH_DATE.findall(text):
        month = _MONTH_NUMBERS[name] if name else int(numeric_month or 0)
        yield weekday or ("month", month), True
        if day or numeric_day:
            yield ("day", month, int(day or numeric_day)), True


def _chinese(text: str) -> Iterator[_Mention]:
    text = text.replace("百分之", "%")
    month: tuple[int, Decimal] | None = None
    for found in _CHINESE_NUMBER.finditer(text):
        written, following = found[0], text[found.end() : found.end() + 1]
        parts = _CHINESE_PART.findall(written)
        if len(parts) > 1 and all(part in _VALUES for part in parts):
            # 二〇一四 is a year, but 三四 is "three or four".
            yield Decimal("".join(str(_VALUES[part]) for part in parts)), len(parts) > 2
            continue
        value = _value(parts)
        is_counted = following in _MEASURE_WORDS and (written != "一" or following == "月")
        is_sure = written[0].isascii() or is_counted or (len(parts) > 1 and written not in _IDIOMS)
        yield value, is_sure and not _is_in_name(text, found.start())
        if month and month[0] == found.start() and following in ("日", "号", "號"):
            yield ("day", month[1], value), True
        month = (found.end() + 1, value) if following == "月" else None


def _is_in_name(text: str, start: int) -> bool:
    """The digits of M6 or Covid-19 state no number."""
    return text[start].isascii() and bool(_NAME_SO_FAR.search(text, max(start - 2, 0), start))


def _value(parts: Iterable[str]) -> Decimal:
    total = section = current = Decimal(0)
    largest = 0
    for part in parts:
        if part in _MULTIPLIERS:
            section, current = section + (current or 1) * _MULTIPLIERS[part], Decimal(0)
        elif part in _SCALES:
            scale = _SCALES[part]
            if scale > largest:
                total, largest = (total + section + current or Decimal(1)) * scale, scale
            else:
                total += (section + current or 1) * scale
            section = current = Decimal(0)
        else:
            current += _VALUES[part] if part in _VALUES else Decimal(part.replace(",", ""))
    return total + section + current
