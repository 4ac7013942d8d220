"""Accuracy and F1 over a fixed set of classes: ORCHID's three stances, unless `labels` names others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..answers.pattern import matched_answers
from ..core.columns import Column, Columns, is_blank, plain
from ..core.errors import InputError, RowError, option_error, option_text, shown, warn
from ..core.label_metric import UNREADABLE, LabelMetric, NoReadablePredictionError
from ..core.metric import Result
from ..core.row_metric import Rows, Scores, ratio, total
from .columns import check_gold_labels, check_predicted_labels
from .labels import STANCES, LabelReader, advice_on_unreadable, canonical_label

_SAMPLE_ROWS = 10_000
# The check of the classes' order tries every order.
_CLASSES_FOR_ORDER = 6


@dataclass(frozen=True, kw_only=True)
class Stance(LabelMetric):
    name = "orchid_stance_f1"
    summary = "Accuracy and F1 over the stances pro, con and mixed"
    citation = "Zhao, Wang and Peng, ORCHID, EMNLP 2023, arXiv:2410.13667"
    inputs = {"predictions": check_predicted_labels, "references": check_gold_labels}
    demo_inputs = {
        "predictions": ["pro", "con", "mixed", "pro", "con", "mixed", "mixed", "mixed", "pro", "con"],
        "references": ["pro", "con", "mixed", "con", "con", "mixed", "pro", "mixed", "pro", "mixed"],
    }
    display_names = {"accuracy": "Acc.", "macro_f1": "Macro F1"}
    main_key = "macro_f1"
    free_text_option = "parse_text"

    label_map: Mapping[Any, Any] | None = None
    parse_text: bool = False
    labels: Sequence[Any] | None = None
    macro_over: Sequence[Any] | None = None

    def __post_init__(self) -> None:
        # Making these checks the options against each other.
        _ = self.reader, self.macro_classes

    @classmethod
    def display_name(cls, key: str) -> str:
        """A class's score, such as f1_pro, is shown as F1 pro."""
        score, _, stance = key.partition("_")
        return cls.display_names.get(key, f"{score.capitalize()} {stance}")

    @property
    def classes(self) -> tuple[str, ...]:
        return self.reader.classes

    @property
    def reads_answers(self) -> bool:
        return self.parse_text or self.answer_pattern is not None

    @cached_property
    def reader(self) -> LabelReader:
        return LabelReader(self.label_map, STANCES if self.labels is None else self.labels)

    @cached_property
    def macro_classes(self) -> list[int]:
        """The ids of the classes that macro_f1 averages."""
        if self.macro_over is None:
            return list(range(len(self.classes)))
        class_ids = {self.reader.class_id(label, "macro_over") for label in self.macro_over}
        if not 0 < len(class_ids) == len(self.macro_over):
            raise option_error("macro_over", f"is {shown(self.macro_over)}. Name classes, each once.")
        return sorted(class_ids)

    def statistics(self, columns: Columns) -> Rows:
        gold = self.reader.read(columns["references"], self.parse_text, "references")
        if (unknown := np.flatnonzero(gold == UNREADABLE)).size:
            raise self._unknown_references(columns["references"], unknown)
        return self.rows_of(gold, self._predicted_classes(columns["predictions"]))

    def review(self, rows: Rows, columns: Columns) -> None:
        sample = self.confusion(total(rows[:: len(rows) // _SAMPLE_ROWS + 1]))
        self._review_order(sample[:, :UNREADABLE])
        if not sample.sum(axis=1).all():
            self._review_absent_classes(self.confusion(total(rows)).sum(axis=1))
        if count := int(np.count_nonzero(self.confusion(rows)[..., UNREADABLE])):
            self._review_unreadable(count, len(rows), columns["predictions"])

    def scores(self, totals: NDArray[np.float64], count: Any) -> Scores:
        correct, gold, predicted = self._class_counts(totals)
        f1 = ratio(2 * correct, gold + predicted)
        accuracy, macro_f1 = correct.sum(axis=-1) / count, f1[..., self.macro_classes].mean(axis=-1)
        return {"accuracy": accuracy, "macro_f1": macro_f1} | self._by_class("f1", f1)

    def detail_scores(self, totals: NDArray[np.float64], count: Any) -> Scores:
        correct, gold, predicted = self._class_counts(totals)
        precision, recall = ratio(correct, predicted), ratio(correct, gold)
        return self._by_class("precision", precision) | self._by_class("recall", recall)

    def detail_facts(self, totals: NDArray[np.float64]) -> Result:
        confusion = self.confusion(totals).astype(int)
        support = self._by_class("support", confusion.sum(axis=-1))
        return {key: int(value) for key, value in support.items()} | {
            "confusion_matrix": confusion[:, :UNREADABLE].tolist(),
            "unreadable": int(confusion[:, UNREADABLE].sum()),
        }

    def settings(self) -> dict[str, Any]:
        settings = {} if self.labels is None else {"labels": ",".join(self.classes)}
        if self.macro_over is not None:
            settings["macro_over"] = ",".join(self.classes[class_id] for class_id in self.macro_classes)
        mapped = sorted(f"{label}={self.classes[class_id]}" for label, class_id in self.reader.mapped.items())
        return {**settings, "label_map": ",".join(mapped) or None, "parse_text": self.parse_text}

    def _predicted_classes(self, predictions: Column) -> NDArray[np.int16]:
        if (pattern := self.answer_pattern) is not None and isinstance(predictions, list):
            predictions = matched_answers(pattern, predictions, without_reasoning=self.parse_text)
        return self.reader.read(predictions, self.parse_text)

    def _class_counts(self, totals: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
        """Count each class's right predictions, its gold labels and all its predictions."""
        confusion = self.confusion(totals)
        correct = np.diagonal(confusion, axis1=-2, axis2=-1)
        return correct, confusion.sum(axis=-1), confusion.sum(axis=-2)[..., :UNREADABLE]

    def _by_class(self, prefix: str, values: NDArray[Any]) -> Scores:
        return {f"{prefix}_{name}": values[..., class_id] for class_id, name in enumerate(self.classes)}

    def _unknown_references(self, references: Column, unknown: NDArray[np.intp]) -> InputError:
        row = int(unknown[0])
        label = plain(references[row])
        is_number = isinstance(canonical_label(label), int)
        label_map = {at + 1 if is_number else f"LABEL_{at}": name for at, name in enumerate(self.classes[:3])}
        seen = sorted({str(plain(reference)) for reference in references})
        # A few unknown references are more likely slips than classes.
        are_classes = unknown.size > len(references) / 2 and 1 < len(seen) <= 10 and not is_number
        example = seen if are_classes else ["FAVOR", "AGAINST", "NONE"]
        advice = (
            f"Name other classes, as in {option_text('labels', example)}, "
            f"or say what your labels mean, as in {option_text('label_map', label_map)}."
        )
        if canonical_label(label) == -100:
            advice = "A Trainer marks rows to ignore with -100: leave those out of both sides."
        classes = f"{', '.join(self.classes[:-1])} or {self.classes[-1]}"
        count = f"{unknown.size} of {len(references)} references are unknown"
        return RowError.at("references", row, f"is {shown(label)}, which is not {classes}; {count}. {advice}")

    def _review_unreadable(self, count: int, size: int, predictions: Column) -> None:
        unread = np.flatnonzero(self._predicted_classes(predictions) == UNREADABLE)
        values = list(dict.fromkeys(shown(plain(predictions[row]), 30) for row in unread[:1000]))
        examples = f"such as {', '.join(values[:5])}" if values else "held by other processes"
        fix = advice_on_unreadable(self.parse_text, self.classes)
        if self.answer_pattern is not None:
            fix = f"The first group of {option_text('answer_pattern')} must hold a label."
        if values and all(is_blank(plain(predictions[row])) for row in unread):
            fix = "They are empty or NaN, so check what made them."
        advice = f"values {examples}. {fix}"
        # A harness may score one answer a call, and a model may refuse that one.
        if count == size and not self.reads_answers:
            raise NoReadablePredictionError(
                f"None of the {count} predictions is a stance: {advice}", column="predictions"
            )
        warn(f"{count} of {size} predictions are unreadable and count as wrong: {advice}")

    def _review_absent_classes(self, support: NDArray[np.float64]) -> None:
        absent = [self.classes[class_id] for class_id in self.macro_classes if not support[class_id]]
        present = [name for name, count in zip(self.classes, support, strict=True) if count]
        # With fewer examples than classes, some class is bound to be absent.
        if absent and self.use_aggregator and len(present) > 1 and support.sum() >= len(self.classes):
            warn(
                f"No reference is {' or '.join(absent)}, so macro F1 counts an F1 of 0 and cannot pass "
                f"{1 - len(absent) / len(self.macro_classes):.0%}. If your data has fewer classes, "
                f"give {option_text('labels', present)} or {option_text('macro_over', present)}."
            )

    def _review_order(self, confusion: NDArray[np.float64]) -> None:
        """Warn if renaming the predicted classes clearly beats both the accuracy and the majority class."""
        if len(self.classes) > _CLASSES_FOR_ORDER:
            return
        counts, size = confusion.tolist(), confusion.sum()

        def correct(order: tuple[int, ...]) -> float:
            return float(sum(counts[gold][predicted] for predicted, gold in enumerate(order)))

        best = max(permutations(range(len(self.classes))), key=correct)
        # Four standard errors of a share, at least, so that a weak model's luck is not taken for it.
        margin = max(0.1 * size, 2 * size**0.5)
        if correct(best) > max(confusion.trace(), *map(sum, counts)) + margin:
            usual, meant = ", ".join(self.classes), ", ".join(self.classes[gold] for gold in best)
            warn(
                f"Accuracy would be {correct(best) / size:.0%} if the predicted {usual} meant {meant}. "
                f"Ids and logits are read in the order {usual}; "
                f"if yours have another, pass {option_text('label_map')}."
            )
