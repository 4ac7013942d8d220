"""Two real processes on loopback give the single-process result."""

import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning
from support import tiny_models, tiny_nli
from support.commands import run, run_python
from support.modules import ROOT

FRENCH = {
    "predictions": ["le chat dort", "il pleut fort", "oui", "le vent", "un lit", "il neige", "le chien"],
    "references": [
        "un chat dort",
        ["il pleut", "la pluie"],
        "non",
        "le vent fort",
        "le lit",
        "il gèle",
        "un chien",
    ],
}
CHINESE = {
    "predictions": ["我们支持", "这个观点", "很好", "反方认为", "正方", "学习很好", "支持学习"],
    "references": ["我们反对", "这个观点很好", "好", "正方认为", "正方支持", "学习", "反对学习"],
}
STANCES = {"predictions": [0, "con", 2, 0, "正方", 1, 1], "references": [0, 1, 1, 2, 0, 1, 0]}
MARKED = FRENCH | {"predictions": ["<think>Hum.</think>le chat", *FRENCH["predictions"][1:]]}
JUDGMENTS = {"items": [["A", "B"], ["B", "C"], ["A", "C"]] * 2 + [["A", "B"]], "best": list("ABCABAB")}
DETAILS = {"details": True, "resamples": 50}
CASES = {
    "stance": ("orchid_stance", DETAILS, STANCES),
    "chinese": ("chinese_rouge", DETAILS, CHINESE),
    "french by example": ("french_rouge", {"use_aggregator": False}, FRENCH),
    "cleaned": ("french_rouge", {"clean": True}, MARKED),
    "not cleaned": ("french_rouge", {}, MARKED),
    "novelty": (
        "abstractiveness",
        {"lang": "zh"},
        dict(zip(["predictions", "sources"], CHINESE.values(), strict=True)),
    ),
    "judgments": ("bws_score", {}, JUDGMENTS),
    "ratings": ("likert_score", {}, {"ratings": [1, 2, 4, 4, 5, 3, 3], "documents": list("aabbccc")}),
}
ENCODED = {"bertscore": {}, "bertscore with idf": {"idf": True, "use_aggregator": False}}


def single_process(case, size=7):
    name, options, inputs = case
    return orchid_eval.score(name, **options, **{key: column[:size] for key, column in inputs.items()})


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def launched(tmp_path_factory, made_up_data, tiny_classifier):
    """The cases, and what each rank found."""
    pytest.importorskip("accelerate")
    pytest.importorskip("bert_score")
    folder = tmp_path_factory.mktemp("ranks")
    encoder = {"model_type": tiny_models.save(folder / "bert", *tiny_models.bert()), "num_layers": 2}
    cases = CASES | {key: ("multilingual_bertscore", encoder | own, FRENCH) for key, own in ENCODED.items()}
    nli = {"model_type": tiny_models.save(folder / "nli", *tiny_nli.nli())}
    cases["sentences"] = ("faithfulness", nli | DETAILS, CASES["novelty"][2])
    plan = {"cases": cases, "classifier": tiny_classifier, "data": str(made_up_data)}
    plan["example"] = str(ROOT / "examples" / "pytorch_loop.py")
    (folder / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
    outcome = run(
        *(sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2),
        *("--master-addr", "127.0.0.1", "--master-port", free_port()),
        *(Path(__file__).with_name("rank.py"), folder),
        env={"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"},
    )
    assert outcome.status == 0, outcome.stderr
    assert not list(folder.glob("cache-*"))
    return cases, [json.loads((folder / f"rank-{rank}.json").read_text(encoding="utf-8")) for rank in (0, 1)]


@pytest.mark.torch
@pytest.mark.parametrize(("round_", "size"), [("7", 7), ("5", 5), ("empty rank", 7)])
@pytest.mark.parametrize("key", [*CASES, *ENCODED])
def test_every_rank_gets_the_single_process_result(launched, key, round_, size):
    cases, ranks = launched
    expected = single_process(cases[key], size)
    if key in ENCODED:  # Which texts share a batch can move the last bits of a float32.
        expected = {name: pytest.approx(value, abs=1e-6) for name, value in expected.items()}
    assert ranks[0][f"{key} {round_}"] == ranks[1][f"{key} {round_}"] == expected
    assert not [message for rank in ranks for message in rank[f"{key} {round_} warnings"] if "ids" in message]


@pytest.mark.torch
@pytest.mark.parametrize("round_", ["7", "empty rank"])
def test_every_rank_gets_every_examples_sentences_in_order(launched, round_):
    cases, ranks = launched
    expected = single_process(cases["sentences"])["sentences"]
    expected = [
        [each | {"score": pytest.approx(each["score"], abs=1e-6)} for each in own] for own in expected
    ]
    assert [rank[f"sentences {round_}"]["sentences"] for rank in ranks] == [expected] * 2


@pytest.mark.torch
@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("no examples", "No rank has an example"),
        ("bad row", "'maybe'"),
        ("bad option", "parse_text must be"),
        ("other options", "different settings"),
        ("ids on one rank", "some without"),
    ],
)
def test_a_mistake_on_one_rank_is_raised_on_all(launched, key, message):
    assert [message in rank[key] for rank in launched[1]] == [True, True]


