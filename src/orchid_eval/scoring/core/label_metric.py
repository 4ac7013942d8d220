"""Metrics of labels. Every other `RowMetric` scores texts."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .row_metric import RowMetric, Rows, Scores

# The class id of a prediction that is no class. As an index, it is the confusion matrix's last column.
UNREADABLE = -1


class NoReadablePredictionError(InputError):
    """Usually a missing `label_map`; in a training loop, a model that has not learnt the labels yet."""


@dataclass(frozen=True, kw_only=True)
class LabelMetric(RowMetric):
    """A row is one-hot over (gold class, predicted class or unreadable): rows sum to a confusion matrix."""

    @property
    @abstractmethod
    def classes(self) -> tuple[str, ...]:
        """The names of the classes, in id order."""

    @property
    def reads_answers(self) -> bool:
        """Whether predictions are free text, which users should see beside the class that was read."""
        return False

    def rows_of(self, gold: NDArray[Any], predicted: NDArray[Any]) -> Rows:
        width = len(self.classes) + 1
        cells = gold * width + predicted
        cells[predicted == UNREADABLE] += width
        return np.asarray(np.eye(len(self.classes) * width, dtype=np.uint8).take(cells, axis=0))

    def class_ids(self, rows: Rows) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each row's gold and predicted class; the latter may be UNREADABLE."""
        gold, predicted = np.divmod(rows.argmax(axis=1), len(self.classes) + 1)
        return gold, np.where(predicted < len(self.classes), predicted, UNREADABLE)

    def confusion(self, totals: NDArray[Any]) -> NDArray[Any]:
        """Counts by (..., gold class, predicted class or unreadable)."""
        return totals.reshape(*totals.shape[:-1], len(self.classes), len(self.classes) + 1)

    def example_scores(self, rows: Rows) -> Scores:
        """Accuracy alone: one example has no F1, and a mean of per-example F1s would be wrong."""
        return {"accuracy": np.trace(self.confusion(rows), axis1=1, axis2=2).astype(np.float64)}
