"""Read a folder of documents: each .txt file is one text, and its name is the id."""

import re
import unicodedata
from pathlib import Path

from ...scoring.core.errors import InputError, collected_warnings, warn
from ..cells import natural_order
from ..limits import FILE_SIZE
from ..messages import counted, listed
from ..opening import FilePath, file_name, read_bytes
from ..table import DOCUMENT, ONLY_COLUMN, Table
from .decoding import decode


def read_folder(path: FilePath, encoding: str | None) -> Table:
    """Return the columns "id" and "text", in the order of the names, with 2.txt before 10.txt."""
    name = file_name(path)
    files = sorted(_documents(Path(path)), key=lambda file: (natural_order(_id(file)), file.name))
    FILE_SIZE.check(sum(file.stat().st_size for file in files if file.exists()), f"The folder {name}")
    with collected_warnings() as guesses:
        texts = [decode(read_bytes(file), str(file), encoding) for file in files]
    if guesses:
        others = f" The encoding was also guessed for {counted(len(guesses) - 1, 'other document')} there."
        warn(guesses[0] + (others if guesses[1:] else ""))
    # The line endings and the final newline depend on the editor, and are no part of the text.
    texts = [re.sub("\r+\n?", "\n", text).rstrip("\n") for text in texts]
    columns = {"id": list(map(_id, files)), ONLY_COLUMN: texts}
    numbers, names = range(1, len(files) + 1), [file.name for file in files]
    return Table(name, columns, numbers, DOCUMENT, has_header=False, file_names=names)


def _documents(folder: Path) -> list[Path]:
    try:
        # macOS leaves .DS_Store and ._x.txt in a folder, and Word leaves ~$x.txt.
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    documents = [entry for entry in entries if entry.suffix.lower() == ".txt" and not entry.is_dir()]
    if not documents:
        inside = f" Or name one of these: {listed(entries, 8)}." if entries else ""
        raise InputError(
            f"The folder {folder} holds no .txt file. Save each text as one, named by its id.{inside}"
        )
    return documents


def _id(file: Path) -> str:
    """Return the stem with é as one character. macOS stores it as e and an accent."""
    return unicodedata.normalize("NFC", file.stem)
