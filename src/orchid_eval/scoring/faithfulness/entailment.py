"""Ask an NLI model whether evidence entails or contradicts a sentence."""

import hashlib
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import InputError, shown
from ..encoders.batches import batches, can_pad, pad
from ..encoders.deberta import speed_up_attention
from ..encoders.devices import NOT_NUMBERS, Device, full_precision
from ..encoders.loading import load_model, window_size

# About 30 MB. The details, a report and the next system's equal sentences then need no second run.
_INFERENCES_KEPT = 100_000
_ONE_AT_A_TIME = (0, 0)
_ENTAILMENT, _CONTRADICTION = re.compile("entail(ment|s|ed)?"), re.compile("contradict(ion|s|ed|ory)?")


class Inference(NamedTuple):
    margin: float  # The logit of entailment, less the mean of the other labels' logits.
    contradicts: bool  # Whether contradiction is the likeliest label.
    is_truncated: bool


class EntailmentModel:
    """A sequence classifier that threads can share."""

    def __init__(self, source: str, revision: str | None, dtype: str) -> None:
        def classifier(config: Any) -> str:
            if not _labels(config, _ENTAILMENT) or config.num_labels < 2:
                raise InputError(
                    f"{source!r} has the labels {shown(list(config.id2label.values()))}. An NLI model has "
                    "'entailment' and at least one other. If it is one, name them in id2label of its "
                    "config.json."
                )
            return "AutoModelForSequenceClassification"

        loaded = load_model(source, classifier, revision, dtype)
        loaded.check_weights(loaded.model, "Give a model that was fine-tuned for NLI.")
        speed_up_attention(loaded.model)
        self.revision = loaded.revision
        self.window = window_size(loaded.model, loaded.tokenizer)
        self.kept: OrderedDict[bytes, Inference] = OrderedDict()
        self._model, self._tokenizer = loaded.model, loaded.tokenizer
        self._lock = threading.Lock()

    def infer(
        self, pairs: Sequence[tuple[str, str]], device: Device, advance: Callable[[int], object] = int
    ) -> list[Inference]:
        """Judge each (evidence, sentence) pair. `advance` is called with the number that each batch held."""
        keys = [hashlib.sha256(repr((device.type, pair)).encode()).digest() for pair in pairs]
        with self._lock:
            found = {key: self.kept[key] for key in keys if key in self.kept}
            waiting = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in found}
            advance(len(pairs) - len(waiting))
            found.update(zip(waiting, self._run(list(waiting.values()), device, advance), strict=True))
            self.kept.update(found)
            while len(self.kept) > _INFERENCES_KEPT:
                self.kept.popitem(last=False)
        return [found[key] for key in keys]

    def _run(
        self, pairs: list[tuple[str, str]], device: Device, advance: Callable[[int], object]
    ) -> list[Inference]:
        # A text that spells a special token, such as </s>, stays text.
        options = {"truncation": True, "max_length": self.window, "split_special_tokens": True}
        inputs = [self._tokenizer(*pair, return_attention_mask=False, **options) for pair in pairs]
        lengths = [len(encoded["input_ids"]) for encoded in inputs]
        config = self._model.config
        logits = np.zeros((len(pairs), config.num_labels))
        budget = None if can_pad(self._tokenizer, config) else _ONE_AT_A_TIME
        for batch in batches(lengths, device, budget):
            tensors = {}
            for name in inputs[0]:
                filler = (self._tokenizer.pad_token_id or 0) if name == "input_ids" else 0
                tensors[name], mask = pad([inputs[position][name] for position in batch], filler, device)
            with full_precision(device):
                if self._model.device != device:
                    self._model.to(device)
                logits[batch] = self._model(**tensors, attention_mask=mask).logits.float().cpu().numpy()
            advance(len(batch))
        if not np.isfinite(logits).all():
            raise InputError(NOT_NUMBERS)
        entailment = _labels(config, _ENTAILMENT)[0]
        margins = logits[:, entailment] - np.delete(logits, entailment, axis=1).mean(axis=1)
        contradicts = np.isin(logits.argmax(axis=1), _labels(config, _CONTRADICTION))
        are_truncated = (length >= self.window for length in lengths)
        return list(map(Inference, margins.tolist(), contradicts.tolist(), are_truncated))


def _labels(config: Any, name: re.Pattern[str]) -> list[int]:
    """Models differ in their labels' order and case, and some have no label for contradiction."""
    return [int(number) for number, label in config.id2label.items() if name.fullmatch(str(label).lower())]
