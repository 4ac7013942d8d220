"""Turn bytes into text, guessing among the few encodings that Chinese and French files come in."""

import codecs
import re

from ...scoring.core.errors import InputError, shown, warn
from .plausibility import surprise

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    "\ufeff".encode("gb18030"): "gb18030",
}
# cp950 is Big5 as Windows writes it.
_GUESSES = {
    "utf-8": "UTF-8",
    "cp1252": "Windows-1252",
    "gb18030": "GB18030",
    "cp950": "Big5",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
}
# Python lists these among its encodings, but they can yield halves of characters or fail in odd ways.
_ESCAPING_CODECS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")
_SAMPLE_BYTES = 1 << 16
_BEYOND_ASCII = re.compile(rb"[\x00\x80-\xff]")
_JUMBLED_SCRIPTS = re.compile("[\u0180-\u02ff][\u0370-\u07ff]|[\u0370-\u07ff][\u0180-\u02ff]")
# Control characters, private use and bytes that did not decode.
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ue000-\uf8ff\ufffd]")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, without its byte-order mark. `encoding` is for files that do not show their own."""
    if encoding is not None:
        _check_name(encoding)
    for mark, marked in _MARKS.items():
        if data.startswith(mark):
            return _decode_as(data, name, marked).lstrip("\ufeff")
    if encoding is not None:
        return _decode_as(data, name, _named_unless_utf8(data, name, encoding))
    if b"\0" not in data and (text := _as_utf8(data)) is not None and not _is_accident(text):
        return text
    return _guess(data, name)


def _check_name(encoding: str) -> None:
    try:
        "a".encode(encoding)
        is_known = codecs.lookup(encoding).name not in _ESCAPING_CODECS
    except (LookupError, ValueError):
        is_known = False
    if not is_known:
        raise InputError(
            f"Unknown encoding {shown(encoding)}. Give --encoding a name such as utf-8, utf-16-le, "
            "gb18030, big5 or windows-1252."
        )


def _as_utf8(data: bytes) -> str | None:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return None


def _is_accident(text: str) -> bool:
    """A few GB18030 characters can be valid UTF-8 too, in which rare Latin letters touch other scripts."""
    return len(text) < 100 and bool(_JUMBLED_SCRIPTS.search(text)) and max(text) < "\u0800"


def _named_unless_utf8(data: bytes, name: str, encoding: str) -> str:
    """One --encoding covers every file of a command, and must not garble the UTF-8 ones among them."""
    if _as_utf8(data) is None:
        return encoding
    sample = _sample(data)
    if _surprise_as(sample, encoding) <= _surprise_as(sample, "utf-8"):
        return encoding
    warn(f"{name} is UTF-8 and was read as such; --encoding {encoding} applies to the other files.")
    return "utf-8"


def _guess(data: bytes, name: str) -> str:
    # The likeliest reading is chosen even if it has bad bytes: a damaged UTF-8 file is then refused,
    # where Windows-1252 would accept it and garble every accent.
    sample = _sample(data)
    best = min(_GUESSES, key=lambda encoding: _surprise_as(sample, encoding))
    start = sample.decode(best, "replace")
    if len(_BINARY.findall(start)) > 2 + len(start) / 20:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252. "
            "If it is text, name its encoding with --encoding."
        )
    text = _decode_as(data, name, best)
    if best != "utf-8":
        warn(f"{name} is not UTF-8; it was read as {_GUESSES[best]}. Pass --encoding to settle that.")
    return text


def _sample(data: bytes) -> bytes:
    """A stretch from where the encodings begin to differ."""
    first = _BEYOND_ASCII.search(data)
    start = max(0, first.start() - 64) // 4 * 4 if first else 0
    return data[start : start + _SAMPLE_BYTES]


def _surprise_as(sample: bytes, encoding: str) -> float:
    try:
        return surprise(sample.decode(encoding, "replace"))
    except UnicodeError:
        return float("inf")


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        bad = error.object[error.start : error.end].hex(" ")
        raise InputError(
            f"{name}, line {line}: the bytes {bad} are not {_GUESSES.get(encoding, encoding)}. The file is "
            "cut short, mixes encodings or has another one: mend that line, or name it with --encoding."
        ) from None
    except UnicodeError:
        raise InputError(f"{name} is not {encoding}. Name its encoding with --encoding.") from None
