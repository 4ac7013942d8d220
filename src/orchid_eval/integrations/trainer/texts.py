"""From a model's token ids to the texts that are scored."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...scoring.core.errors import InputError, shown, warn
from ...scoring.text.characters import HAN
from .outputs import Outputs, are_token_ids

TokenIds = NDArray[np.integer[Any]]

_ROWS_COMPARED = 200
_HAN = re.compile(f"[{HAN}]")
_HAN_OR_MARK = f"[{HAN}\u3001-\u303f\uff01-\uff65]"
_SPACE_BESIDE_HAN = re.compile(f"(?<={_HAN_OR_MARK}) | (?={_HAN_OR_MARK})")
_GIVE_INPUTS = (
    'Set include_for_metrics=["inputs"] in the training arguments (on several processes, without '
    "batch_eval_metrics), so that each prompt can be removed exactly."
)


def texts_of(tokenizer: Any, rows: Sequence[TokenIds]) -> list[str]:
    """Decode the rows without Trainer's padding, -100, which no tokenizer takes."""
    texts = tokenizer.batch_decode([row[row >= 0].tolist() for row in rows], skip_special_tokens=True)
    if _spaces_han(tokenizer, texts):
        texts = [_SPACE_BESIDE_HAN.sub("", text) for text in texts]
    return [text.strip() for text in texts]


def _spaces_han(tokenizer: Any, texts: Sequence[str]) -> bool:
    """BERT's tokenizers decode 正方 as "正 方", which a word segmenter would take for two words."""
    found = next(filter(None, map(_HAN.search, texts)), None)
    if not (found and hasattr(tokenizer, "encode")):
        return False
    [twice] = tokenizer.batch_decode([tokenizer.encode(found[0] * 2)], skip_special_tokens=True)
    return f"{found[0]} {found[0]}" in twice


def continuations(tokenizer: Any, outputs: Outputs) -> list[TokenIds]:
    """Return the predictions without the prompt with which a decoder-only model begins each."""
    predictions = outputs.predictions
    has_labels = are_token_ids(outputs.labels) and len(outputs.labels) == len(predictions)
    if has_labels:
        _check_not_shifted(tokenizer, outputs)
    masked = [_masked_length(row) for row in outputs.labels] if has_labels else [0]
    if outputs.has_inputs:
        prompts = outputs.inputs
        if all(masked) and all(map(_holds_answer, outputs.inputs, outputs.labels)):
            prompts = [row[:length] for row, length in zip(outputs.inputs, masked, strict=True)]
            _check_generated_from(prompts, tokenizer, outputs)
        return [
            _after_prompt(row, prompt, tokenizer) for row, prompt in zip(predictions, prompts, strict=True)
        ]
    if all(masked):
        warn(
            "Every row of labels begins with -100, so that many tokens were dropped from each prediction as "
            "its prompt. The score is wrong if that -100 is padding, or if the model's inputs held the "
            f"answers. {_GIVE_INPUTS}"
        )
        return [row[length:] for row, length in zip(predictions, masked, strict=True)]
    if _looks_decoder_only(tokenizer):
        warn(
            "The tokenizer looks like a decoder-only model's. Such a model repeats its prompt, which is now "
            f"scored as if it had been generated. {_GIVE_INPUTS}"
        )
    return predictions


def warn_if_lossy(tokenizer: Any, labels: Sequence[TokenIds]) -> None:
    unknown = getattr(tokenizer, "unk_token_id", None)
    # GPT-2 has one token for unknown, end and padding, and loses nothing.
    if unknown in (None, getattr(tokenizer, "eos_token_id", None), getattr(tokenizer, "pad_token_id", None)):
        return
    if count := sum(unknown in row for row in labels):
        warn(
            f"The tokenizer lost text in {count} of {len(labels)} labels, so the references are not the real "
            "ones. Give the raw texts: compute_metrics(..., references=texts)."
        )


