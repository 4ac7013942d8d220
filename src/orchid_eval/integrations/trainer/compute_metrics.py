"""The metrics as a `compute_metrics` for transformers' Trainer and Seq2SeqTrainer."""

from collections.abc import Mapping
from typing import Any

from ...scoring.core.columns import as_list, check_texts
from ...scoring.core.errors import InputError, shown, warn
from ...scoring.core.label_metric import LabelMetric, NoReadablePredictionError
from ...scoring.core.row_metric import RowMetric
from ...scoring.selection import MetricNames, distinct_keys, options_by_metric, row_metric_class
from .outputs import Outputs, are_token_ids
from .row_order import GivenColumns, in_trainer_order, rows_with_class, rows_with_text
from .texts import continuations, texts_of, warn_if_lossy, warn_if_unrelated

Options = dict[str, dict[str, Any]]


def compute_metrics(
    names: MetricNames, tokenizer: Any = None, *, references: Any = None, **options: Any
) -> "_TrainerMetrics":
    """Make the function that `Trainer(compute_metrics=...)` calls to score each evaluation.

    The function can be pickled. Mistakes in the arguments are raised here, before training.

    Args:
        names: A metric's name, a list of names, or `{name: {options}}`.
        tokenizer: The model's tokenizer, to decode generated ids. A classifier needs none.
        references: The evaluation set's raw texts, to use instead of the decoded labels.
        **options: `sources` gives the raw texts to use instead of the decoded inputs. Any other option goes
            to each metric that has it.

    Returns:
        A function from Trainer's predictions and labels to a flat dict of floats.

    Example:
        >>> import numpy as np
        >>> logits, labels = np.array([[2.0, 0, 0], [0, 0, 1]]), np.array([0, 1])
        >>> compute_metrics("orchid_stance")((logits, labels))["accuracy"]
        0.5
    """
    if tokenizer is not None and not hasattr(tokenizer, "batch_decode"):
        raise InputError(
            f"tokenizer must be the model's tokenizer, not {shown(tokenizer)}. ROUGE's own tokenizer is set "
            'with the metric: compute_metrics({"chinese_rouge": {"tokenizer": "char"}}, tokenizer).'
        )
    sources = options.pop("sources", None)
    if "distributed" in options:
        raise InputError("Leave distributed out: Trainer has already gathered every process's predictions.")
    by_metric = options_by_metric(names, options)
    metrics = [_configure(name, own) for name, own in by_metric.items()]
    if sources is not None:
        sources = list(check_texts("sources", sources))
        if not any("sources" in metric.inputs for metric in metrics):
            raise InputError("None of these metrics reads sources. Leave them out, or add one that does.")
    if references is not None:
        references = list(as_list("references", references))
    for metric in metrics:
        if tokenizer is None and not isinstance(metric, LabelMetric):
            raise InputError(
                f"{metric.name} scores text, so it needs the model's tokenizer to decode with: "
                f"compute_metrics({metric.name!r}, tokenizer)."
            )
        if references is not None and "references" in metric.inputs:
            metric.inputs["references"]("references", references, 0)
        # This loads what the metric needs, such as a model: better to fail now than after an epoch.
        metric.signature()
    columns = {"references": references, "sources": sources}
    given = {name: column for name, column in columns.items() if column is not None}
    return _TrainerMetrics(by_metric, tokenizer, given)


