"""How much one visitor may ask of a public page."""

import os
from collections.abc import Mapping

from ..files.limits import TABLE_CELLS, UNPACKED_TABLE
from ..scoring.core.limits import TEXT_LENGTH, Limit

# As Gradio counts it, in its own message about a file that is too large.
_MEGABYTE = 2**20
INPUT_SIZE = Limit("ORCHID_EVAL_MAX_UPLOAD_BYTES", 10 * _MEGABYTE, "bytes")
INPUT_FILES = Limit("ORCHID_EVAL_MAX_UPLOAD_FILES", 20, "files")
INPUT_ROWS = Limit("ORCHID_EVAL_MAX_UPLOAD_ROWS", 20_000, "rows")
MODEL_INPUT = Limit("ORCHID_EVAL_MAX_MODEL_CHARACTERS", 100_000, "characters")
MODEL_SENTENCES = Limit("ORCHID_EVAL_MAX_MODEL_SENTENCES", 200, "sentences")
HUMAN_SCORES = Limit("ORCHID_EVAL_MAX_PAGE_SCORES", 500, "scores")

# The library's own limits suit one user's machine. A small workbook can unpack to far more than its size.
_WHILE_SERVING = {UNPACKED_TABLE: 100_000_000, TABLE_CELLS: 2_000_000, TEXT_LENGTH: 50_000}


def tighten_library_limits() -> None:
    for limit, value in _WHILE_SERVING.items():
        os.environ.setdefault(limit.variable, str(value))


def stated_limits(own: Mapping[Limit, str]) -> str:
    characters = TEXT_LENGTH.value if TEXT_LENGTH.variable in os.environ else _WHILE_SERVING[TEXT_LENGTH]
    common = (
        f"Up to {INPUT_SIZE.value / _MEGABYTE:g} MB and {INPUT_ROWS.value:,} rows at a time, and "
        f"{characters:,} characters a text."
    )
    return " ".join([common, *(sentence.format(limit.value) for limit, sentence in own.items())])
