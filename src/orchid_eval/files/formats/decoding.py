"""Turn bytes into text, guessing among the few encodings that Chinese and French files come in."""

import codecs
import re
from itertools import islice

from ...scoring.core.errors import InputError, option_text, shown, warn
from ..messages import settle

# A file in one of these encodings shows it, so an encoding that is named for other files is not applied.
_EVIDENT = {"utf-8": "UTF-8", "utf-8-sig": "UTF-8", "utf-16": "UTF-16", "utf-32": "UTF-32"}
_GUESSED = {
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "gb18030": "GB18030",
    "big5hkscs": "Big5",
    "cp1252": "Windows-1252",
}
# Python lists these among its encodings, but they can yield halves of characters or fail in odd ways.
_ESCAPING_CODECS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NON_ASCII_CELL = re.compile(rb'(?<![^\t\r\n,;"])[^\t\r\n,;"\x80-\xff]*+[\x80-\xff][^\t\r\n,;"]*+')
_SAMPLE_CELLS = 10_000
_LEAST_CONFIDENCE = 0.001
_CHINESE = ("gb18030", "big5hkscs")
# Between two Chinese readings that are equally ordinary, chardet must be this many times surer of one.
_CLEAR_LEAD = 3


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Return the text without its byte-order mark. `encoding` is for files that do not show their own."""
    if encoding is not None:
        _check_name(encoding)
    detected = _detect(data)
    chosen = detected if detected in _EVIDENT else encoding or detected
    if chosen is None:
        raise _advise(f"Cannot tell whether {name} is text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252")
    try:
        text = data.decode(chosen)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise _advise(
            f"{name}, line {line}: the bytes {error.object[error.start : error.end].hex(' ')} are not "
            f"{(_EVIDENT | _GUESSED).get(chosen, chosen)}. Mend that line if the file is damaged",
            line,
        ) from None
    if encoding is None and chosen in _GUESSED:
        warn(f"{name} is not UTF-8; it was read as {_GUESSED[chosen]}. {settle('encoding')}")
    return text.lstrip("\ufeff")


def _detect(data: bytes) -> str | None:
    """Return the encoding that chardet finds likeliest, or None if the bytes do not tell."""
    import chardet

    sample = _sample(data)
    ranking = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=["ascii", *_EVIDENT, *_GUESSED],
        compat_names=False,
        max_bytes=len(sample) + 1,
        empty_input_encoding="ascii",
        no_match_encoding="ascii",
    )
    # In a name such as Noël, "ël" is also a rare Big5 character, and chardet rates both readings alike.
    ranking.sort(key=lambda one: (-one["confidence"], one["encoding"] != "cp1252"))
    confidence = {one["encoding"]: one["confidence"] for one in ranking}
    best = ranking[0]["encoding"]
    if confidence[best] < _LEAST_CONFIDENCE or (best == "ascii" and not data.isascii()):
        return None
    if best not in _CHINESE or not confidence.keys() >= set(_CHINESE):
        return best
    # A short text often decodes both ways, and chardet may prefer the nonsense, as for 用户询问为何购买.
    rare = {encoding: _rare_characters(sample.decode(encoding, "replace")) for encoding in _CHINESE}
    if len(set(rare.values())) > 1:
        return min(rare, key=rare.__getitem__)
    return best if confidence[best] >= _CLEAR_LEAD * min(map(confidence.__getitem__, _CHINESE)) else None


def _rare_characters(text: str) -> int:
    """Count the distinct characters outside the everyday ones, with which GB2312 and Big5 each begin."""
    return sum(
        not b"\xb0\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xf9"
        and not b"\xa1\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"
        for character in set(text)
        if not character.isascii()
    )


def _sample(data: bytes) -> bytes:
    """Return what tells the encodings apart: each cell that is not plain ASCII, once.

    Shown a whole file, chardet rules out Chinese if a few characters repeat, as 正方 and 反方 do, and takes
    ASCII headers, keys and ids for signs of a Western language. UTF-16 cannot be cut into cells as bytes.
    """
    if data.startswith(_MARKS) or b"\0" in data:
        return data
    cells = () if data.isascii() else islice(_NON_ASCII_CELL.finditer(data), _SAMPLE_CELLS)
    return b"".join(dict.fromkeys(b"\n" + cell[0] for cell in cells))


def _advise(fault: str, line: int | None = None) -> InputError:
    fix = f"If it is sound text, name its encoding with {option_text('encoding')}."
    return InputError(f"{fault}. {fix}", option="encoding", row=line)


def _check_name(encoding: str) -> None:
    try:
        "a".encode(encoding)
        is_known = codecs.lookup(encoding).name not in _ESCAPING_CODECS
    except (LookupError, ValueError):
        is_known = False
    if not is_known:
        raise InputError(
            f"Unknown encoding {shown(encoding)}. Give {option_text('encoding')} a name such as utf-8, "
            "utf-16-le, gb18030, big5 or windows-1252.",
            option="encoding",
        )
