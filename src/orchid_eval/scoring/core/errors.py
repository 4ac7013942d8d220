"""The errors and the warning that users see."""

import difflib
import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module

_COLLECTED: ContextVar[list[str] | None] = ContextVar("collected_warnings", default=None)


class InputError(ValueError):
    """The inputs or options cannot be used. The message names the cause and the fix."""


class MissingExtraError(ImportError):
    """An optional dependency is absent. The message gives the install command."""

    @classmethod
    def of(cls, feature: str, extra: str, package: str) -> "MissingExtraError":
        return cls(
            f"{feature} needs {package}, which is not installed. In a clone of orchid-eval, run "
            f'pip install ".[{extra}]" (the orchid-eval[{extra}] extra); in an exported folder, '
            "pip install -r requirements.txt."
        )


class ScoreWarning(UserWarning):
    """The work went on, but the result may not mean what the caller expects."""


if not __name__.startswith("orchid_eval."):
    # In a standalone copy, use the package's classes if it is installed, so that one `except` serves both.
    with suppress(ImportError, AttributeError):
        _package = import_module("orchid_eval")
        globals().update(InputError=_package.InputError, ScoreWarning=_package.ScoreWarning)


def warn(message: str) -> None:
    """Issue a ScoreWarning that points at the caller's line rather than at ours."""
    if (collected := _COLLECTED.get()) is not None:
        collected.append(message)
        return
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("orchid_eval", "evaluate")):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ScoreWarning, stacklevel=level)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Takes the messages of `warn` in this thread alone, which `warnings.catch_warnings` cannot do."""
    messages: list[str] = []
    token = _COLLECTED.set(messages)
    try:
        yield messages
    finally:
        _COLLECTED.reset(token)


def near_name(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is probably a misspelling of."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.75)
    return by_folded[matches[0]] if matches else None


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, such as "Unknown option 'tokeniser'"."""
    choices = list(known)
    near = near_name(str(name), choices)
    hint = f" Did you mean {near!r}?" if near else ""
    return InputError(f"Unknown {kind} {shown(name)}.{hint} Choose from: {', '.join(choices)}.")


def shown(value: object, width: int = 60) -> str:
    """A user's value as it appears in a message: quoted, escaped and short."""
    text = repr(value)
    return text if len(text) <= width else f"{text[: width - 3]}..."
