import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import orchid_eval
from orchid_eval import InputError, ScoreWarning
from orchid_eval.scoring.abstractiveness import metric as novelty
from orchid_eval.scoring.abstractiveness.metric import Abstractiveness, mark_copied
from support.modules import load_folder
from support.real_data import lines

NOVEL = [f"novel_{n}grams" for n in (1, 2, 3, 4)]


def one(prediction, source, **options):
    return orchid_eval.score("abstractiveness", predictions=[prediction], sources=[source], **options)


@pytest.mark.parametrize(
    ("folder", "published"),
    [("abstracts", [30.03, 67.15, 81.94, 88.3]), ("titles", [26.54, 66.70, 84.18, 91.12])],
)
def test_the_published_novel_ngrams(score, data, folder, published):
    gold, sources = (
        lines(data / f"orangesum/summaries/{folder}/{n}.txt") for n in ("gold", "source_documents")
    )
    result = score("abstractiveness", predictions=gold, sources=sources, compat="barthez")
    assert [100 * result[key] for key in NOVEL] == pytest.approx(published, abs=0.01)


def test_each_example_is_cut_in_its_own_language(score):
    result = score(
        "abstractiveness",
        predictions=["我们支持这个观点", "L’élève a du cœur", "oui"],
        sources=["我们反对这个观点。", "l'élève a du coeur", "non"],
    )
    # "oui" has no bigram, and so is not in those means.
    expected = [(1 / 4 + 0 + 1) / 3, (2 / 3 + 0) / 2, 1 / 2, 1 / 2]
    assert result == pytest.approx(
        dict(zip(NOVEL, expected, strict=True)) | {"repetition": 0, "length": 10 / 3}
    )


