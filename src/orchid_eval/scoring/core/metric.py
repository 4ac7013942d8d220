"""What every metric is: a frozen set of options that turns checked columns into a result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from ..version import VERSION
from .columns import ColumnCheck, Columns, review_indexes, row_count
from .errors import InputError, unknown_name
from .options import check_option, option_types

Result = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Metric(ABC):
    """A subclass's fields are its options, and its class variables all that the package knows of it."""

    name: ClassVar[str]
    # At most 60 characters, which is what the Hub takes.
    summary: ClassVar[str]
    citation: ClassVar[str]
    inputs: ClassVar[Mapping[str, ColumnCheck]]
    optional_inputs: ClassVar[Mapping[str, ColumnCheck]] = {}
    # The Arrow type of each input that is not a "string"; ["string"] is a list of them.
    input_types: ClassVar[Mapping[str, str | list[str]]] = {}
    # Arguments of `compute()` for the demo and the metric's page.
    demo_inputs: ClassVar[Mapping[str, Any]]
    needs_model: ClassVar[bool] = False

    details: bool = False
    resamples: int = 1000
    seed: int = 0

    @classmethod
    def input_names(cls) -> list[str]:
        return [*cls.inputs, *cls.optional_inputs]

    @classmethod
    def option_names(cls) -> list[str]:
        return list(option_types(cls))

    @classmethod
    def check_options(cls, options: Mapping[str, Any]) -> None:
        """Check each option alone. Options that depend on each other are checked by `__post_init__`."""
        annotations = option_types(cls)
        for name, value in options.items():
            if name not in annotations:
                raise unknown_name(f"{cls.name} option", name, [*annotations, *cls.input_names()])
            check_option(name, value, annotations[name], least=0 if name in ("resamples", "seed") else None)

    @classmethod
    def configure(cls, options: Mapping[str, Any]) -> Self:
        cls.check_options(options)
        return cls(**options)

    @classmethod
    def check_inputs(cls, inputs: Mapping[str, Any], first_row: int = 0) -> Columns:
        """Return plain columns of one length, which may be 0. Optional inputs that are None are left out."""
        if missing := [name for name in cls.inputs if inputs.get(name) is None]:
            raise InputError(f"{cls.name} needs {' and '.join(missing)}: a list with one entry an example.")
        columns = {
            name: check(name, inputs[name], first_row)
            for name, check in {**cls.inputs, **cls.optional_inputs}.items()
            if inputs.get(name) is not None
        }
        if len(set(map(len, columns.values()))) > 1:
            counts = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
            raise InputError(f"The inputs differ in length: {counts}. Give one of each for every example.")
        review_indexes(inputs)
        return columns

    def check_examples(self, inputs: Mapping[str, Any]) -> Columns:
        """Check the inputs of a whole set of examples, which cannot be empty, and `prepare` them."""
        columns = self.check_inputs(inputs) if inputs else {}
        if not row_count(columns):
            counts = " and ".join(f"0 {name}" for name in self.inputs)
            raise InputError(f"There are no examples to score: {counts}. Give at least one.")
        return self.prepare(columns)

    def prepare(self, columns: Columns) -> Columns:
        """Return checked columns as they are scored and shown, where an option changes them."""
        return columns

    def compute(self, inputs: Mapping[str, Any]) -> Result:
        return self.result(self.check_examples(inputs))

    def signature(self) -> str:
        """Return one line with every setting and version that can change the number."""
        settings = {**self.settings(), "resamples": self.resamples, "seed": self.seed, "version": VERSION}
        return "|".join([self.name, *(f"{key}:{_setting(value)}" for key, value in settings.items())])

    def settings_as_text(self) -> dict[str, str]:
        """Return this metric's own settings as the signature writes them, for a result to store."""
        return {key: _setting(value) for key, value in self.settings().items()}

    @abstractmethod
    def result(self, columns: Columns) -> Result:
        """Make the result of `compute()` from checked columns with at least one row."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Return this metric's part of the signature."""


def _setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    # repr escapes line breaks, which keeps the signature on one line.
    return "none" if value is None else repr(str(value))[1:-1]
