"""One system scored by one metric, with what every such page gives: the code, the signature and downloads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Self, TypeVar

from markupsafe import Markup

from ..files.formats.row_writers import delimited_text, json_text
from ..files.messages import counted, listed
from ..reports.charts import Estimate
from ..reports.page import folded, joined, note
from ..scoring.core.errors import InputError
from ..scoring.core.row_metric import RowMetric
from ..scoring.stats.bootstrap import FEW_GROUPS
from .examples import CLEAN, read_form
from .form import Form, PageResult, switched_on
from .snippets import metric_code
from .views import tiles

_EXAMPLES_SHOWN = 5
_Metric = TypeVar("_Metric", bound=RowMetric)


class ScoredSystem(Generic[_Metric]):
    def __init__(self, metric: type[_Metric], form: Form, options: Mapping[str, Any]) -> None:
        examples = read_form(form, metric)
        options = {**options, **switched_on(form, [CLEAN])}
        if len(examples.systems) > 1:
            raise InputError(
                f"This page scores one system, and these are several: {listed(list(examples.systems))}. "
                "Name one prediction column."
            )
        (predictions,) = examples.systems.values()
        given = {"predictions": predictions, "references": examples.references, "sources": examples.sources}
        self.examples, self.options = examples, options
        self.inputs: dict[str, Any] = {name: given[name] for name in metric.inputs}
        self.metric = metric.configure({**options, **metric.quiet_options, "details": True})
        self.columns = self.metric.check_examples(self.inputs)
        self.rows = self.metric.rows(self.columns)
        self.result = self.metric.summarize(self.rows)
        # An example without an id goes by its row in the visitor's own file.
        (self.table,) = examples.tables.values()
        self.ids: Sequence[Any] = examples.ids or self.table.lines
        self.by_example = self.metric.example_scores(self.rows)

    def draw_examples(
        self, key: str, label: str, draw: Callable[[Self, int], Markup], flagged: Sequence[int] = ()
    ) -> Markup:
        """Fold the first examples, and the `flagged` ones, each under its id and its score by `key`."""
        count, noun = len(self.rows), "Example" if self.examples.ids else self.table.unit.title()
        rows = sorted({*range(min(count, _EXAMPLES_SHOWN)), *flagged})
        boxes = []
        for row in rows:
            heading = f"{noun} {self.ids[row]} · {label} {100 * self.by_example[key][row]:.2f}"
            boxes.append(folded(heading, draw(self, row), is_open=not row))
        rest = f"These are {len(rows)} of {count:,} examples. The CSV file has the scores of all."
        return joined([*boxes, note(rest) if count > len(rows) else ""])

    def pair(self, row: int) -> tuple[str, str, str]:
        """Return the prediction, the reference that suits it best, and what to call that reference."""
        prediction, references = self.columns["predictions"][row], self.columns["references"][row]
        if isinstance(references, str):
            return prediction, references, "Reference"
        closest = self.metric.closest_reference(prediction, references)
        return prediction, closest, f"Closest of {counted(len(references), 'reference')}"

    def answer(
        self,
        headline: Mapping[str, str],
        meaning: str,
        views: Sequence[Markup],
        **more_columns: Sequence[Any],
    ) -> PageResult:
        """Return the page's answer. `headline` labels the main scores. `more_columns` join the CSV file."""
        code, inputs_file = metric_code(self.metric.name, self.inputs, self.options)
        texts = {name.removesuffix("s"): values for name, values in self.inputs.items() if name != "sources"}
        table = {"id": self.ids, **{key: values.tolist() for key, values in self.by_example.items()}, **texts}
        table |= more_columns
        count = len(self.rows)
        caption = f"{meaning} Scored on {counted(count, 'example')}" + (
            f"; small figures are {'rough ' * (count < FEW_GROUPS)}95 % intervals." if count > 1 else "."
        )
        return PageResult(
            headline=tiles({key: self._estimate(key, label) for key, label in headline.items()}, caption),
            views=views,
            signatures=[self.result["signature"]],
            code=code,
            downloads={
                "result.json": json_text(self.result),
                "per-example.csv": delimited_text(list(table), zip(*table.values(), strict=True)),
                **inputs_file,
            },
        )

    def _estimate(self, key: str, label: str) -> Estimate:
        scale, interval = self.metric.scale(key), self.result["intervals"].get(key, ())
        return Estimate(label, scale * self.result[key], [scale * end for end in interval])
