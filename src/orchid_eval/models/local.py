"""A transformers model on this machine: a chat model, an encoder-decoder or a classifier."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..scoring.core.errors import InputError, option_text, warn
from ..scoring.encoders.batches import batches, can_pad, pad
from ..scoring.encoders.devices import find_device
from ..scoring.encoders.loading import declared_window, model_name
from ..scoring.text.cleaning import remove_reasoning
from .checkpoints import add_end_token, kind_of, load_checkpoint, one_or_many, set_language, summary_prefix
from .likelihood import Tokens, choice_log_probabilities
from .model import Answer, CallError, Messages, Model, Request
from .options import ModelOptions
from .tokens import chat_text, prompt_ids

_GREEDY = {"do_sample": False, "num_beams": 1}
_SAMPLING = ("temperature", "top_p", "top_k", "min_p")
_FOR_BEAMS = ("length_penalty", "early_stopping")
# Saved settings that say nothing about how an answer is chosen, or that our limit replaces.
_UNSHOWN = ("_token_id", "_version", "_config", "use_cache", "cache_implementation", "max_length")
# Users may not set these, which run a model's own code or change what `generate` returns.
_OWN_CODE = ("custom_generate", "trust_remote_code")
_OUTPUT_SHAPE = ("num_return_sequences", "return_dict_in_generate", "max_length")
# The most tokens in a batch, and the most of those that are padding. Each generated token reads all the
# weights, so large batches pay on a CPU too.
_CPU_BUDGET = (16384, 1024)
_GPU_BUDGET = (65536, 16384)
_LIMIT_WITHOUT_A_WINDOW = 128
_THINK = "<think>"


class Local(Model):
    """A classifier reads a chat's one or two messages as a text or a pair, and answers with a label."""

    is_threaded = False

    def __init__(self, source: str, options: ModelOptions, language: str | None, summarizes: bool) -> None:
        self._device = find_device(options.device)
        # Half precision is slow on a CPU.
        loaded = load_checkpoint(source, dtype="float32" if self._device.type == "cpu" else "auto")
        self._model, self._tokenizer, self._revision = loaded.model, loaded.tokenizer, loaded.revision
        config, name = self._model.config, model_name(source)
        self.kind = kind_of(config)
        window = declared_window(self._model, self._tokenizer)
        super().__init__(name, options, window, concurrency=8 if self._device.type == "cpu" else 128)
        # A model without a table of positions, such as T5, can read more than it was trained on.
        has_positions = hasattr(config.get_text_config(), "max_position_embeddings")
        if has_positions and window and (self.window or 0) > window:
            raise InputError(f"{name} takes {window:,} tokens. Lower {option_text('context_tokens')}.")
        if self.kind == "classifier":
            if self.generation or options.max_tokens:
                raise InputError(f"{name} is a classifier, and generates nothing. Leave those options out.")
            self.max_tokens = None
            self.labels = [str(config.id2label[number]) for number in range(config.num_labels)]
            return
        self.adjustments = set_language(self._model, self._tokenizer, language)
        if summarizes and self.kind == "encoder-decoder" and (prefix := summary_prefix(config)):
            self.adjustments["prefix"] = prefix
        self._prepare_generation()

    @property
    def settings(self) -> dict[str, Any]:
        return super().settings | {"revision": self._revision}

    def count(self, messages: Messages) -> int:
        return len(self._encode(messages)["input_ids"])

    def batches(self, requests: Sequence[Request]) -> Iterator[list[int]]:
        is_classifier = self.kind == "classifier"
        has_choices = any(request.choices for request in requests)
        can_share = can_pad(self._tokenizer, self._model.config) if is_classifier else not has_choices
        lengths = [self.count(request.messages) + (self.max_tokens or 0) for request in requests]
        size = self.concurrency if can_share and self._tokenizer.pad_token is not None else 1
        budget = _CPU_BUDGET if self._device.type == "cpu" else _GPU_BUDGET
        for batch in batches(lengths, self._device, None if is_classifier else budget):
            yield from (batch[start : start + size] for start in range(0, len(batch), size))

    def answer(self, requests: Sequence[Request]) -> list[Answer]:
        """A batch that is too large for the device's memory is answered in halves."""
        import torch

        # Halving starts after this block, since until its end the error holds on to the batch's tensors.
        with suppress(torch.OutOfMemoryError):
            return self._answer_together(requests)
        if not (half := len(requests) // 2):
            smaller = f"{option_text('context_tokens')} or {option_text('max_tokens')}"
            raise CallError(f"out of memory on one prompt; lower {smaller}, or use a smaller model")
        return self.answer(requests[:half]) + self.answer(requests[half:])

    def _answer_together(self, requests: Sequence[Request]) -> list[Answer]:
        import torch
        from torch.nn.attention import SDPBackend, sdpa_kernel

        rows = [self._encode(request.messages) for request in requests]
        longest = max(len(row["input_ids"]) for row in rows)
        if self.room is not None and longest > self.room:
            raise InputError(f"A prompt has {longest:,} tokens, and {self.name} takes {self.room:,}.")
        # cuDNN's attention is left out: with it, generating on an H100 took twice as long.
        kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
        with torch.no_grad(), sdpa_kernel(kernels):
            self._model.to(self._device)
            if self.kind == "classifier":
                return self._classify(rows)
            prompts = [row["input_ids"] for row in rows]
            if requests[0].choices:
                answers = list(map(self._choose, requests, prompts))
            else:
                answers = self._generate(prompts)
        return [replace(answer, adjustments=self.adjustments or None) for answer in answers]

    def _prepare_generation(self) -> None:
        self._refuse_settings(*_OWN_CODE, *_OUTPUT_SHAPE)
        if self.generation.get("temperature") == 0:  # A server's way to say greedy.
            self.generation = {key: value for key, value in self.generation.items() if key not in _SAMPLING}
        self.generation = _GREEDY | {"do_sample": any(map(self.generation.get, _SAMPLING))} | self.generation
        self.max_tokens = self.max_tokens or _LIMIT_WITHOUT_A_WINDOW
        if self._tokenizer.pad_token is None:
            self._tokenizer.pad_token = self._tokenizer.eos_token
        if "eos_token_id" not in self.generation:
            self.adjustments |= add_end_token(self._model, self._tokenizer)
        saved = self._model.generation_config.to_diff_dict()
        saved = {name: value for name, value in saved.items() if value and not name.endswith(_UNSHOWN)}
        idle: tuple[str, ...] = () if self.generation["do_sample"] else _SAMPLING
        idle += () if self.generation["num_beams"] != 1 else _FOR_BEAMS
        in_force = {name: value for name, value in saved.items() if name not in idle}
        self.in_force = in_force | self.generation | {"max_new_tokens": self.max_tokens}
        self.dropped = {name: value for name, value in saved.items() if self.in_force.get(name) != value}
        # Otherwise generate() warns on every batch that our limit replaces the saved one.
        self._model.generation_config.max_length = None
        if self.kind == "chat" and not self._tokenizer.chat_template:
            warn(f"{self.name} has no chat template, so it continues the prompt as plain text.")

    def _text(self, messages: Messages) -> str:
        template_options = self.generation.get("chat_template_kwargs") or {}
        prefix: str = self.adjustments.get("prefix", "")
        return prefix + chat_text(self._tokenizer, messages, **template_options)

    def _encode(self, messages: Messages) -> dict[str, Tokens]:
        if self.kind != "classifier":
            return {"input_ids": prompt_ids(self._tokenizer, self._text(messages))}
        if len(messages) > 2:
            raise InputError(f"{self.name} is a classifier, and reads a text or a pair, not a whole chat.")
        return dict(self._tokenizer(*(message["content"] for message in messages), verbose=False))

    def _classify(self, rows: list[dict[str, Tokens]]) -> list[Answer]:
        inputs = self._tokenizer.pad(rows, padding=len(rows) > 1, return_tensors="pt").to(self._device)
        scores = self._model(**inputs).logits.float().log_softmax(-1).tolist()
        return [_likeliest(self.labels, own, row["input_ids"]) for own, row in zip(scores, rows, strict=True)]

    def _choose(self, request: Request, prompt: Tokens) -> Answer:
        if self._opens_reasoning(prompt):
            raise InputError(
                f"The chat template of {self.name} opens its reasoning, where no answer belongs. Use "
                f"{option_text('answers', 'text')}, or turn reasoning off with chat_template_kwargs in "
                f"{option_text('generation')}."
            )
        text = self._text(request.messages)
        scores = choice_log_probabilities(self._model, self._tokenizer, text, request.choices, self.window)
        return _likeliest(request.choices, scores, prompt)

    def _generate(self, prompts: list[Tokens]) -> list[Answer]:
        import torch

        filler = self._tokenizer.pad_token_id or 0
        if self.kind == "chat":
            # A repetition penalty sees the padding, so that is a token which every prompt holds anyway.
            shared = min(set(prompts[0]).intersection(*prompts), default=filler)
            # Padded on the left, where the answer does not follow.
            ids, mask = (part.flip(1) for part in pad([row[::-1] for row in prompts], shared, self._device))
        else:
            ids, mask = pad(prompts, filler, self._device)
        options = {"pad_token_id": filler, **self.generation, "max_new_tokens": self.max_tokens}
        options.pop("chat_template_kwargs", None)
        if (seed := options.pop("seed", None)) is not None:
            torch.manual_seed(seed)
        if "stop_strings" in self.in_force:
            options["tokenizer"] = self._tokenizer
        try:
            output = self._model.generate(input_ids=ids, attention_mask=mask, **options)
        except (ValueError, TypeError) as error:
            raise InputError(f"Check {option_text('generation')}. transformers says: {error}") from error
        written = output[:, ids.shape[1] if self.kind == "chat" else 1 :].tolist()
        return [self._decode(prompt, new) for prompt, new in zip(prompts, written, strict=True)]

    def _decode(self, prompt: Tokens, new: Tokens) -> Answer:
        saved = self._model.generation_config
        ends = one_or_many(self.generation.get("eos_token_id", saved.eos_token_id))
        size = next((position for position, token in enumerate(new) if token in ends), len(new))
        # BART and its kin are forced to write their end token at the limit.
        is_cut = size == len(new) or size + (saved.forced_eos_token_id is not None) >= (self.max_tokens or 0)
        stops = one_or_many(self.in_force.get("stop_strings"))
        if any(stop in self._tokenizer.decode(new[:size]) for stop in stops):
            # The row was filled with padding while the rest of its batch went on.
            is_cut = False
            while size > 1 and new[size - 1] == self._tokenizer.pad_token_id:
                size -= 1
            new = new[:size]
        # A template may open the reasoning itself, and its tags may be special tokens.
        text = (_THINK if self._opens_reasoning(prompt) else "") + self._tokenizer.decode(new[:size])
        if remove_reasoning(text) == text:
            text = self._tokenizer.decode(new[: size + 1], skip_special_tokens=True)
        return Answer(text, None, "length" if is_cut else "stop", len(prompt), min(size + 1, len(new)))

    def _opens_reasoning(self, prompt: Tokens) -> bool:
        return bool(self._tokenizer.decode(prompt[-9:]).rstrip().endswith(_THINK))


def _likeliest(choices: Sequence[str], scores: Sequence[float], prompt: Tokens) -> Answer:
    by_choice = dict(zip(choices, scores, strict=True))
    best = max(by_choice, key=by_choice.__getitem__)
    return Answer(best, input_tokens=len(prompt), choice=best, log_probabilities=by_choice)
