"""What reading a corpus gives, as plain data."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..scoring.core.errors import unknown_name

SPLITS = ("train", "validation", "test")
ALL = "all"
Row = dict[str, Any]


@dataclass(frozen=True)
class Corpus:
    name: str
    config: str
    source: Path
    splits: dict[str, list[Row]]
    # Whatever decides the rows, such as the source file's digest.
    provenance: dict[str, str]
    # What a reader of any score must know, and what was left out or is unusual.
    caveats: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)

    def rows(self, split: str) -> list[Row]:
        """`all` is train, validation and test in turn, as in `datasets`."""
        return [row for name in split_names(split) for row in self.splits[name]]

    @property
    def notes(self) -> list[str]:
        return [*self.caveats, *self.findings]

    @property
    def signature(self) -> str:
        return "|".join([f"{self.name}/{self.config}", *(f"{k}:{v}" for k, v in self.provenance.items())])


def canonical_split(split: str) -> str:
    if split not in (*SPLITS, "dev", ALL):
        raise unknown_name("split", split, [*SPLITS, "dev", ALL])
    return "validation" if split == "dev" else str(split)


def split_names(split: str) -> tuple[str, ...]:
    return SPLITS if split == ALL else (canonical_split(split),)
