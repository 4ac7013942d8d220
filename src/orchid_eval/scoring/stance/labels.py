"""Read stance labels: ids, names in English or Chinese, logits, and a model's free-text answers."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.columns import Column, as_column, plain
from ..core.errors import InputError, shown, warn
from ..core.label_metric import UNREADABLE

STANCES = ("pro", "con", "mixed")
LABEL_MAP_EXAMPLE = 'label_map={"LABEL_0": "pro", "LABEL_1": "con", "LABEL_2": "mixed"}'
_NAMES = {"pro": 0, "con": 1, "mixed": 2, "正方": 0, "反方": 1, "混合": 2}
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")
_NEGATION = (
    r"(?:不是|并非|非|不属于|不支持|不同意|反对|反驳|(?<![a-z])not|n['’]t)[\s\"'“‘「]*(?:an?\s+|the\s+)?"
)


def check_predicted_labels(name: str, values: Any, first_row: int = 0) -> Column:
    """One label a row; a row of three logits becomes its argmax."""
    return _check_labels(name, values, first_row, one_hot=False)


def check_gold_labels(name: str, values: Any, first_row: int = 0) -> Column:
    """One label a row. Three numbers must be one-hot: logits here mean that the arguments are swapped."""
    return _check_labels(name, values, first_row, one_hot=True)


def _check_labels(name: str, values: Any, first_row: int, one_hot: bool) -> Column:
    _review_class_names(name, values)
    column = as_column(name, _in_stance_order(values))
    if isinstance(column, np.ndarray):
        if column.ndim == 1:
            return column.copy()
        if column.shape[1:] == (len(STANCES),) and not one_hot and np.isfinite(column).all():
            return np.asarray(column.argmax(axis=1))
    elif set(map(type, column)) <= {str, int}:
        return column
    return [
        _one_label(plain(value), f"{name}[{row}]", one_hot) for row, value in enumerate(column, first_row)
    ]


def _stances_named(names: Any) -> list[int] | None:
    """The stance of each name, if they are the three stances."""
    stances = [_NAMES.get(str(label_key(name)), UNREADABLE) for name in names]
    return stances if sorted(stances) == list(range(len(STANCES))) else None


def _in_stance_order(values: Any) -> Any:
    """A DataFrame of logits may name its columns."""
    stances = _stances_named(values.columns) if hasattr(values, "iloc") and values.ndim == 2 else None
    return values.iloc[:, np.argsort(stances)] if stances else values


def _review_class_names(name: str, values: Any) -> None:
    """Its ids are not turned into names, since the other side may hold bare ids in the same order."""
    stances = _stances_named(getattr(getattr(values, "features", None), "names", ()))
    if stances and stances != sorted(stances):
        label_map = {number: STANCES[stance] for number, stance in enumerate(stances)}
        warn(
            f"The ClassLabel of {name} has another order than pro, con, mixed. "
            f"Its ids are misread unless you pass label_map={label_map}."
        )


def _one_label(value: Any, place: str, one_hot: bool) -> Any:
    if isinstance(value, list | tuple):
        entries = [plain(entry) for entry in value]
        if len(entries) == 1:
            return _one_label(entries[0], place, one_hot)
        are_scores = len(entries) == len(STANCES) and all(isinstance(e, int | float) for e in entries)
        if are_scores and (not one_hot or sorted(entries) == [0, 0, 1]):
            return (
                int(np.argmax(entries)) if np.isfinite(max(entries)) and not np.isnan(entries).any() else None
            )
    elif value is None or isinstance(value, str | int | float) or type(value).__name__ == "NAType":
        return value
    other_form = "" if one_hot else ", or three logits in the order pro, con, mixed"
    raise InputError(f"{place} is {shown(value)}. Give one label for each example{other_form}.")


def label_key(label: object) -> object:
    """One form for all spellings of a label, such as " Pro " and "pro", or "1", 1.0 and 1."""
    if isinstance(label, bool):
        # True equals 1, but says nothing about which stance is meant.
        return str(label).casefold()
    if isinstance(label, str):
        text = unicodedata.normalize("NFKC", label).replace("\ufeff", "").strip().casefold()
        return int(text.partition(".")[0]) if _WHOLE_NUMBER.fullmatch(text) else text
    return int(label) if isinstance(label, float) and label.is_integer() else label


class LabelReader:
    """Maps labels to stance ids, or to UNREADABLE."""

    def __init__(self, label_map: Mapping[Any, Any] | None = None) -> None:
        standard: dict[object, int] = {**_NAMES, 0: 0, 1: 1, 2: 2}  # type: ignore[dict-item]
        self.mapped: dict[object, int] = {}
        for label, target in (label_map or {}).items():
            stance = standard.get(label_key(plain(target))) if np.isscalar(target) else None
            if stance is None:
                raise InputError(
                    f"label_map sends {shown(label)} to {shown(target)}, which is no stance. "
                    'Map each of your labels to "pro", "con" or "mixed".'
                )
            if self.mapped.setdefault(label_key(plain(label)), stance) != stance:
                raise InputError(f"label_map sends spellings of {shown(label)} to two stances. Keep one.")
        # Under {1: "pro", -1: "con"}, an unmapped 0 is surely not a second number for pro.
        renumbered = {stance for label, stance in self.mapped.items() if isinstance(label, int)}
        self._stances = {
            key: stance for key, stance in standard.items() if key not in renumbered
        } | self.mapped

    def read(self, column: Column, parse_text: bool = False) -> NDArray[np.intp]:
        if isinstance(column, np.ndarray):
            stances = np.full(len(column), UNREADABLE, dtype=np.intp)
            for key, stance in self._stances.items():
                if isinstance(key, int | float):
                    np.putmask(stances, column == key, stance)
            return stances
        if bool in set(map(type, column)):
            column = [label_key(label) for label in column]
        by_label = {label: self._read_one(label, parse_text) for label in set(column)}
        return np.fromiter(map(by_label.__getitem__, column), dtype=np.intp, count=len(column))

    def _read_one(self, label: object, parse_text: bool) -> int:
        key = label_key(label)
        if key in self._stances:
            return self._stances[key]
        return self._find_in(key) if parse_text and isinstance(key, str) else UNREADABLE

    def _find_in(self, answer: str) -> int:
        """The one stance that an answer names. A negated name ("不是正方") settles nothing."""
        names = sorted((key for key in self._stances if isinstance(key, str) and key), key=len, reverse=True)
        mentions = re.findall(f"({_NEGATION})??({'|'.join(map(_whole_word, names))})", answer)
        named = {UNREADABLE if negation else self._stances[name] for negation, name in mentions}
        return named.pop() if len(named) == 1 else UNREADABLE


def advice_on_unreadable(parse_text: bool) -> str:
    if parse_text:
        return (
            f"An answer must name exactly one of {', '.join(_NAMES)}. Ask the model for one of these, "
            "or give the words that it uses in label_map."
        )
    return f"Name your labels with {LABEL_MAP_EXAMPLE}, or read free-text answers with parse_text=True."


def _whole_word(name: str) -> str:
    """Latin names must stand alone, so that "con" is not found in "conclusion"."""
    letter = "[0-9a-zà-ÿ]"
    return f"(?<!{letter}){re.escape(name)}(?!{letter})" if name.isascii() else re.escape(name)
