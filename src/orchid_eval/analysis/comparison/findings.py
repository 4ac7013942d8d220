"""Everything that a comparison found, before it is laid out as JSON, tables or a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ...scoring.core.columns import as_column, check_ids, check_texts, row_count
from ...scoring.core.errors import InputError, collected_warnings, shown, warn
from ...scoring.core.label_metric import LabelMetric
from ...scoring.core.row_metric import RowMetric
from ...scoring.stats.bootstrap import FEW_GROUPS, group_caution
from .breakdowns import By, check_groups, one_value_each, split
from .estimates import Estimates, Sample, estimate
from .pairing import pairing_doubts
from .scored import Scored, check_systems, score_systems

_FEW_UNEQUAL = 10


class Origin(NamedTuple):
    """The benchmark task that the references come from."""

    task: str
    split: str
    recipe: str
    signature: str
    notes: Sequence[str]
    # How many of the split's first examples were taken. None if all were.
    limit: int | None = None


@dataclass(frozen=True, kw_only=True)
class Request:
    metrics: Sequence[RowMetric]
    systems: Mapping[str, Any]
    references: Any = None
    sources: Any = None
    ids: Any = None
    groups: Any = None
    # The column that the groups come from.
    group_name: str | None = None
    by: By = ()
    # Predictions that are scored beside the systems, and take no part in the tests.
    baselines: Mapping[str, Any] = field(default_factory=dict)
    origin: Origin | None = None


class Part(NamedTuple):
    sample: Sample
    systems: dict[str, Estimates]


@dataclass(frozen=True)
class Findings:
    request: Request
    scored: list[Scored]
    ids: Sequence[str | int]
    sources: list[str] | None
    overall: Part
    baselines: dict[str, Estimates]
    breakdowns: dict[str, dict[str, Part]]
    # What was said about the systems' inputs, which a report must repeat.
    warnings: Sequence[str]

    @cached_property
    def systems(self) -> list[str]:
        return list(self.overall.systems)

    @cached_property
    def with_baselines(self) -> list[tuple[str, Estimates]]:
        baselines = [(f"{name} (baseline)", found) for name, found in self.baselines.items()]
        return [*self.overall.systems.items(), *baselines]

    @cached_property
    def scales(self) -> dict[str, int]:
        """Every score key in order, with what tables multiply it by."""
        return {key: scored.metric.scale(own) for scored in self.scored for own, key in scored.keys.items()}

    @cached_property
    def directions(self) -> dict[str, int]:
        """As `RowMetric.direction` gives them."""
        return {
            key: scored.metric.direction(own) for scored in self.scored for own, key in scored.keys.items()
        }

    @cached_property
    def signatures(self) -> dict[str, str]:
        sample, origin, name = self.overall.sample, self.request.origin, self.request.group_name
        suffix = f"|task:{origin.signature}" if origin else ""
        if sample.groups is not None:
            suffix += f"|groups:{sample.draws}" + (f"({repr(name)[1:-1]})" if name else "")
        return {scored.metric.name: scored.metric.signature() + suffix for scored in self.scored}


def find(request: Request) -> Findings:
    """Every input is checked before the first is scored, since scoring may take hours."""
    _check_names(request.systems)
    metrics = request.metrics
    # Read once here, since a generator cannot be read again for the next metric or system.
    systems = {name: as_column(f"systems[{name!r}]", values) for name, values in request.systems.items()}
    references = None if request.references is None else as_column("references", request.references)
    sources = None if request.sources is None else check_texts("sources", request.sources)
    inputs = {"references": references, "sources": sources}
    columns = [check_systems(metric, systems, inputs) for metric in metrics]
    first = next(iter(columns[0].values()))
    size = row_count(first)
    ids: Sequence[str | int] = range(1, size + 1)
    if request.ids is not None:
        ids = check_ids("ids", one_value_each("ids", request.ids, size))
    sample = Sample(size, groups=None if request.groups is None else check_groups(request.groups, size))
    if sources is not None:
        one_value_each("sources", sources, size)
    has_texts = not isinstance(metrics[0], LabelMetric)
    breakdowns = split(request.by, size, first.get("references") if has_texts else None, sources)

    with collected_warnings(pass_on=True) as warnings:
        for doubt in pairing_doubts(columns[0]) if has_texts else ():
            warn(doubt)
        scored = score_systems(metrics, columns)
    if caution := caution_about(sample, metrics):
        warn(caution)
    baselines: dict[str, Estimates] = {}
    for name, predictions in request.baselines.items():
        own_columns = [check_systems(metric, {name: predictions}, inputs) for metric in metrics]
        baselines |= estimate(score_systems(metrics, own_columns), sample)

    def part(own: Sample) -> Part:
        return Part(own, estimate(scored, own))

    parts = {
        name: {label: part(sample.part(rows)) for label, rows in rows_by_label.items()}
        for name, rows_by_label in breakdowns.items()
    }
    return Findings(
        request, scored, ids, sources, part(sample), baselines, parts, list(dict.fromkeys(warnings))
    )


def caution_about(sample: Sample, metrics: Sequence[RowMetric]) -> str | None:
    if sample.groups is None or not any(metric.resamples for metric in metrics):
        return None
    if sample.draws >= FEW_GROUPS and sample.units < _FEW_UNEQUAL:
        return (
            f"The {sample.draws} groups are so unequal in size that they count as {sample.units:.1f}: "
            "intervals and p-values are rough."
        )
    return group_caution(sample.draws)


def _check_names(systems: object) -> None:
    if not isinstance(systems, Mapping) or not systems:
        raise InputError(
            f"systems is {shown(systems)}. Give each system's name and predictions, as in "
            'systems={"baseline": [...], "ours": [...]}.'
        )
    for name in systems:
        if not isinstance(name, str):
            raise InputError(f"A system's name must be a text, not {shown(name)}.")
