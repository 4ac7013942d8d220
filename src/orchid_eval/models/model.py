"""What every kind of model offers, and the options that choose how it answers."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal

from ..scoring.core.errors import InputError, option_error, option_text, shown
from ..scoring.core.options import check_option, option_types
from ..scoring.text.cleaning import remove_reasoning
from .tokens import chat_ids, load_tokenizer

# A chat: [{"role": "user", "content": "..."}, ...].
Messages = list[dict[str, str]]
# What servers and transformers call the limit on an answer's length.
_LIMIT_NAMES = ("max_tokens", "max_completion_tokens", "max_new_tokens")
_LONGEST_DEFAULT_ANSWER = 4096
_LEAST = {"max_tokens": 1, "context_tokens": 4, "concurrency": 1, "retries": 0, "timeout": 0.001}


class CallError(Exception):
    """One request or example failed, and others may not. An InputError, in contrast, stops them all."""


@dataclass(frozen=True)
class Answer:
    """`written` is the model's output as it came; `reasoning` is what a server sent apart from it."""

    written: str
    reasoning: str | None = None
    finish: Literal["stop", "length", "refusal"] = "stop"
    input_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def text(self) -> str:
        """The answer without its reasoning. A refusal has none."""
        # A server that cuts an answer inside an emoji sends half a character, which no file can hold.
        whole = self.written.encode(errors="ignore").decode()
        return "" if self.finish == "refusal" else remove_reasoning(whole).strip()


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """The options of `orchid_eval.run` that concern the model, which it describes."""

    endpoint: str | None = None
    name: str | None = None
    max_tokens: int | None = None
    generation: Mapping[str, Any] | None = None
    context_tokens: int | None = None
    context_tokenizer: str | None = None
    concurrency: int | None = None
    retries: int = 4
    timeout: float = 600
    device: str | None = None

    def __post_init__(self) -> None:
        for name, annotation in option_types(ModelOptions).items():
            check_option(name, getattr(self, name), annotation, _LEAST.get(name))
        try:
            json.dumps(dict(self.generation or {}), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise option_error("generation", f"must hold plain JSON values: {error}.") from None


class Model(AbstractContextManager["Model"]):
    """A model that answers chats. `open_model` makes one; use it in a `with` block."""

    # Only a "chat" model can be expected to follow instructions.
    kind: Literal["chat", "encoder-decoder", "classifier"] = "chat"
    # Whether `answer` may run in several threads at once.
    is_threaded = True
    # Where answers come from. It may change within a log, with a warning, as when a server moves.
    origin = ""
    # Whether the same settings and origin mean the same model. If not, reusing a log gives that warning too.
    is_identified = True
    # A local model's own, or the one that the user named to count with.
    _tokenizer: Any = None

    def __init__(self, source: str, options: ModelOptions, window: int | None, concurrency: int) -> None:
        if options.context_tokenizer is not None:
            self._tokenizer = load_tokenizer(options.context_tokenizer)
        self.source = source
        self.name = options.name or source
        self.concurrency = options.concurrency or concurrency
        self.window = options.context_tokens or window
        self.generation = dict(options.generation or {})
        limits = {name: self.generation.pop(name) for name in _LIMIT_NAMES if name in self.generation}
        if len(limits) + (options.max_tokens is not None) > 1:
            raise InputError(
                f"The length of an answer is limited twice. Keep {option_text('max_tokens')} or one of "
                f"{', '.join(limits)}."
            )
        self.limit_name, limit = next(iter(limits.items()), ("max_tokens", options.max_tokens))
        self.max_tokens = ModelOptions(max_tokens=limit).max_tokens
        self.has_default_limit = self.max_tokens is None
        if self.max_tokens is None and self.window:
            self.max_tokens = min(self.window // 4, _LONGEST_DEFAULT_ANSWER)
        if self.room is not None and self.room < 1:
            raise InputError(
                f"An answer of {self.max_tokens:,} tokens leaves no room for a prompt in a window of "
                f"{self.window:,}. Lower {option_text('max_tokens')}."
            )

    @property
    def settings(self) -> dict[str, Any]:
        """What decides the answers. A log holds answers under one set of these."""
        return {"model": self.source, "max_tokens": self.max_tokens, "generation": self.generation}

    @property
    def room(self) -> int | None:
        """The most that `count` may give for a request; None if the window is not known."""
        if self.window is None or self.kind != "chat":
            return self.window
        return self.window - (self.max_tokens or 0)

    @property
    def unit(self) -> str:
        """What `count` counts."""
        return "characters" if self._tokenizer is None else "tokens"

    def count(self, messages: Messages) -> int:
        """The size of a request. Without a tokenizer, a character counts as a token."""
        if self._tokenizer is None:
            return sum(len(message["content"]) for message in messages)
        return len(chat_ids(self._tokenizer, messages))

    def misfit(self, chats: Iterable[tuple[str, Messages]]) -> str | None:
        """What to say if some of these examples' chats do not fit the window."""
        sizes = {example: self.count(messages) for example, messages in chats} if self.window else {}
        if not (too_long := [example for example, size in sizes.items() if size > (self.room or 0)]):
            return None
        longest = max(too_long, key=sizes.__getitem__)
        return (
            f"{len(too_long):,} of {len(sizes):,} prompts do not fit a window of {self.window:,}, which "
            f"leaves them {self.room:,}; that of {shown(longest, 90)} has {sizes[longest]:,} {self.unit}."
        )

    def batches(self, chats: Sequence[Messages]) -> Iterator[list[int]]:
        """The positions of the chats that `answer` should get together."""
        return ([position] for position in range(len(chats)))

    @abstractmethod
    def answer(self, chats: Sequence[Messages]) -> list[Answer]:
        """An answer for each chat, or else a CallError or an InputError."""

    def __exit__(self, *_error: object) -> None:
        return None