class _TrainerMetrics:
    def __init__(self, options: Options, tokenizer: Any, given: GivenColumns) -> None:
        self._options = options
        self._tokenizer = tokenizer
        self._given = given
        self._outputs = Outputs()

    def __call__(self, evaluation: Any, compute_result: bool = True) -> dict[str, float]:
        """Under `batch_eval_metrics`, Trainer sets `compute_result` for the last batch alone."""
        # Taken out first, so that a failure leaves no rows behind for the next evaluation.
        outputs, self._outputs = self._outputs, Outputs()
        outputs.add(evaluation)
        if not compute_result:
            self._outputs = outputs
            return {}
        metrics = {name: _configure(name, own) for name, own in self._options.items()}
        inputs = self._inputs(outputs, list(metrics.values()))
        results = {name: _scores(metric, inputs) for name, metric in metrics.items()}
        keys = distinct_keys(results)
        return {keys[name][key]: value for name, scores in results.items() for key, value in scores.items()}

    def _inputs(self, outputs: Outputs, metrics: list[RowMetric]) -> dict[str, Any]:
        needed = {name for metric in metrics for name in metric.inputs}
        is_generated = self._tokenizer is not None and are_token_ids(outputs.predictions)
        inputs: dict[str, Any] = {"predictions": outputs.predictions}
        if is_generated:
            inputs["predictions"] = texts_of(self._tokenizer, continuations(self._tokenizer, outputs))
        elif outputs.predictions and not isinstance(outputs.predictions[0], str):
            _check_classification(outputs, metrics)
        for name, column in self._given.items():
            _check_count(name, column, outputs)
        labels, has_text_labels = outputs.labels, is_generated and are_token_ids(outputs.labels)
        if has_text_labels:
            labels = texts_of(self._tokenizer, labels)
        # Generated labels beside class ids may be numbered in any way.
        is_comparable = "references" in self._given and is_generated == has_text_labels
        inputs |= self._given_in_order(labels if is_comparable else [], metrics)
        if "references" in needed and "references" not in inputs:
            inputs["references"] = labels
            if has_text_labels:
                warn_if_lossy(self._tokenizer, outputs.labels)
        if "sources" in needed and "sources" not in inputs:
            inputs["sources"] = _decoded_sources(self._tokenizer, outputs)
        return inputs

    def _given_in_order(self, labels: list[Any], metrics: list[RowMetric]) -> GivenColumns:
        references = self._given.get("references", [])
        if not labels or len(labels) != len(references):
            return in_trainer_order(self._given, [])
        if classifier := next((metric for metric in metrics if isinstance(metric, LabelMetric)), None):
            classes = _class_ids(classifier, references)
            candidates = rows_with_class(_class_ids(classifier, labels), classes)
            return in_trainer_order(self._given, candidates, classes)
        given = in_trainer_order(self._given, rows_with_text(self._tokenizer, labels, references))
        warn_if_unrelated(labels, given["references"])
        return given


def _class_ids(metric: LabelMetric, labels: list[Any]) -> list[int]:
    """Return the labels' class ids, or nothing if they are not the metric's classes, as with dummies."""
    try:
        gold = metric.inputs["references"]("references", labels, 0)
        rows = metric.statistics({"predictions": gold, "references": gold})
    except InputError:
        return []
    return list(metric.class_ids(rows)[0].tolist())


def _decoded_sources(tokenizer: Any, outputs: Outputs) -> list[str]:
    if not outputs.has_inputs:
        raise InputError(
            "A metric needs the source texts. Give compute_metrics(..., sources=texts), or set "
            'include_for_metrics=["inputs"] in the training arguments.'
        )
    return texts_of(tokenizer, outputs.inputs)


def _configure(name: str, options: Mapping[str, Any]) -> RowMetric:
    if options.get("use_aggregator") is False:
        raise InputError("Trainer logs one number for each key, so use_aggregator must stay True.")
    # Intervals are not logged, so none are drawn.
    return row_metric_class(name).configure({**options, "resamples": 0})


def _check_classification(outputs: Outputs, metrics: list[RowMetric]) -> None:
    if text_metrics := [metric.name for metric in metrics if not isinstance(metric, LabelMetric)]:
        raise InputError(
            f"{text_metrics[0]} scores generated text, but the predictions are not rows of token ids. "
            "Use Seq2SeqTrainer with Seq2SeqTrainingArguments(predict_with_generate=True)."
        )
    if are_token_ids(outputs.predictions) and are_token_ids(outputs.labels) and len(outputs.labels[0]) > 1:
        raise InputError("The predictions are token ids. Give compute_metrics the model's tokenizer.")


def _check_count(name: str, given: list[Any], outputs: Outputs) -> None:
    if len(given) != len(outputs.predictions):
        raise InputError(
            f"compute_metrics was given {len(given)} {name}, but Trainer made {len(outputs.predictions)} "
            f"predictions. For another set, call compute_metrics again with that set's {name}."
        )


def _scores(metric: RowMetric, inputs: Mapping[str, Any]) -> dict[str, float]:
    columns = metric.check_examples(inputs)
    rows = metric.statistics(columns)
    try:
        metric.review(rows, columns)
    except NoReadablePredictionError as error:
        warn(f"{error} The scores are 0, and the run goes on.")
    result = metric.summarize(rows)
    return {key: float(value) for key, value in result.items() if isinstance(value, int | float)}
