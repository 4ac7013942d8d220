"""BERTScore (Zhang et al., 2020), with bert-score's values and without its truncation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..core.columns import Columns, check_references, check_texts, flatten_references
from ..core.demo_texts import FRENCH_REFERENCES, FRENCH_SUMMARIES
from ..core.errors import InputError, option_text, warn
from ..core.row_metric import Rows, Scores, ratio, warn_of_examples
from ..encoders.devices import check_device, find_device
from ..encoders.loading import load_once
from ..encoders.model_metric import ModelMetric, path_text
from ..text.language_check import review_language
from .defaults import ModelChoice, choose_model
from .encoder import Encoder, load_encoder
from .pairs import Matcher

_KEYS = ("precision", "recall", "f1")
# A row holds the three scores, then what `review` needs in order to warn about all processes' examples.
_EMPTY, _LONG, _WEIGHTLESS, _UNKNOWN, _TOKENS = range(len(_KEYS), len(_KEYS) + 5)
_MANY_UNKNOWN = 0.01


@dataclass(frozen=True, kw_only=True)
class BertScore(ModelMetric):
    name = "multilingual_bertscore"
    summary = "BERTScore for French and Chinese, with no truncation"
    citation = "Zhang, Kishore, Wu, Weinberger and Artzi, BERTScore, ICLR 2020, arXiv:1904.09675"
    inputs = {"predictions": check_texts, "references": check_references}
    demo_inputs = {"predictions": FRENCH_SUMMARIES, "references": FRENCH_REFERENCES, "lang": "fr"}
    extra = "bertscore"
    packages = (*ModelMetric.packages, "bert_score")
    display_names = {
        "precision": "BERTScore P",
        "recall": "BERTScore R",
        "f1": "BERTScore",
        "f1_rescaled": "BERTScore (rescaled)",
    }
    main_key = "f1"

    lang: str | None = None
    num_layers: int | None = None
    baseline_path: str | Path | None = None
    idf: bool = False
    long_text: Literal["window", "truncate", "error"] = "window"
    normalize: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lang is None and not self.model_type:
            raise InputError(
                f"{self.name} needs a model: give {option_text('lang', 'fr')} (multilingual BERT), "
                f"{option_text('lang', 'zh')} (Chinese BERT) or {option_text('model_type')}."
            )

    @cached_property
    def choice(self) -> ModelChoice:
        return choose_model(
            self.lang, path_text(self.model_type), self.num_layers, path_text(self.baseline_path)
        )

    def encoder(self) -> Encoder:
        check_device(self.device)
        return load_once(load_encoder, self.choice.source, self.revision, self.choice.layer, self.dtype)

    def matcher(self) -> Matcher:
        device = find_device(self.device)
        return Matcher(self.encoder(), device, self.normalize, truncate=self.long_text == "truncate")

    def corpus_inputs(self) -> tuple[str, ...]:
        return ("references",) if self.idf else ()

    def statistics(self, columns: Columns) -> Rows:
        return self.share_statistics(columns, columns)

    def share_statistics(self, columns: Columns, corpus: Columns) -> Rows:
        self.refuse_surrogates(columns)
        references, owners = flatten_references(columns["references"])
        pairs = [(columns["predictions"][row], text) for row, text in zip(owners, references, strict=True)]
        matcher = self.matcher()
        room = matcher.encoder.tokenizer.room
        counts = self.count_tokens(matcher, pairs, owners.tolist())
        lengths, unknown = np.array([[counts[text] for text in pair] for pair in pairs]).transpose(2, 0, 1)
        weights = matcher.idf_weights(_idf_corpus(corpus)) if self.idf else matcher.plain_weights()

        filled = np.flatnonzero(lengths.all(axis=1))
        used = {text: min(count, room) if matcher.truncate else count for text, (count, _) in counts.items()}
        matched = np.zeros((len(pairs), 2))
        matched[filled] = matcher.match([pairs[at] for at in filled], used, weights, self.progress)
        precision, recall = np.nan_to_num(matched).T
        by_pair = [
            *(precision, recall, ratio(2 * precision * recall, precision + recall)),
            *(~lengths.all(axis=1), (lengths > room).any(axis=1), np.isnan(matched).any(axis=1)),
            *(unknown.sum(axis=1), lengths.sum(axis=1)),
        ]
        # As in bert-score, each of the three scores takes its own best reference.
        return np.maximum.reduceat(np.column_stack(by_pair), np.flatnonzero(np.diff(owners, prepend=-1)))

    def count_tokens(
        self, matcher: Matcher, pairs: Sequence[tuple[str, str]], rows: Sequence[int]
    ) -> dict[str, tuple[int, int]]:
        """Count each text's tokens and unknown tokens. A text that is too long is refused here, early."""
        tokenizer = matcher.encoder.tokenizer
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))

        def place(text: str) -> str:
            position = next(position for position, pair in enumerate(pairs) if text in pair)
            return f"{list(self.inputs)[pairs[position].index(text)]}[{rows[position]}]"

        counts = {}
        for text, ids in zip(texts, tokenizer.encode(texts, self.normalize), strict=True):
            if self.long_text == "error" and len(ids) > tokenizer.room:
                raise InputError(
                    f"{place(text)} has {len(ids):,} tokens, and the model's window holds {tokenizer.room}. "
                    f"{option_text('long_text', 'window')} scores it whole; "
                    f"{option_text('long_text', 'truncate')} scores its start."
                )
            counts[text] = len(ids), int(np.count_nonzero(ids == tokenizer.unknown_id))
        return counts

    def review(self, rows: Rows, columns: Columns) -> None:
        super().review(rows, columns)
        review_language(self.lang, columns["references"])
        warn_of_examples(rows[:, _EMPTY], "an empty or blank text. They score 0 and stay in the mean.")
        if self.long_text == "truncate":
            fix = f"{option_text('long_text', 'window')} scores texts whole."
            warn_of_examples(rows[:, _LONG], f"a text that was truncated to the model's window. {fix}")
        cause = "are in every reference, so IDF gives them" if self.idf else "are special, and so have"
        warn_of_examples(rows[:, _WEIGHTLESS], f"a text whose tokens all {cause} no weight. Their F1 is 0.")
        totals = rows.sum(axis=0)
        if totals[_UNKNOWN] > _MANY_UNKNOWN * totals[_TOKENS]:
            mending = f"{option_text('normalize', True)} mends marks such as ’, and capitals. "
            fix = "" if self.normalize else mending
            warn(
                f"{totals[_UNKNOWN] / totals[_TOKENS]:.1%} of the tokens are unknown to {self.choice.name}, "
                f"which cannot tell them apart. {fix}Check that the model suits the language."
            )

    def scores(self, totals: NDArray[np.float64], count: Any) -> Scores:
        means = {key: totals[..., position] / count for position, key in enumerate(_KEYS)}
        return means | self._rescaled(totals, count, ["f1"])

    def detail_scores(self, totals: NDArray[np.float64], count: Any) -> Scores:
        return self._rescaled(totals, count, ["precision", "recall"])

    def _rescaled(self, totals: NDArray[np.float64], count: Any, keys: Sequence[str]) -> Scores:
        return {
            f"{key}_rescaled": (totals[..., position] / count - floor) / (1 - floor)
            for position, (key, floor) in enumerate(zip(_KEYS, self.choice.baseline or (), strict=False))
            if key in keys
        }

    def settings(self) -> dict[str, Any]:
        baseline = self.choice.baseline
        return {
            "model": self.choice.name,
            "revision": self.encoder().revision,
            "layer": self.choice.layer,
            "idf": self.idf,
            "baseline": baseline and ",".join(map(str, baseline)),
            "long_text": self.long_text,
            "normalize": self.normalize,
            **super().settings(),
        }


def _idf_corpus(corpus: Columns) -> Sequence[str]:
    references, _ = flatten_references(corpus["references"])
    if len(set(references)) < 2:
        raise InputError(
            f"{option_text('idf', True)} needs at least two different references: a token that is in every "
            "reference has no weight, so with one reference none of its tokens would count. Score the "
            f"whole set in one call, or use {option_text('idf', False)}.",
            option="idf",
        )
    return references
