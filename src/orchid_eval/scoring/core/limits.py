"""Size limits, each of which an environment variable can raise."""

import os
from dataclasses import dataclass

from .errors import InputError


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        setting = os.environ.get(self.variable)
        if setting is None:
            return self.default
        if not setting.strip().isdecimal():
            raise InputError(f"{self.variable} must be a whole number of {self.unit}, not {setting!r}.")
        return int(setting)

    def check(self, size: int, subject: str) -> None:
        if size > self.value:
            raise InputError(
                f"{subject} has {size:,} {self.unit}; the limit is {self.value:,}. "
                f"To raise it, set the environment variable {self.variable}."
            )


TEXT_LENGTH = Limit("ORCHID_EVAL_MAX_CHARACTERS", 200_000, "characters")
