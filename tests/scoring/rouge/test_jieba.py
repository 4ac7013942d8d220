"""tokenizer="jieba" means jieba's tokens, whatever computes them and whatever the host does to jieba."""

import json

import jieba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import orchid_eval
from orchid_eval.scoring.rouge.chinese import ChineseRouge
from orchid_eval.scoring.text.segmentation import cut
from support.commands import run_python
from support.real_data import lines

PIECES = [
    *"的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年恤股制超光盘",
    *"aBTXcC019.%+#&_- ，。\n/:é\u3400\u9fd6\U00020000\uf900\ud800٣",
    *[
        "GPT-4",
        "4.8L",
        "a_b",
        "https://a.b/c?d=1",
        "T恤",
        "AA制",
        "C++",
        "AT&T",
        "卡拉OK",
        "\r\n",
        "辩论",
        "3.5%",
    ],
]
HAN = st.characters(min_codepoint=0x4E00, max_codepoint=0x9FFF)
MIXED = st.lists(st.sampled_from(PIECES) | HAN, max_size=30).map("".join)


@settings(max_examples=1500)
@given(MIXED)
def test_mixed_text(text):
    assert cut(text) == jieba.lcut(text)
    raw = ChineseRouge(normalize=False, keep_punctuation=True)
    assert raw.tokenize([text]) == [[token for token in jieba.cut(text) if token.strip()]]


@pytest.mark.parametrize("text", ["然后娜娜娜", "好\n汊纸纸纸八 GPT-4\n4.8L", "教授兰朝朝朝体汉莎"])
def test_ties_between_two_cuts_go_jiebas_way(text):
    assert cut(text) == jieba.lcut(text)


def test_real_posts_and_debates(data):
    texts = [json.loads(line)["text"] for line in lines(data / "nlpcc2016" / "gold_and_submission.jsonl")]
    debates = json.loads((data / "orchid" / "OrChiD.json").read_text(encoding="utf-8"))
    texts += [turn["utterance"] for debate in debates for turn in debate["debate"]]
    assert list(map(cut, texts)) == list(map(jieba.lcut, texts))


def test_user_dict_counts_for_its_call_alone(score, tmp_path):
    inputs = {"predictions": ["反方四辩"], "references": ["反方"]}
    before = score("chinese_rouge", **inputs)
    (tmp_path / "words.txt").write_text("\ufeff反方四辩 100 n\r\n", encoding="utf-8")
    assert score("chinese_rouge", **inputs, user_dict=tmp_path / "words.txt")["rouge1"] == 0
    assert score("chinese_rouge", **inputs) == before
    assert before["rouge1"] > 0


def test_user_dict_entries_are_normalised_like_the_text():
    assert ChineseRouge(user_dict=["ＡＩ辩手"]).tokenize(["AI辩手"]) == [["ai辩手"]]


@pytest.mark.parametrize(
    "call", ["orchid_eval.score(NAME, **inputs)", "orchid_eval.load(NAME).compute(**inputs)"]
)
def test_the_host_and_a_foreign_cache_change_nothing(tmp_path, call):
    program = f"""
import json, marshal, sys, tempfile, orchid_eval
NAME = "chinese_rouge"
with open(sys.argv[1] + "/jieba.cache", "wb") as cache:
    marshal.dump((dict(x=1), 1), cache)
import jieba, rjieba
jieba.setLogLevel(50)
jieba.add_word("我们支持", 10**9), jieba.del_word("杭研"), rjieba.add_word("我们支持", 10**9, None)
jieba.setLogLevel(10)
scores = []
for folder, options in [(sys.argv[1], dict(user_dict=["甲乙丙"])), ("/missing", {{}})]:
    tempfile.tempdir = folder
    inputs = dict(predictions=["我们支持这个观点", "网易杭研大厦"], references=["我们反对这个观点", "网易"])
    inputs |= options
    scores.append({call}["rouge1"])
print(json.dumps(scores))
"""
    outcome = run_python(program, tmp_path, env={"TMPDIR": tmp_path})
    assert outcome.json() == pytest.approx([(0.75 + 0.5) / 2] * 2)
    assert outcome.stderr == ""


def test_batches_score_as_jieba_itself_does(data):
    inputs = {
        "predictions": lines(data / "csds" / "lex_true_preds.txt"),
        "references": lines(data / "csds" / "gold_refs.txt"),
        "normalize": False,
        "use_aggregator": False,
    }
    assert orchid_eval.score("chinese_rouge", **inputs) == orchid_eval.score(
        "chinese_rouge", **inputs, tokenizer=jieba.lcut
    )
