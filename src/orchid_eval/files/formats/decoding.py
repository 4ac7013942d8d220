"""Turn bytes into text, guessing among the few encodings that Chinese and French files come in."""

import codecs

from ...scoring.core.errors import InputError, option_text, shown, warn
from ..messages import settle

# By Python's names. These show themselves, so an encoding that is named for other files leaves them alone.
_EVIDENT = {"utf-8": "UTF-8", "utf-8-sig": "UTF-8", "utf-16": "UTF-16"}
_GUESSED = {
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "gb18030": "GB18030",
    "big5hkscs": "Big5",
    "cp1252": "Windows-1252",
}
# Python lists these among its encodings, but they can yield halves of characters or fail in odd ways.
_ESCAPING_CODECS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text, without its byte-order mark. `encoding` is for files that do not show their own."""
    import chardet

    if encoding is not None:
        _check_name(encoding)
    detected = chardet.detect(
        data, include_encodings=["ascii", *_EVIDENT, *_GUESSED], max_bytes=len(data) + 1, compat_names=False
    )["encoding"]
    chosen = detected if detected in _EVIDENT else encoding or detected
    if chosen is None:
        raise _advise(f"{name} was not recognised as text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252")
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
