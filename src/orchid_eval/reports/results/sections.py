"""Sort stored results into one section of columns for each task, refusing what is not comparable."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ...analysis.comparison.estimates import Estimates
from ...scoring.core.columns import grouped
from ...scoring.core.errors import InputError, warn
from ...scoring.core.row_metric import RowMetric
from ...scoring.selection import distinct_keys, row_metric_class
from .stored import StoredResult

# Parts of a signature that may differ in a column: how intervals were drawn, which scores were asked for,
# and how each system's own answers were read.
_FREE_SETTINGS = ("resamples", "seed", "groups", "version", "types", "clean", "parse_text", "label_map")


class Column(NamedTuple):
    metric: type[RowMetric]
    own_key: str
    header: str

    @property
    def scale(self) -> int:
        return self.metric.scale(self.own_key)


@dataclass
class Section:
    """One task's columns, and the figures of each row in them. Figures are by the keys of `columns`."""

    title: str
    results: list[StoredResult]
    columns: dict[str, Column]
    systems: dict[str, Estimates] = field(default_factory=dict)
    baselines: dict[str, Estimates] = field(default_factory=dict)
    # The row of each system, by its result's path and its name there.
    rows: dict[tuple[str, str], str] = field(default_factory=dict)
    # The row that the others were tested against.
    reference: str | None = None

    def keyed(self, found: Estimates, keys: Mapping[str, Mapping[str, str]]) -> Estimates:
        """`found` under this section's keys. `keys` says what it calls each metric's own."""
        theirs = {
            key: keys.get(column.metric.name, {}).get(column.own_key) for key, column in self.columns.items()
        }
        return found.picked(theirs)

    def add_tests(self, row: str, tested: Estimates) -> None:
        found = self.systems[row]
        found.differences |= tested.differences
        found.p_values |= tested.p_values
        found.p_holm |= tested.p_holm


def sections_of(results: Sequence[StoredResult]) -> list[Section]:
    """Their rows have scores and intervals, and no tests yet."""
    by_title = grouped((result.task.name if result.task else "" for result in results), results)
    without_task = by_title.pop("", [])
    if without_task and all(_may_share(*pair) for pair in combinations(without_task, 2)):
        by_title[", ".join(without_task[0].signatures)] = without_task
        if len(without_task) > 1:
            paths = ", ".join(result.path for result in without_task)
            warn(f"{paths} name no task, and share their columns. Check that they had the same references.")
    else:
        by_title |= {
            label: [result] for label, result in zip(_labels(without_task), without_task, strict=True)
        }
    return [_section(title, own) for title, own in by_title.items()]


def _may_share(one: StoredResult, other: StoredResult) -> bool:
    """A system that stands in both with other scores was scored on other examples."""
    return not _difference(one, other) and not any(
        _disagree(found, other.systems[name]) for name, found in one.systems.items() if name in other.systems
    )


def _section(title: str, results: list[StoredResult]) -> Section:
    for one, other in combinations(results, 2):
        if difference := _difference(one, other):
            raise InputError(
                f"{one.path} and {other.path} cannot share the columns of {title}, since they differ in "
                f"{difference}. Score both alike, or make a table of each."
            )
    section = Section(title, results, _columns(results))
    for result, label in zip(results, _labels(results), strict=True):
        for name, stored in result.systems.items():
            found, row = section.keyed(stored, result.keys), name
            if _is_ambiguous(name, section):
                row = label if len(result.systems) == 1 else f"{label}: {name}"
            section.rows[result.path, name] = row
            if row in section.systems and _disagree(found, section.systems[row]):
                raise InputError(f"Two systems of {title} would both be called {row}. Rename {result.path}.")
            _merge(section.systems, row, found)
        for name, found in result.baselines.items():
            _merge(section.baselines, f"{name} (baseline)", section.keyed(found, result.keys))
    return section


def _is_ambiguous(name: str, section: Section) -> bool:
    """One system may stand in several results: with other metrics, or to be tested against other systems."""
    results = [result for result in section.results if name in result.systems]
    for pair in combinations(results, 2):
        one, other = (section.keyed(result.systems[name], result.keys) for result in pair)
        stand_alone = all(len(result.systems) == 1 for result in pair)
        if _disagree(one, other) or (stand_alone and one.scores.keys() & other.scores.keys()):
            return True
    return False


def _difference(one: StoredResult, other: StoredResult) -> str | None:
    """What keeps two results of one task out of the same columns."""
    if one.task and other.task:
        for name, ours, theirs in zip(one.task._fields, one.task, other.task, strict=True):
            if ours != theirs:
                return f"their {name} ({ours or 'none'} and {theirs or 'none'})"
    # Every signature of a result ends with the same task and data.
    data = [next(iter(result.signatures.values())).partition("|task:")[2] for result in (one, other)]
    shared = [
        (signature, other.signatures[name])
        for name, signature in one.signatures.items()
        if name in other.signatures
    ]
    for what, signatures in [("data", data), *(("metric's options", pair) for pair in shared)]:
        first, second = map(_settings, signatures)
        if first != second:
            ours, theirs = (
                ", ".join(sorted(part)) or "the default" for part in (first - second, second - first)
            )
            return f"their {what} ({ours} against {theirs})"
    return None


def _settings(signature: str) -> set[str]:
    return {part for part in signature.split("|") if part.partition(":")[0] not in _FREE_SETTINGS}


def _columns(results: Sequence[StoredResult]) -> dict[str, Column]:
    own_keys: dict[str, dict[str, str]] = {}
    for result in results:
        for name, keys in result.keys.items():
            own_keys.setdefault(name, {}).update(keys)
    columns = {}
    for name, keys in distinct_keys(own_keys).items():
        metric = row_metric_class(name)
        for own, key in keys.items():
            columns[key] = Column(metric, own, metric.display_name(own) if key == own else key)
    return columns


def _labels(results: Sequence[StoredResult]) -> list[str]:
    """The name of each file or folder, or its whole path where that name is shared."""
    names = [Path(result.path).absolute().name.removesuffix(".json") for result in results]
    uses = Counter(names)
    return [name if uses[name] == 1 else result.path for name, result in zip(names, results, strict=True)]


def _disagree(one: Estimates, other: Estimates) -> bool:
    return any(other.scores.get(key, score) != score for key, score in one.scores.items())


def _merge(rows: dict[str, Estimates], row: str, found: Estimates) -> None:
    merged = rows.setdefault(row, Estimates())
    merged.scores, merged.intervals = found.scores | merged.scores, found.intervals | merged.intervals
