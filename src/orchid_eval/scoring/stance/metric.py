"""Accuracy and F1 over ORCHID's three fixed stances."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.columns import Columns, plain
from ..core.errors import InputError, shown, warn
from ..core.label_metric import UNREADABLE, LabelMetric, NoReadablePredictionError
from ..core.metric import Result
from ..core.row_metric import Rows, Scores, ratio, total
from .labels import (
    LABEL_MAP_EXAMPLE,
    STANCES,
    LabelReader,
    advice_on_unreadable,
    check_gold_labels,
    check_predicted_labels,
    label_key,
)

_ROWS_FOR_ORDER = 10_000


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

    label_map: Mapping[Any, Any] | None = None
    parse_text: bool = False

    @classmethod
    def display_name(cls, key: str) -> str:
        """A class's score, such as f1_pro, is shown as F1 pro."""
        score, _, stance = key.partition("_")
        return cls.display_names.get(key, f"{score.capitalize()} {stance}")

    @property
    def classes(self) -> tuple[str, ...]:
        return STANCES

    @cached_property
    def reader(self) -> LabelReader:
        return LabelReader(self.label_map)

    def statistics(self, columns: Columns) -> Rows:
        gold = self.reader.read(columns["references"])
        if (unknown := np.flatnonzero(gold == UNREADABLE)).size:
            row = int(unknown[0])
            raise InputError(
                f"references[{row}] is {shown(plain(columns['references'][row]))}, which is not pro, con or "
                f"mixed (0, 1, 2); {unknown.size} of {len(gold)} references are unknown. "
                + _about_unknown_reference(plain(columns["references"][row]))
            )
        predicted = self.reader.read(columns["predictions"], self.parse_text)
        return self.rows_of(gold, predicted)

    def review(self, rows: Rows, columns: Columns) -> None:
        _review_order(self.confusion(total(rows[:: len(rows) // _ROWS_FOR_ORDER + 1]))[:, :UNREADABLE])
        count = np.count_nonzero(self.confusion(rows)[..., UNREADABLE])
        if not count:
            return
        predictions = columns["predictions"]
        unread = np.flatnonzero(self.reader.read(predictions, self.parse_text) == UNREADABLE)
        values = list(dict.fromkeys(shown(plain(predictions[row]), 30) for row in unread[:1000]))
        advice = (
            f"such as {', '.join(values[:5])}. " if values else "held by other processes. "
        ) + advice_on_unreadable(self.parse_text)
        if count == len(rows):
            raise NoReadablePredictionError(f"None of the {count} predictions is a stance: values {advice}")
        warn(f"{count} of {len(rows)} predictions are unreadable and count as wrong: values {advice}")

    def scores(self, totals: NDArray[np.float64], count: Any) -> Scores:
        correct, gold, predicted = _class_counts(self.confusion(totals))
        f1 = ratio(2 * correct, gold + predicted)
        overall = {"accuracy": correct.sum(axis=-1) / count, "macro_f1": f1.mean(axis=-1)}
        return overall | _by_class("f1", f1)

    def detail_scores(self, totals: NDArray[np.float64], count: Any) -> Scores:
        correct, gold, predicted = _class_counts(self.confusion(totals))
        return _by_class("precision", ratio(correct, predicted)) | _by_class("recall", ratio(correct, gold))

    def detail_facts(self, totals: NDArray[np.float64]) -> Result:
        confusion = self.confusion(totals).astype(int)
        support = {key: int(value) for key, value in _by_class("support", confusion.sum(axis=-1)).items()}
        return support | {
            "confusion_matrix": confusion[:, :UNREADABLE].tolist(),
            "unreadable": int(confusion[:, UNREADABLE].sum()),
        }

    def settings(self) -> dict[str, Any]:
        mapped = sorted(f"{label}={STANCES[stance]}" for label, stance in self.reader.mapped.items())
        return {"label_map": ",".join(mapped) or None, "parse_text": self.parse_text}


def _about_unknown_reference(label: object) -> str:
    key = label_key(label)
    if key == -100:
        return "A Trainer marks rows to ignore with -100: leave those out of both sides."
    example = 'label_map={1: "pro", 2: "con", 3: "mixed"}' if isinstance(key, int) else LABEL_MAP_EXAMPLE
    return f"Say what your labels mean with label_map, as in {example}."


def _review_order(confusion: NDArray[np.float64]) -> None:
    """Warn if renaming the predicted classes clearly beats both the accuracy and the majority class."""
    counts, size = confusion.tolist(), confusion.sum()

    def correct(order: tuple[int, ...]) -> float:
        return float(sum(counts[gold][predicted] for predicted, gold in enumerate(order)))

    best = max(permutations(range(len(STANCES))), key=correct)
    # Four standard errors of a share, at least, so that a weak model's luck is not taken for it.
    margin = max(0.1 * size, 2 * size**0.5)
    if correct(best) > max(confusion.trace(), *map(sum, counts)) + margin:
        meant = ", ".join(STANCES[gold] for gold in best)
        warn(
            f"Accuracy would be {correct(best) / size:.0%} if the predicted pro, con, mixed meant {meant}. "
            "Ids and logits are read in the order pro, con, mixed; if yours have another, pass label_map."
        )


def _class_counts(confusion: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    correct = np.diagonal(confusion, axis1=-2, axis2=-1)
    return correct, confusion.sum(axis=-1), confusion.sum(axis=-2)[..., :UNREADABLE]


def _by_class(prefix: str, values: NDArray[Any]) -> Scores:
    return {f"{prefix}_{stance}": values[..., position] for position, stance in enumerate(STANCES)}
