import doctest
import json
from itertools import pairwise

import numpy as np
import pytest
import rjieba
from hypothesis import given
from hypothesis import strategies as st

from orchid_eval import InputError
from orchid_eval.corpora import chunking
from orchid_eval.corpora.chunking import chunk_debate


def texts(*arguments, **options):
    return [chunk.text for chunk in chunk_debate(*arguments, **options)]


def check_cover(chunks, whole, budget, count):
    assert all(chunk.tokens == count(chunk.text) <= budget for chunk in chunks)
    assert all(chunk.text == whole[chunk.start : chunk.end] for chunk in chunks)
    assert all(one.start < other.start <= one.end < other.end for one, other in pairwise(chunks))
    ends = [0, *(chunk.end for chunk in chunks)]
    assert "".join(chunk.text[end - chunk.start :] for chunk, end in zip(chunks, ends, strict=False)) == whole


@pytest.mark.parametrize("name", ["guaimai", "leziren", "xiangxia_ziyou"])
@pytest.mark.parametrize("count", [len, lambda text: len(rjieba.cut(text)) + 2], ids=["characters", "words"])
def test_long_real_debates(data, name, count):
    stages = json.loads((data / "debates" / f"{name}.json").read_text(encoding="utf-8"))
    turns = [turn["text"] for stage in stages for turn in stage]
    whole = "\n".join(turns)
    assert len(whole) > 15_000
    for budget in (64, 512, 4096):
        chunks = chunk_debate(turns, budget, count)
        assert "".join(chunk.text for chunk in chunks) == whole
        check_cover(chunks, whole, budget, count)
        assert all(any(turn in chunk.text for chunk in chunks) for turn in turns if count(turn) < budget)
        overlapping = chunk_debate(turns, budget, count, overlap=budget // 4)
        check_cover(overlapping, whole, budget, count)
        shared = [count(whole[other.start : one.end]) - count("") for one, other in pairwise(overlapping)]
        assert 0 < np.median(shared) <= max(shared) <= budget // 4


@given(
    st.lists(st.text("好的。，！a. \n”", max_size=40), max_size=6),
    st.integers(4, 30),
    st.integers(0, 3),
    # The last count falls as a text grows, as a subword tokenizer's can.
    st.sampled_from(
        [len, lambda text: len(text.encode()), lambda text: len(text.replace("好的。", "x")) + 2]
    ),
)
def test_no_text_is_lost_and_no_chunk_is_too_long(turns, budget, overlap, count):
    check_cover(chunk_debate(turns, budget, count, overlap=overlap), "\n".join(turns), budget, count)


def test_cuts_fall_at_turns_then_sentences_then_clauses():
    assert texts(["一。二。", "三。四。五。"], 9) == ["一。二。\n", "三。四。五。"]
    assert texts(["一。二。", "三。四。五。"], 4) == ["一。二。", "\n三。", "四。五。"]
    assert texts("他说：“好。”然后，走了。", 11) == ["他说：“好。”", "然后，走了。"]
    assert texts("一二，三四五六七八", 5) == ["一二，", "三四五六七", "八"]
    assert texts("一。二。三。四。", 6, overlap=3) == ["一。二。三。", "三。四。"]
    assert texts([], 5) == texts("", 5) == []
    assert doctest.testmod(chunking) == (0, 1)


@pytest.mark.parametrize(
    "tokenizer",
    [list, iter, lambda text: {"input_ids": list(text), "mask": []}, lambda text: np.zeros((1, len(text)))],
)
def test_any_form_of_tokens_is_counted(tokenizer):
    assert texts("一二三四五", 3, tokenizer) == ["一二三", "四五"]


@pytest.mark.torch
def test_a_transformers_tokenizer_counts_its_special_tokens_and_stays_quiet():
    transformers, tokenizers = map(pytest.importorskip, ("transformers", "tokenizers"))
    model = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "[CLS]": 1, "[SEP]": 2}, unk_token="?"))
    model.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    model.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=model, model_max_length=5)
    assert texts("a b c d e f g", 5, tokenizer) == ["a b c ", "d e f ", "g"]
    assert not any(tokenizer.deprecation_warnings.values())


def test_the_tokenizer_sees_a_bounded_multiple_of_the_text():
    seen = []
    chunk_debate("好" * 200_000, 512, lambda text: seen.append(len(text)) or len(text))
    assert max(seen) <= 1024
    assert sum(seen) < 25 * 200_000


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("好", 2, lambda text: len(text) + 2), {}, "too small"),
        (("好", 0), {}, "1 or more"),
        (("好", 4), {"overlap": 4}, "from 0 to 3"),
        (("好", 4, "bert-base-chinese"), {}, "Give a tokenizer"),
        (("好", 4, str), {}, "tokens or their number"),
        (([{"text": "好"}], 4), {}, r"debate\[0\]"),
    ],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(InputError, match=message):
        chunk_debate(*arguments, **options)