def warn_if_unrelated(labels: Sequence[str], references: Sequence[Any]) -> None:
    """Two splits can be of one size, as OrangeSum's are, so a count does not show the wrong one."""
    step = max(1, len(labels) // _ROWS_COMPARED)
    rows = range(0, len(labels), step)
    unrelated = [row for row in rows if not _could_come_from(labels[row], references[row])]
    if 2 * len(unrelated) > len(rows):
        row = unrelated[0]
        warn(
            f"Most labels do not match the references given: in row {row} they are {shown(labels[row], 40)} "
            f"and {shown(references[row], 40)}. The references must be those of the set being evaluated, in "
            "its order; for another set, call compute_metrics again."
        )


def _could_come_from(label: str, references: str | Sequence[str]) -> bool:
    """A tokenizer drops characters, accents and case, but keeps the order of what is left."""
    for reference in [references] if isinstance(references, str) else references:
        remaining = iter(_letters(reference))
        if all(letter in remaining for letter in _letters(label)):
            return True
    return False


def _letters(text: str) -> list[str]:
    return [letter for letter in unicodedata.normalize("NFKD", text).casefold() if letter.isalnum()]


def _check_not_shifted(tokenizer: Any, outputs: Outputs) -> None:
    """Generated text is level with its labels or later, after a start token or a prompt; never earlier."""
    pairs = list(zip(outputs.predictions, outputs.labels, strict=True))[:_ROWS_COMPARED]
    if any(len(row) != len(labels) for row, labels in pairs):
        return
    predicted, wanted = (np.concatenate(side) for side in zip(*pairs, strict=True))
    is_token = (wanted >= 0) & (wanted != getattr(tokenizer, "pad_token_id", None))
    early, level, late = (np.sum(is_token & (np.roll(predicted, shift) == wanted)) for shift in (1, 0, -1))
    if early > 2 * max(level, late) and 5 * early > is_token.sum() and early > len(pairs):
        raise InputError(
            "The predictions are the labels shifted by one token, as the argmax of a causal model's logits "
            "is. Each was chosen after reading the right tokens before it, so this is not text that the "
            "model would write. Use Seq2SeqTrainer with predict_with_generate=True."
        )


def _masked_length(labels: TokenIds) -> int:
    return int(np.argmax(labels >= 0)) if len(labels) else 0


def _holds_answer(inputs: TokenIds, labels: TokenIds) -> bool:
    """Whether the row is laid out as for training: the labels are the inputs, with the prompt masked."""
    answer = np.flatnonzero(labels >= 0)
    answer = answer[answer < len(inputs)]  # Seq2SeqTrainer pads labels to the generation length.
    return bool(answer.size) and np.array_equal(inputs[answer], labels[answer])


def _check_generated_from(prompts: Sequence[TokenIds], tokenizer: Any, outputs: Outputs) -> None:
    def begin_with(starts: Sequence[TokenIds]) -> bool:
        pairs = zip(outputs.predictions, starts, strict=True)
        return all(len(_after_prompt(row, start, tokenizer)) < len(row) for row, start in pairs)

    if begin_with(outputs.inputs) or not begin_with(prompts):
        raise InputError(
            "The evaluation inputs hold the answers, so the predictions were not generated from the prompts "
            "alone. Give the evaluation set left-padded prompts as input_ids and the answers as labels, and "
            "set predict_with_generate=True."
        )


def _after_prompt(prediction: TokenIds, prompt: TokenIds, tokenizer: Any) -> TokenIds:
    """Remove the prompt. An encoder-decoder's output stays whole, even if it copies its input.

    Such an output opens with a start token that the input lacks, or else it stops where the input stops.
    """
    padding = getattr(tokenizer, "pad_token_id", None)
    ends = (getattr(tokenizer, "eos_token_id", None), getattr(tokenizer, "sep_token_id", None))
    real = np.flatnonzero((prompt >= 0) & (prompt != padding))
    for start in (0, real[0]) if real.size else ():
        wanted = prompt[start : real[-1] + 1]
        if np.array_equal(prediction[: len(wanted)], wanted):
            rest = prediction[len(wanted) :]
            is_copy = wanted[-1] in ends and ((rest < 0) | (rest == padding)).all()
            return prediction if is_copy else rest
    return prediction


def _looks_decoder_only(tokenizer: Any) -> bool:
    end = getattr(tokenizer, "eos_token_id", None)
    has_no_padding = end is not None and getattr(tokenizer, "pad_token_id", None) in (None, end)
    is_for_chat = bool(getattr(tokenizer, "chat_template", None))
    return has_no_padding or is_for_chat or getattr(tokenizer, "padding_side", None) == "left"
