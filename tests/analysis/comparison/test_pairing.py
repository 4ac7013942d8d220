"""Real outputs pass the check on pairing; with some rows misplaced, it says how many."""

import re

import numpy as np
import pytest

from orchid_eval import ScoreWarning, compare
from orchid_eval.analysis.comparison.pairing import pairing_doubts
from support.real_data import lines

SETS = [
    ("orangesum/summaries/abstracts", "gold.txt", "*b[ae]rt*.txt"),
    ("orangesum/summaries/titles", "gold.txt", "*b[ae]rt*.txt"),
    ("csds", "gold_refs.txt", "*_preds.txt"),
]
# Few words for many texts, so that unrelated ones share some.
WORDS = "杭州 广州 深圳 成都 北京 上海 开放 涨价 搬迁 反对 支持 计划 今天 明年 地铁 市场 剧院 机场 工厂"


def doubts(systems, references):
    return list(
        pairing_doubts(
            {name: {"predictions": own, "references": references} for name, own in systems.items()}
        )
    )


def estimate(predictions, references):
    (doubt,) = doubts({"ours": predictions}, references)
    return int(re.search(r"about (\d+) %", doubt)[1])


def misplaced(texts, count):
    order = np.arange(len(texts))
    moved = np.random.default_rng(0).choice(order, count, replace=False)
    order[moved] = np.roll(moved, 1)
    return [texts[row] for row in order]


@pytest.mark.parametrize(("folder", "gold", "pattern"), SETS)
@pytest.mark.parametrize("size", [30, 100, None])
def test_real_systems_give_no_warning(data, folder, gold, pattern, size):
    systems = {file.stem: lines(file)[:size] for file in (data / folder).glob(pattern)}
    assert len(systems) >= 4
    assert doubts(systems, lines(data / folder / gold)[:size]) == []


def test_a_weak_system_is_not_taken_for_a_misplaced_one(data):
    folder = data / "orangesum/summaries/abstracts"
    first_sentences = [text.split(".")[0] for text in lines(folder / "source_documents.txt")]
    assert doubts({"lead": first_sentences}, lines(folder / "gold.txt")) == []


@pytest.mark.parametrize(("folder", "gold", "pattern"), SETS)
@pytest.mark.parametrize(("share", "error"), [(0.1, 4), (405 / 800, 7), (1, 1)])
def test_the_share_of_misplaced_rows_is_estimated(data, folder, gold, pattern, share, error):
    outputs = lines(min((data / folder).glob(pattern)))
    found = estimate(misplaced(outputs, round(share * len(outputs))), lines(data / folder / gold))
    assert found == pytest.approx(100 * share, abs=error)


def test_rows_out_of_step_are_found_in_a_set_too_large_to_check_whole(data, monkeypatch):
    monkeypatch.setattr("orchid_eval.analysis.comparison.pairing._RUN_LENGTH", 50)
    outputs, gold = (lines(data / "orangesum/summaries/titles" / name) for name in ("mbart.txt", "gold.txt"))
    assert estimate([*outputs[:1200], *outputs[1201:], ""], gold) == pytest.approx(20, abs=7)


def test_outputs_of_other_examples(data):
    outputs, gold = lines(data / "csds/fast_rl_true_preds.txt"), lines(data / "csds/gold_refs.txt")
    assert estimate(outputs[:200] + outputs[600:], gold[:400]) == pytest.approx(50, abs=5)


def test_compare_warns_of_a_half_shuffled_file_and_names_a_row():
    generator = np.random.default_rng(0)
    gold = ["，".join(generator.choice(WORDS.split(), 8, replace=False)) for _ in range(48)]
    outputs = [text[:18] + "因此，所以" for text in gold]
    systems = {"whole": outputs, "half": outputs[1:24] + outputs[:1] + outputs[24:]}
    with pytest.warns(ScoreWarning) as caught:
        compare("chinese_rouge", systems, gold, resamples=0)
    (warning,) = caught
    found = re.match(r"'half': about (\d+) %.*Prediction (\d+) fits reference (\d+)", str(warning.message))
    assert 30 <= int(found[1]) <= 70
    assert int(found[3]) == int(found[2]) + 1


@pytest.mark.parametrize("text", ["", "...", "à remplir"])
def test_texts_that_tell_nothing_are_left_to_other_checks(text):
    assert doubts({"ours": [f"résumé à remplir {row}" for row in range(40)]}, [text] * 40) == []