@pytest.mark.torch
def test_warnings_speak_of_the_whole_set(launched):
    for rank in launched[1]:
        assert "unique across batches and ranks" in rank["local ids warnings"][0]
        assert rank["unreadable share"]["accuracy"] == 0.5
        assert "1 of 2 predictions are unreadable" in rank["unreadable share warnings"][0]


@pytest.mark.torch
def test_markup_in_one_share_is_warned_of_on_every_rank(launched):
    for found in launched[1]:
        [warning] = found["not cleaned empty rank warnings"]
        assert warning.startswith(
            "In the share of rank 1: The predictions hold reasoning or markup in 1 of 7"
        )
        assert not found["cleaned 7 warnings"]


@pytest.mark.torch
def test_without_the_flag_nothing_is_gathered(launched):
    second = launched[1][1]
    assert second["without the flag"]["accuracy"] == second["compute_metrics"]["accuracy"] == 0


@pytest.mark.torch
def test_trainer_and_the_plain_loop_count_each_of_95_turns_once(launched, made_up_data, tiny_classifier):
    from transformers import pipeline

    turns = orchid_eval.load_dataset("orchid", "stance", "all", data_dir=made_up_data)
    pairs = [{"text": turn["claim"], "text_pair": turn["utterance"]} for turn in turns]
    answers = pipeline("text-classification", tiny_classifier, device="cpu")(pairs, truncation=True)
    predictions = [answer["label"] for answer in answers]
    expected = orchid_eval.score("orchid_stance", predictions=predictions, references=turns["label"])
    assert 0 < expected["accuracy"] < 1
    for rank in launched[1]:
        assert rank["example"] == expected
        for scores in (rank["trainer False"], rank["trainer True"]):
            assert (scores["processes"], scores["eval_n"]) == (2, 95)
            assert {key: scores[f"eval_{key}"] for key in expected} == expected


THROUGH_FILES = """
import json, sys
sys.modules["transformers"] = None  # evaluate would spend seconds on importing it.
import evaluate, numpy
del sys.modules["transformers"]
folder, cache, process, inputs = sys.argv[1], sys.argv[2], int(sys.argv[3]), json.loads(sys.argv[4])
options = dict(num_process=2, process_id=process, cache_dir=cache, details=True, resamples=50)
results = []
for shares in ([[0, 2, 4, 6], [1, 3, 5, 0]], [[0, 2, 4], [1, 3, 0]], [[], [0, 1, 2]], [[0, 1, 2], []]):
    if len(results) != 1:  # The first module serves two rounds, the others one each.
        module = evaluate.load(folder, **options)
    rows = shares[process]
    if rows:
        predictions, references = ([column[row] for row in rows] for column in inputs.values())
        module.add_batch(predictions=predictions, references=numpy.array(references), ids=rows)
    results.append(module.compute())
print(json.dumps(results))
"""


def test_evaluates_own_num_process_over_rounds_in_a_row(tmp_path):
    def launch(process):
        folder = ROOT / "metrics" / "orchid_stance"
        return run_python(THROUGH_FILES, folder, tmp_path, process, json.dumps(STANCES)).json()

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(launch, (0, 1))
    assert first == [single_process(CASES["stance"], size) for size in (7, 5, 3, 3)]
    assert second == [None] * 4


def test_a_repeated_id_counts_once_in_one_process():
    module = orchid_eval.load("orchid_stance", distributed=True)
    module.add_batch(predictions=[0, 1], references=[0, 0], ids=["a", "b"])
    module.add(prediction=0, reference=0, id="a")
    assert module.compute()["accuracy"] == 0.5
    with pytest.warns(ScoreWarning, match="different examples"):
        assert module.compute(predictions=[0, 0], references=[0, 1], ids=[7, 7])["accuracy"] == 1


def test_a_launch_without_a_process_group_is_refused(monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(InputError, match="init_process_group"):
        orchid_eval.load("orchid_stance", distributed=True).compute(**STANCES)
