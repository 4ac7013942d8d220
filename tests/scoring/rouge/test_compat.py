"""Each compat mode against its package, example by example."""

import jieba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import orchid_eval
from support import peers
from support.real_data import lines

pytestmark = pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")
LIN_TYPES = ["rouge1", "rouge2", "rouge4", "rougeL", "rougeLsum"]
PIECES = [
    *"abAÉé1İK好坏。！？?”’，.…",
    *[" "] * 5,
    "\n",
    "\r\n",
    "\u3000",
    "\x1c",
    "......",
    "……",
    "我们",
    "running",
    "cats",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=20)
SEGMENTERS = {"jieba": lambda text: " ".join(jieba.cut(text)), "char": " ".join, "space": str}
PACKAGES = {"rouge": peers.original_rouge, "rouge-chinese": peers.rouge_chinese}


def assert_equal_to(expected, name, types, **keywords):
    result = orchid_eval.score(
        name, rouge_types=types, details=True, use_aggregator=False, resamples=0, **keywords
    )
    np.testing.assert_allclose(peers.ours(result, types), expected, rtol=0, atol=1e-9)


def assert_set_package(package, name, tokenizer, predictions, references):
    segment = SEGMENTERS[tokenizer]
    expected = PACKAGES[package](list(map(segment, predictions)), list(map(segment, references)))
    inputs = {"predictions": predictions, "references": references}
    assert_equal_to(expected, name, list(peers.SET_TYPES), compat=package, tokenizer=tokenizer, **inputs)


@pytest.mark.parametrize("use_stemmer", [False, True])
@settings(max_examples=200)
@given(st.lists(st.tuples(TEXTS, TEXTS | st.lists(TEXTS, min_size=1, max_size=3)), min_size=1, max_size=6))
def test_rouge_score_on_any_text(use_stemmer, pairs):
    predictions, references = zip(*pairs, strict=True)
    expected = peers.rouge_score(predictions, references, LIN_TYPES, use_stemmer=use_stemmer)
    inputs = {"predictions": predictions, "references": references, "use_stemmer": use_stemmer}
    assert_equal_to(expected, "french_rouge", LIN_TYPES, compat="rouge-score", **inputs)


@pytest.mark.parametrize("package", PACKAGES)
@pytest.mark.parametrize("tokenizer", SEGMENTERS)
def test_set_packages_on_any_text(package, tokenizer):
    pairs = []

    # Gathered first, because `rouge` runs in a subprocess.
    @settings(max_examples=400)
    @given(TEXTS, TEXTS)
    def gather(prediction, reference):
        pairs.append((prediction, reference))

    gather()
    assert_set_package(package, "chinese_rouge", tokenizer, *zip(*pairs, strict=True))


@pytest.mark.parametrize("use_stemmer", [False, True])
def test_rouge_score_on_orangesum(data, use_stemmer):
    folder = data / "orangesum" / "summaries" / "abstracts"
    predictions, references = (
        [text.replace(". ", ".\n") for text in lines(folder / name)] for name in ("barthez.txt", "gold.txt")
    )
    expected = peers.rouge_score(predictions, references, LIN_TYPES, use_stemmer=use_stemmer)
    inputs = {"predictions": predictions, "references": references, "use_stemmer": use_stemmer}
    assert_equal_to(expected, "french_rouge", LIN_TYPES, compat="rouge-score", **inputs)


def test_rouge_score_on_sentences_longer_than_one_block_of_the_backtrace(data):
    articles = lines(data / "orangesum" / "summaries" / "abstracts" / "source_documents.txt")
    predictions, references = (
        [" ".join(articles[:6])],
        [f"{articles[4]}\n{articles[1]} {articles[6]} {articles[7]}"],
    )
    assert len(predictions[0].split()) > 1024
    expected = peers.rouge_score(predictions, references, LIN_TYPES)
    inputs = {"predictions": predictions, "references": references}
    assert_equal_to(expected, "french_rouge", LIN_TYPES, compat="rouge-score", **inputs)


@pytest.mark.parametrize("package", PACKAGES)
def test_set_packages_on_real_files(data, package):
    csds, french = data / "csds", data / "orangesum" / "summaries" / "abstracts"
    assert_set_package(
        package, "chinese_rouge", "jieba", lines(csds / "PGN_true_preds.txt"), lines(csds / "gold_refs.txt")
    )
    assert_set_package(
        package, "french_rouge", "space", lines(french / "mbart.txt"), lines(french / "gold.txt")
    )
