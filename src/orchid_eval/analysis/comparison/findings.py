"""Everything that a comparison found, before it is laid out as JSON, tables or a report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from ...scoring.core.columns import as_column, check_ids, check_texts, review_indexes, row_count
from ...scoring.core.errors import InputError, collected_warnings, shown, warn
from ...scoring.core.label_metric import LabelMetric
from ...scoring.core.options import check_option
from ...scoring.core.row_metric import RowMetric
from ...scoring.stats.paired import adjusted, baseline_label, pairs_of, reference_of
from .breakdowns import By, check_groups, one_value_each, split
from .estimates import Sample, estimate, tests_of
from .figures import Figures, headings_of
from .pairing import pairing_doubts
from .scored import Scored, baseline_rows, check_systems, own_keys, system_rows


class Origin(NamedTuple):
    """The benchmark task that the references come from."""

    task: str
    split: str
    recipe: str
    signature: str
    notes: Sequence[str]
    # How many of the split's first examples were taken. None if all were.
    limit: int | None = None
    # How a table heads the task, if not by its name, and what a table must say of it.
    title: str | None = None
    caveat: str | None = None


@dataclass(frozen=True, kw_only=True)
class ComparisonInputs:
    metrics: Sequence[RowMetric]
    systems: Mapping[str, Any]
    references: Any = None
    sources: Any = None
    ids: Any = None
    groups: Any = None
    # The column that the groups come from.
    group_name: str | None = None
    by: By = ()
    # Predictions that are scored beside the systems, and tested only if `against` asks for it.
    baselines: Mapping[str, Any] = field(default_factory=dict)
    origin: Origin | None = None
    # A system, a baseline or "all". None stands for the first system.
    against: str | None = None
    power: bool = False
    # Each example's input, as a report shows it.
    shown_inputs: Sequence[str] | None = None
    # By system and row: why an answer is cut, empty, refused or failed, and what the model wrote.
    faults: Mapping[str, Mapping[int, tuple[str, str]]] = field(default_factory=dict)


@dataclass(kw_only=True, eq=False)
class Part(Figures):
    """The figures on one part of a breakdown."""

    sample: Sample


@dataclass(kw_only=True, eq=False)
class Findings(Part):
    """The figures on all the examples, and what they were made from."""

    # Its columns have been read, so none is a generator.
    inputs: ComparisonInputs
    scored: list[Scored]
    ids: Sequence[str | int]
    breakdowns: dict[str, dict[str, Part]]
    # What was said about the systems' inputs, which a report must repeat.
    warnings: Sequence[str]
    # Why the intervals are rough or missing, if they are.
    cautions: list[str]

    @property
    def signatures(self) -> dict[str, str]:
        origin, name = self.inputs.origin, self.inputs.group_name
        suffix = f"|task:{origin.signature}" if origin else ""
        if self.sample.groups is not None:
            suffix += f"|groups:{self.sample.draws}" + (f"({repr(name)[1:-1]})" if name else "")
        return {scored.metric.name: scored.metric.signature() + suffix for scored in self.scored}

    def narrowed(self, keys: Iterable[str], intervals: bool = True) -> Self:
        whole = super().narrowed(keys, intervals)
        whole.breakdowns = {
            name: {label: part.narrowed(whole.headings, intervals) for label, part in parts.items()}
            for name, parts in self.breakdowns.items()
        }
        return whole


def find(inputs: ComparisonInputs) -> Findings:
    """Make the comparison. Every input is checked before the first is scored, since that may take hours."""
    baselines = {baseline_label(name): predictions for name, predictions in inputs.baselines.items()}
    _check_names(inputs.systems, list(baselines))
    check_option("against", inputs.against, str | None)
    check_option("power", inputs.power, bool)
    reference = reference_of(list(inputs.systems), inputs.against, list(baselines))
    pairs = pairs_of(list(inputs.systems), inputs.against, list(baselines))
    metrics = inputs.metrics
    # Read once here, since a generator cannot be read again for the next metric or system.
    systems = {name: as_column(f"systems[{name!r}]", values) for name, values in inputs.systems.items()}
    references = None if inputs.references is None else as_column("references", inputs.references)
    sources = None if inputs.sources is None else check_texts("sources", inputs.sources)
    shared = {"references": references, "sources": sources}
    columns = [check_systems(metric, systems, shared) for metric in metrics]
    first = next(iter(columns[0].values()))
    size = row_count(first)
    ids: Sequence[str | int] = range(1, size + 1)
    if inputs.ids is not None:
        ids = check_ids("ids", one_value_each("ids", inputs.ids, size))
    sample = Sample(size, groups=None if inputs.groups is None else check_groups(inputs.groups, size))
    if sources is not None:
        one_value_each("sources", sources, size)
    has_texts = not isinstance(metrics[0], LabelMetric)
    breakdowns = split(inputs.by, size, first.get("references") if has_texts else None, sources)

    with collected_warnings(pass_on=True) as warnings:
        others = {"references": inputs.references, "sources": inputs.sources, "groups": inputs.groups}
        review_indexes({f"systems[{name!r}]": values for name, values in inputs.systems.items()} | others)
        for doubt in pairing_doubts(columns[0]) if has_texts else ():
            warn(doubt)
        rows = list(map(system_rows, metrics, columns))
    cautions = [sample.caution] if sample.caution and any(metric.resamples for metric in metrics) else []
    if cautions and sample.groups is not None:
        warn(cautions[0])
    if (inputs.power or inputs.against) and not pairs:
        warn("There is one system and nothing to test it against. Add a system, or name a baseline.")
    headings = headings_of({one.name: own_keys(one, own) for one, own in zip(metrics, rows, strict=True)})
    scored = [
        Scored(metric, own_rows | baseline_rows(metric, baselines, shared), headings, own_columns)
        for metric, own_rows, own_columns in zip(metrics, rows, columns, strict=True)
    ]

    def figures_on(part: Sample) -> Part:
        found = {name: estimate(scored, part, name) for name in systems}
        figures = Part(sample=part, headings=headings, systems=found, reference=reference, pairs=pairs)
        figures.tests = adjusted(tests_of(scored, part, pairs), inputs.power)
        # A breakdown shows a baseline only if its stars refer to that baseline.
        shown_baselines = [label for label in baselines if part is sample or label == reference]
        figures.baselines = {label: estimate(scored, part, label) for label in shown_baselines}
        return figures

    return Findings(
        **vars(figures_on(sample)),
        inputs=replace(inputs, systems=systems, references=references, sources=sources),
        scored=scored,
        ids=ids,
        breakdowns={
            name: {label: figures_on(sample.part(rows)) for label, rows in parts.items()}
            for name, parts in breakdowns.items()
        },
        warnings=list(dict.fromkeys(warnings)),
        cautions=cautions,
    )


def _check_names(systems: object, baselines: Sequence[str]) -> None:
    if not isinstance(systems, Mapping) or not systems:
        raise InputError(
            f"systems is {shown(systems)}. Give each system's name and predictions, as in "
            'systems={"baseline": [...], "ours": [...]}.'
        )
    for name in systems:
        if not isinstance(name, str):
            raise InputError(f"A system's name must be a text, not {shown(name)}.")
        if name in baselines:
            raise InputError(f"{shown(name)} is the name of the task's baseline. Rename the system.")