words = st.lists(st.sampled_from("abcd"), min_size=1, max_size=12)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=8))
def test_the_batches_agree_with_plain_sets(pairs):
    def grams(tokens, n):
        return {tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1)}

    predictions, sources = ([" ".join(tokens) for tokens in side] for side in zip(*pairs, strict=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(novelty, "_BATCH_CHARACTERS", 50)
        result = orchid_eval.score(
            "abstractiveness", predictions=predictions, sources=sources, use_aggregator=False
        )
    for row, (ours, theirs) in enumerate(pairs):
        for n, key in enumerate(NOVEL, 1):
            assert result[key][row] == len(grams(ours, n) - grams(theirs, n)) / max(len(grams(ours, n)), 1)
        assert result["repetition"][row] == (len(ours) - 1 - len(grams(ours, 2))) / max(len(ours) - 1, 1)


def test_the_papers_repetition_excuses_frequent_words_of_the_whole_corpus():
    frequent, rare = (
        " ".join(f"{stem}{n}" for n in range(size)) for stem, size in (("le", 500), ("mot", 5000))
    )
    corpus = {
        "predictions": ["le7 et le7", "Mot7 et mot7.", "a", "b"],
        "sources": [rare, "x", frequent, frequent],
    }
    assert orchid_eval.score("abstractiveness", **corpus, compat="barthez")["repetition"] == 1 / 4
    metric = Abstractiveness(compat="barthez")
    share = {name: column[:2] for name, column in corpus.items()}
    shared = {name: corpus[name] for name in metric.corpus_inputs()}
    assert (metric.share_statistics(share, shared) == metric.statistics(corpus)[:2]).all()
    with pytest.warns(ScoreWarning, match="whole test set"):
        one("chat chat", "le chat", compat="barthez")


@pytest.mark.parametrize(
    ("summary", "source", "unsupported"),
    [
        ("1 500 euros", "1.500 euros", 0),
        ("1\u202f500 euros", "mille cinq cents euros", 0),
        ("500 euros", "1 500 euros", 1),
        ("3,5 %", "3.50 pour cent", 0),
        ("3,5 %", "35 %", 1),
        ("dix pour cent", "10 %", 0),
        ("2 millions", "2 000 000", 0),
        ("2 millions", "2 milliards", 1),
        ("1,2 million", "un million deux cent mille", 0),
        ("97 ans, 71 ans", "quatre-vingt-dix-sept ans, soixante et onze ans", 0),
        ("80 ans", "quatre-vingts ans", 0),
        ("trois blessés", "entre deux et trois blessés", 0),
        ("cinq blessés", "entre deux et trois blessés", 1),
        ("en 2019 deux fois", "2 fois en 2019", 0),
        ("un vélo neuf sur M6, le Covid-19", "rien", 0),
        ("le 1er mai", "le 01/05/2020", 0),
        ("le 12 mars", "le 12 avril et le 3 mars", 1),
        ("en août", "le 3 août", 0),
        ("Lundi", "mardi", 1),
        ("un premier bilan", "le bilan", 0),
        ("deux morts", "un premier bilan", 1),
        ("six", "une deux trois", 1),
        ("84 ans", "quatre vingt quatre ans", 0),
        ("le 15 août, en février, en décembre", "le 15 aout, en fevrier, en decembre", 0),
        ("3 millions, 2,5 milliards, 4 millions", "3\nmillions, 2,5 Mds€, 4 M€", 0),
        ("125", "0.125", 1),
        ("le 12 mars 2020 et le 3 avril", "le 2020-03-12 et le 03.04.2021", 0),
        ("超过30亿元", "收入30多亿元", 0),
        ("3.5亿元", "公司去年的收入是 3.5 亿元", 0),
        ("3.5%，3.5亿", "百分之三点五，三点五亿", 0),
        ("1.1", "这一点一直没变", 1),
        ("15000元，2500人", "花了一万五，来了两千五", 0),
        ("10005元", "花了一万五", 1),
        ("30%", "三成网民支持", 0),
        ("亿万网民，千千万万家庭", "很多人", 0),
        ("3月12日，4月5日", "比赛的日期分别是2015-03-12和4 月 5 日", 0),
        ("2014年", "二〇一四年", 0),
        ("2015年", "二〇一四年", 1),
        ("３万５千人", "三万五千人", 0),
        ("1.2亿人", "有一亿两千万人参加了活动", 0),
        ("30%的人", "百分之三十的人", 0),
        ("一百零五人", "共有105人参加", 0),
        ("十五人", "共有50人参加", 1),
        ("三人受伤", "两人受伤", 1),
        ("1,500人", "共有1500人参加", 0),
        ("4月5日", "五月四日", 1),
        ("4月5号", "四月五日", 0),
        ("一个十分重要的观点，万一错了，一一反驳", "没有数字", 0),
    ],
)
def test_numbers_and_dates_that_the_source_lacks(summary, source, unsupported):
    assert one(summary, source, details=True, resamples=0)["unsupported_numbers"] == unsupported


@pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")
@given(
    *[st.text("019 .,/-零一两十万亿月日号cent mille mai\ud800", max_size=30)] * 2,
    st.sampled_from(["fr", "zh"]),
)
def test_any_text_scores_and_a_copy_is_never_novel(prediction, source, lang):
    result = one(prediction, source, lang=lang, details=True, resamples=0)
    assert all(0 <= result[key] <= 1 for key in [*NOVEL, "repetition", "unsupported_numbers"])
    copy = one(source, source, lang=lang, details=True, resamples=0)
    assert not any(copy[key] for key in [*NOVEL, "unsupported_numbers"])


@pytest.mark.parametrize(
    ("prediction", "source", "options", "message"),
    [
        ("", "il pleut", {}, "1 of 1 examples .* a prediction with no tokens"),
        ("il pleut", "...", {}, "1 of 1 examples .* a source with no tokens"),
        ("下雨", "今天下雨", {"lang": "fr"}, "lang='zh'"),
        ("下雨", "今天下雨", {"compat": "barthez"}, "lang='zh'"),
        ("été", "un été", {"lang": "zh"}, "lang='fr'"),
    ],
)
def test_likely_mistakes_are_named(prediction, source, options, message):
    with pytest.warns(ScoreWarning, match=message):
        one(prediction, source, **options)


def test_the_papers_words_cannot_be_chinese():
    with pytest.raises(InputError, match="cuts words at spaces"):
        one("下雨", "今天下雨", lang="zh", compat="barthez")


def test_combined_with_french_rouge():
    import evaluate

    both = evaluate.combine([load_folder("french_rouge"), load_folder("abstractiveness")])
    result = both.compute(predictions=["il pleut"], references=["il neige"], sources=["il pleut fort"])
    assert result.keys() == {"rouge1", "rouge2", "rougeL", *NOVEL, "repetition", "length"}
    assert (result["rouge1"], result["novel_1grams"], result["length"]) == (0.5, 0, 2)


def test_copied_tokens_are_marked():
    marks = mark_copied(
        Abstractiveness(), "Le chat noir dort sur le lit", "Un lit. Le chat dort sur le tapis."
    )
    assert marks == [("le", 2), ("chat", 2), ("noir", 0), ("dort", 3), ("sur", 3), ("le", 3), ("lit", 1)]


@pytest.mark.parametrize("alphabet", ["9", "abcdefgh ", ["我们", "支持", "观点", "三万", "反对"]])
def test_texts_at_the_limit_take_bounded_memory(alphabet):
    prediction, source = (
        "".join(random.Random(seed).choices(alphabet, k=200_000))[:200_000] for seed in (0, 1)
    )
    tracemalloc.start()
    try:
        assert one(prediction, source)["length"] >= 1
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()
