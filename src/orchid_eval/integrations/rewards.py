"""A metric's score of each completion, as a reward function for TRL's trainers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..scoring.core.columns import Columns, as_list
from ..scoring.core.errors import InputError, option_error, shown, unknown_name
from ..scoring.core.label_metric import LabelMetric
from ..scoring.core.limits import TEXT_LENGTH
from ..scoring.core.row_metric import RowMetric
from ..scoring.rouge.metric import Rouge
from ..scoring.selection import row_metric_class
from ..scoring.text.cleaning import remove_reasoning

_REASONING_OPENS = "<think>"
# Too few to be taken for a placeholder, when they are one prompt's.
_REVIEWED_ROWS = 2


def reward(
    name: str, *, key: str | None = None, reference_column: str = "reference", **options: Any
) -> "_Reward":
    """A picklable, named function for TRL's `reward_funcs`, which gives one float for each completion.

    Reasoning and markup are removed first. A completion that is empty, unreadable, overlong or cut off inside
    its reasoning gets 0. Mistakes in the arguments are raised here, before training.

    Args:
        name: Any metric of predictions.
        key: The score to give. By default "rougeL" for ROUGE, "accuracy" for stance, else the main score.
        reference_column: The dataset's column of references. A metric that reads sources takes them from
            the column "source", unless this names another.
        **options: The metric's options.

    Example:
        >>> rouge = reward("french_rouge")
        >>> rouge(completions=["<think>Hum.</think>il pleut", ""], reference=["il neige", "il neige"])
        [0.5, 0.0]
        >>> rouge.__name__
        'french_rouge_rougeL'
    """
    return _Reward(name, key, reference_column, options)


class _Reward:
    def __init__(self, name: str, key: str | None, column: str, options: Mapping[str, Any]) -> None:
        self._arguments = name, key, column, options
        self._metric, self._key = _for_one_score(_configure(name, options), key)
        (self._input,) = self._metric.inputs.keys() - {"predictions"}
        self._column = "source" if (self._input, column) == ("sources", "reference") else column
        self._is_reviewed = self._input != "references" or isinstance(self._metric, LabelMetric)
        self.__name__ = f"{name}_{self._key}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _Reward, self._arguments

    def __call__(self, completions: Sequence[Any], **dataset_columns: Any) -> list[float]:
        if self._column not in dataset_columns:
            raise InputError(
                f"{self.__name__} reads the {self._input} from the dataset's column {self._column!r}, and "
                f"was given only: {', '.join(dataset_columns) or 'completions'}. Name yours with "
                "reference_column, and keep remove_unused_columns=False.",
                option="reference_column",
            )
        texts = _texts(as_list("completions", completions), dataset_columns.get("prompts") or ())
        if not texts:
            return []
        if isinstance(self._metric, LabelMetric):
            texts = list(map(remove_reasoning, texts))
        columns = self._metric.check_examples(
            {"predictions": texts, self._input: dataset_columns[self._column]}
        )
        scores = self._metric.example_scores(self._metric.statistics(columns))[self._key].tolist()
        if not self._is_reviewed:
            self._review_references(columns)
        return [
            score if text.strip() else 0.0 for score, text in zip(scores, columns["predictions"], strict=True)
        ]

    def _review_references(self, columns: Columns) -> None:
        """Once, for mistakes such as the wrong language. What a model in training writes is no mistake."""
        self._is_reviewed = True
        references = columns["references"][:_REVIEWED_ROWS]
        predictions = [(row if isinstance(row, str) else row[0]) or "." for row in references]
        self._metric.rows({"predictions": predictions, "references": references})


def _configure(name: str, options: Mapping[str, Any]) -> RowMetric:
    kind = row_metric_class(name)
    metric = kind.configure({kind.free_text_option: True, **kind.quiet_options, **options})
    if metric.corpus_inputs():
        raise InputError(
            f"With {shown(dict(options))}, each score depends on all the {metric.corpus_inputs()[0]}, so a "
            "reward would change with its batch. Leave that option out."
        )
    return metric


def _for_one_score(metric: RowMetric, key: str | None) -> tuple[RowMetric, str]:
    """The metric set to compute little besides that score, and the score's key."""
    if isinstance(metric, LabelMetric):
        if key not in (None, "accuracy"):
            raise InputError(f'One completion has no {shown(key)}: it is right or wrong. Use key="accuracy".')
        metric.signature()
        return metric, "accuracy"
    if isinstance(metric, Rouge):
        key = key or ("rougeL" if "rougeL" in metric.types else metric.types[0])
        if str(key).startswith("rouge"):
            metric = replace(metric, rouge_types=[key.removesuffix("_precision").removesuffix("_recall")])
    # This loads what the metric needs, such as a model, and shows which scores it gives.
    rows = metric.statistics({name: ["a"] for name in metric.inputs})
    plain, detailed = (replace(metric, details=details) for details in (False, True))
    key = key or metric.main_key or next(iter(plain.example_scores(rows)))
    if key not in detailed.example_scores(rows):
        raise unknown_name(f"{metric.name} key", key, detailed.example_scores(rows))
    if metric.direction(key) < 0:
        raise option_error("key", f"cannot be {key}: a reward is maximised, but a lower {key} is better.")
    return (plain if key in plain.example_scores(rows) else detailed), key


def _texts(completions: list[Any], prompts: Sequence[Any]) -> list[str]:
    texts = [each if isinstance(each, str) else _last_answer(each) for each in completions]
    for row, prompt in enumerate(prompts[: len(texts)]):
        # Otherwise reasoning that was cut off would hold no tag, and pass for the answer.
        if isinstance(prompt, str) and prompt.rstrip().endswith(_REASONING_OPENS):
            texts[row] = _REASONING_OPENS + texts[row]
    # A model that loops must not stop its training.
    longest = TEXT_LENGTH.value
    return [text if len(text) <= longest else "" for text in texts]


def _last_answer(messages: Any) -> str:
    """The text of the assistant's last message, whose content is a text, a list of parts or nothing."""
    messages = [messages] if isinstance(messages, Mapping) else messages or []
    if not (isinstance(messages, Sequence) and all(isinstance(each, Mapping) for each in messages)):
        raise InputError(f"A completion is a text or a list of chat messages, not {shown(messages)}.")
    own = [each.get("content") for each in messages if each.get("role", "assistant") == "assistant"]
    content = own[-1] if own else None
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content or () if part.get("type") == "text")
