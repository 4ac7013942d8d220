"""Count the answers behind a result, their tokens, and those that a reader should know about."""

from dataclasses import dataclass

from ..scoring.core.errors import option_text
from .log import Request
from .model import Answer

# No tokenizer packs this many bytes of prose into a token; usual ones pack 3 to 5.
_MOST_BYTES_A_TOKEN = 8
_LONG_PROMPT_BYTES = 4000


@dataclass
class Usage:
    """`calls` includes the `reused` ones, and so do the other counts."""

    calls: int = 0
    reused: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cut: int = 0
    empty: int = 0
    refused: int = 0
    # Requests of which the server seems to have read only a part, and those that overran the window.
    shortened: int = 0
    oversized: int = 0

    def add(self, request: Request, answer: Answer, room: int | None) -> None:
        self.calls += 1
        self.input_tokens += answer.input_tokens or 0
        self.output_tokens += answer.output_tokens or 0
        self.cut += answer.finish == "length"
        self.refused += answer.finish == "refusal"
        self.empty += answer.finish != "refusal" and not answer.text
        if answer.input_tokens:
            size = sum(len(message["content"].encode(errors="replace")) for message in request.messages)
            self.shortened += size > max(_LONG_PROMPT_BYTES, _MOST_BYTES_A_TOKEN * answer.input_tokens)
            self.oversized += room is not None and answer.input_tokens > room

    @property
    def summary(self) -> str:
        tokens = f"{self.input_tokens:,} tokens in, {self.output_tokens:,} out; " if self.input_tokens else ""
        return (
            f"Answers: {self.calls:,} ({self.reused:,} from the log); {tokens}"
            f"{self.cut:,} cut by the token limit, {self.empty:,} empty, {self.refused:,} refused."
        )

    @property
    def warnings(self) -> list[str]:
        found = [
            (self.cut, f"were cut by the token limit. A higher {option_text('max_tokens')} avoids that."),
            (self.empty, "are empty, or hold only reasoning."),
            (self.refused, "are refusals, and count as empty."),
            (
                self.shortened,
                "came with too few input tokens for their prompts. The server may cut prompts to its own "
                "window, as Ollama does.",
            ),
            (
                self.oversized,
                "had more input tokens than planned, by the server's count. "
                f"Count with the model's tokenizer: {option_text('context_tokenizer')}.",
            ),
        ]
        return [f"{count:,} of the {self.calls:,} answers {what}" for count, what in found if count]
