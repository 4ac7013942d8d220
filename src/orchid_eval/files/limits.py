"""How large a file may be before it is refused."""

from ..scoring.core.limits import Limit

FILE_SIZE = Limit("ORCHID_EVAL_MAX_FILE_BYTES", 500_000_000, "bytes")
UNPACKED_TABLE = Limit("ORCHID_EVAL_MAX_TABLE_BYTES", 500_000_000, "bytes")
TABLE_CELLS = Limit("ORCHID_EVAL_MAX_CELLS", 20_000_000, "cells")
JSON_DEPTH = Limit("ORCHID_EVAL_MAX_JSON_DEPTH", 100, "levels of nesting")
