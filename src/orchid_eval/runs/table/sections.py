"""Sort stored results into one section of columns for each task, refusing what is not comparable."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from ...analysis.comparison.figures import Figures, SystemScores, headings_of
from ...analysis.comparison.findings import Origin
from ...analysis.comparison.gate import GateResult
from ...scoring.core.columns import grouped
from ...scoring.core.errors import InputError, warn
from .stored import StoredResult, StoredRow

# Settings that may differ in a column: which scores were asked for, and how a system's answers were read.
_FREE_SETTINGS = ("types", "clean", "parse_text", "label_map")


@dataclass(kw_only=True, eq=False)
class Section(Figures):
    """One task's columns in a table."""

    title: str
    results: list[StoredResult]
    # The row of each system and baseline, by its result and its name there. An averaged run has none.
    row_names: dict[tuple[StoredResult, str], str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    verdict: GateResult | None = None

    def merge(self, rows: dict[str, SystemScores], name: str, stored: StoredRow) -> bool:
        """Add scores to one of `rows` and return True, unless it has other values for any of them."""
        new = {key: stored[heading] for key, heading in self.headings.items() if heading in stored}
        row = rows.setdefault(name, {})
        if any(new[key].value != row[key].value for key in new.keys() & row.keys()):
            return False
        row |= {key: score for key, score in new.items() if key not in row or not row[key].interval}
        return True

    def add_note(self, text: str) -> None:
        self.notes.append(f"{self.title}: {text}")


def sections_of(results: Sequence[StoredResult]) -> list[Section]:
    """Return the sections, whose rows have scores and intervals but no tests yet."""
    by_task = grouped((result.origin and result.origin.task for result in results), results)
    without_task = by_task.pop(None, [])
    sections = [_section(_title(own[0].origin), own) for own in by_task.values() if own[0].origin]
    pairs = list(combinations(without_task, 2))
    if not without_task or not all(_may_share(*pair) for pair in pairs):
        return sections + list(map(_section, labels_of(without_task), ([own] for own in without_task)))
    if any(not one.digests.keys() & other.digests.keys() for one, other in pairs):
        paths = ", ".join(result.path for result in without_task)
        warn(f"{paths} name no task, and share their columns. Check that they had the same references.")
    return [*sections, _section(", ".join(without_task[0].signatures), without_task)]


def labels_of(results: Sequence[StoredResult]) -> list[str]:
    """Return the name of each file or folder, or its whole path where that name is shared."""
    names = [Path(result.path).absolute().name.removesuffix(".json") for result in results]
    uses = Counter(names)
    return [name if uses[name] == 1 else result.path for name, result in zip(names, results, strict=True)]


def _title(origin: Origin) -> str:
    unusual = [] if origin.split == "test" else [origin.split]
    unusual += [f"first {origin.limit:,}"] if origin.limit else []
    return f"{origin.title}" + (f" ({', '.join(unusual)})" if unusual else "")


def _section(title: str, results: list[StoredResult]) -> Section:
    for one, other in combinations(results, 2):
        if difference := _difference(one, other):
            raise InputError(
                f"{one.path} and {other.path} cannot share the columns of {title}, since they differ in "
                f"{difference}. Score both alike, or make a table of each."
            )
    scores = dict.fromkeys(heading for result in results for heading in result.headings.values())
    own_keys = grouped((score.metric.name for score in scores), (score.own_key for score in scores))
    section = Section(title=title, results=results, headings=headings_of(own_keys))
    for result, label in zip(results, labels_of(results), strict=True):
        for name, stored in result.systems.items():
            row = name
            if _is_ambiguous(name, results):
                row = label if len(result.systems) == 1 else f"{label}: {name}"
            if not section.merge(section.systems, row, stored):
                raise InputError(f"Two systems of {title} would both be called {row}. Rename {result.path}.")
            section.row_names[result, name] = row
        for name, stored in result.baselines.items():
            # A baseline that scored otherwise in an earlier result keeps those scores, and their tests.
            if section.merge(section.baselines, name, stored):
                section.row_names[result, name] = name
        for caution in result.cautions:
            section.add_note(caution)
    return section


def _may_share(one: StoredResult, other: StoredResult) -> bool:
    """Results without a task stay apart if one system has other scores in each, as on other examples."""
    names = one.systems.keys() & other.systems.keys()
    return not _difference(one, other) and not any(_disagree(one, other, name) for name in names)


def _is_ambiguous(name: str, results: Sequence[StoredResult]) -> bool:
    """Return whether the name means two systems. One may stand in several results, as with other metrics."""
    for one, other in combinations([result for result in results if name in result.systems], 2):
        stand_alone = len(one.systems) == len(other.systems) == 1
        if _disagree(one, other, name) or (
            stand_alone and one.systems[name].keys() & other.systems[name].keys()
        ):
            return True
    return False


def _disagree(one: StoredResult, other: StoredResult, name: str) -> bool:
    first, second = one.systems[name], other.systems[name]
    return any(first[heading].value != second[heading].value for heading in first.keys() & second.keys())


def _difference(one: StoredResult, other: StoredResult) -> str | None:
    """Return what keeps two results of one task out of the same columns."""
    if one.origin and other.origin:
        for name in ("split", "recipe", "limit"):
            ours, theirs = getattr(one.origin, name), getattr(other.origin, name)
            if ours != theirs:
                return f"their {name} ({ours or 'none'} and {theirs or 'none'})"
        if (ours := one.origin.signature) != (theirs := other.origin.signature):
            return f"their data ({_contrast(ours.split('|'), theirs.split('|'))})"
    for name, digest in one.digests.items():
        if other.digests.get(name, digest) != digest:
            return f"their {name}"
    for metric in filter(other.settings.__contains__, one.settings):
        first, second = _fixed_settings(one, metric), _fixed_settings(other, metric)
        if first != second:
            return f"their metric's options ({_contrast(first, second)})"
    return None


def _contrast(first: Collection[str], second: Collection[str]) -> str:
    own_parts = set(first).difference(second), set(second).difference(first)
    return " against ".join(", ".join(sorted(parts)) or "the default" for parts in own_parts)


def _fixed_settings(result: StoredResult, metric: str) -> set[str]:
    settings = result.settings[metric]
    return {f"{name}:{value}" for name, value in settings.items() if name not in _FREE_SETTINGS}
