"""Write files and folders whole or not at all, and never over an input."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..scoring.core.errors import InputError, option_error, option_text
from .opening import STANDARD_STREAM, FilePath

# The files that a command read. None stands for an option that was not given.
Inputs = Iterable[FilePath | None]
# The reports of every release have this after their style.
_REPORT_MARK, _REPORT_HEAD_BYTES = b'<body><main class="orchid">', 2**16
# Terminal escapes, marks that reverse text, and halves of characters. Tabs and line breaks stay.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Write control characters as escapes, such as \\x1b."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def write_text(path: FilePath, text: str, inputs: Inputs = ()) -> None:
    # File names that are not UTF-8 reach a report as lone surrogates.
    write_bytes(path, text.encode("utf-8", "backslashreplace"), inputs)


def write_bytes(path: FilePath, data: bytes, inputs: Inputs = ()) -> None:
    """Write a file, or standard output for "-". A terminal is shown control characters as escapes."""
    if os.fspath(path) == STANDARD_STREAM:
        if sys.stdout.isatty():
            data = visible(data.decode(errors="replace")).encode()
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
    elif Path(path).is_fifo() or Path(path).is_char_device():
        # /dev/stdout and pipes cannot be replaced.
        Path(path).write_bytes(data)
    else:
        with whole_file(path, inputs) as temporary:
            temporary.write_bytes(data)


def check_output(path: FilePath, inputs: Inputs = ()) -> None:
    """Refuse a file that must not or cannot be written. Call it before long work, too."""
    target = Path(path)
    if os.fspath(path) == STANDARD_STREAM:
        return
    if target.is_dir():
        raise InputError(f"{path} is a folder. Name the file to write.")
    if target.is_file() and any(_is_same(target, source) for source in inputs if source is not None):
        raise InputError(f"{path} is one of the inputs, and would be overwritten. Choose another name.")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"{path} is read-only. Choose another name.")
    _check_parents(target)


def check_report(path: FilePath | None, inputs: Inputs = ()) -> None:
    """Refuse to replace a file that is no report. If the user forgets its name, an input is taken for it."""
    if path is None:
        return
    if os.fspath(path) == STANDARD_STREAM:
        raise InputError(f"The scores go to standard output. Name a file for {option_text('report')}.")
    check_output(path, inputs)
    if Path(path).is_file():
        with Path(path).open("rb") as existing:
            start = existing.read(_REPORT_HEAD_BYTES)
        if start and _REPORT_MARK not in start:
            raise option_error("report", f"would overwrite {path}, which is no report. Choose another name.")


@contextmanager
def whole_file(path: FilePath, inputs: Inputs = ()) -> Iterator[Path]:
    """Yield a temporary path to write to, which takes the place of `path` if the block ends well."""
    check_output(path, inputs)
    with _beside(path) as (target, temporary):
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)


@contextmanager
def whole_folder(path: FilePath, inputs: Inputs = (), *, replace: bool = False) -> Iterator[Path]:
    """Yield an empty folder to fill, which becomes `path` if the block ends well.

    A folder that already holds files is refused, unless `replace` is set.
    """
    _check_folder(Path(path), inputs, replace)
    with _beside(path) as (target, temporary):
        temporary.mkdir()
        yield temporary
        former = temporary.with_name(f"{temporary.name}.old")
        try:
            if target.exists():
                target.rename(former)
            temporary.rename(target)
        finally:
            if former.exists() and not target.exists():
                former.rename(target)
            _remove(former)


def _check_folder(folder: Path, inputs: Inputs, replace: bool) -> None:
    _check_parents(folder)
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder to write.")
    if not folder.exists():
        return
    if not replace and any(folder.iterdir()):
        raise InputError(f"{folder} already holds files. Name a new or empty folder.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"{folder} holds the working directory, and cannot be replaced. Name a new folder.")
    for source in inputs:
        if source is not None and Path(source).resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{folder} holds the input {source}, which would be lost. Name another folder.")


def _check_parents(target: Path) -> None:
    nearest = next((parent for parent in target.absolute().parents if parent.exists()), None)
    if nearest and not nearest.is_dir():
        raise InputError(f"Cannot write {target}: {nearest} is a file, not a folder.")


def _is_same(target: Path, source: FilePath) -> bool:
    """Whether the target is that input: a link to it, redirected standard input, or a document in it."""
    if Path(source).is_dir():
        return target.suffix.lower() == ".txt" and target.resolve().parent == Path(source).resolve()
    try:
        status = os.fstat(0) if os.fspath(source) == STANDARD_STREAM else Path(source).stat()
    except OSError:
        return False
    return os.path.samestat(status, target.stat())


@contextmanager
def _beside(path: FilePath) -> Iterator[tuple[Path, Path]]:
    """Yield the real target, and a free name in its folder that is gone again afterwards."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".partial-{secrets.token_hex(6)}{target.suffix[:16]}")
    new_folders = [parent for parent in target.parents if not parent.exists()]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target, temporary
    except BaseException as error:
        _remove(temporary)
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()
        # Users know the name that they gave, not the temporary one; a full disk names no file at all.
        if isinstance(error, OSError) and error.errno and temporary.name in str(error.filename or temporary):
            error.filename = os.fspath(path)
        raise


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
