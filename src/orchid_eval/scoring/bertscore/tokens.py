"""From texts to a model's token ids, in windows that fit the model."""

import threading
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.columns import runs_of

TokenIds = NDArray[np.int64]

_CHARACTERS_AT_ONCE = 200_000
# BERT's vocabularies lack most typographic punctuation.
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("’‘‚‛ʼ´`′", "'") | dict.fromkeys("“”„‟″«»", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)


class WindowTokenizer:
    """A transformers tokenizer that threads can share."""

    def __init__(self, tokenizer: Any, window: int) -> None:
        self._tokenizer = tokenizer
        self._lock = threading.Lock()
        bare, wrapped = tokenizer.encode("a", add_special_tokens=False), tokenizer.encode("a")
        start = wrapped.index(bare[0])
        self._opening = np.array(wrapped[:start], dtype=np.int64)
        self._closing = np.array(wrapped[start + len(bare) :], dtype=np.int64)
        self.special_count = len(wrapped) - len(bare)
        self.room = window - self.special_count
        self.size = len(tokenizer)
        self.unknown_id: int | None = tokenizer.unk_token_id
        self.padding_id: int = tokenizer.pad_token_id or 0
        self.boundary_ids = [i for i in (tokenizer.cls_token_id, tokenizer.sep_token_id) if i is not None]
        # Chinese BERT neither has capitals nor lowers them.
        self._lacks_capitals = self.unknown_id in tokenizer.encode("A", add_special_tokens=False)

    def encode(self, texts: Sequence[str], normalize: bool) -> Iterator[TokenIds]:
        """Yield each whole text's ids, without special tokens."""
        for run in runs_of([len(text) + 1 for text in texts], _CHARACTERS_AT_ONCE):
            cleaned = [(self._normalized(text) if normalize else text).strip() for text in texts[run]]
            with self._lock:
                encoded = self._tokenizer(
                    cleaned, add_special_tokens=False, return_attention_mask=False, verbose=False
                )
            yield from (np.array(ids, dtype=np.int64) for ids in encoded["input_ids"])

    def truncated(self, ids: TokenIds) -> TokenIds:
        return ids[-self.room :] if self._tokenizer.truncation_side == "left" else ids[: self.room]

    def windows(self, ids: TokenIds) -> list[TokenIds]:
        """Cut the ids into pieces, each with its own special tokens. An empty text has those alone."""
        return [
            np.concatenate([self._opening, ids[start : start + self.room], self._closing])
            for start in range(0, max(len(ids), 1), self.room)
        ]

    def text_positions(self, count: int) -> NDArray[np.intp]:
        """Return where a text's first `count` tokens lie among those of its joined windows."""
        positions = np.arange(count)
        return positions + len(self._opening) + positions // self.room * self.special_count

    def spell(self, ids: TokenIds) -> list[str]:
        with self._lock:
            return list(self._tokenizer.convert_ids_to_tokens(ids.tolist()))

    def _normalized(self, text: str) -> str:
        # Before NFKC, which splits ´ into a space and an accent; and after it, for the marks that it yields.
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN_PUNCTUATION)).translate(_PLAIN_PUNCTUATION)
        text = "".join(character for character in text if unicodedata.category(character) != "Cf")
        return text.lower() if self._lacks_capitals else text
