"""The modules as evaluate users drive them."""

import copy
import json
import multiprocessing
import operator
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import evaluate
import numpy as np
import pytest

import orchid_eval
from support.commands import run_python
from support.modules import ROOT, load_folder

ZH, FR = "chinese_rouge", "french_rouge"
DEBATE = {"predictions": ["我们支持这个观点"], "references": ["我们反对这个观点"]}


@pytest.fixture(params=[load_folder, orchid_eval.load], ids=["folder", "package"])
def load(request):
    return request.param


def test_details_keep_the_keys_and_add_precision_and_recall(score):
    inputs = {"predictions": ["le vent"], "references": ["le vent souffle fort"]}
    result = score(FR, **inputs, details=True)
    assert (result["rouge1_precision"], result["rouge1_recall"], result["n"]) == (1.0, 0.5, 1)
    assert score(FR, **inputs).items() <= result.items()
    assert json.loads(json.dumps(result)) == result


def test_add_takes_one_reference_or_several(load):
    module = load(FR)
    module.add(prediction="oui", reference="oui")
    module.add(prediction="non", reference=["si", "jamais"])
    assert len(module) == 2
    assert module.compute()["rouge1"] == 0.5
    with pytest.raises(ValueError, match="no examples"):
        module.compute()


def test_add_checks_before_anything_is_cast(load):
    module = load(FR)
    module.add(prediction="oui", reference="oui")
    with pytest.raises(ValueError, match=r"predictions\[1\] is nan"):
        module.add(prediction=float("nan"), reference="nan")
    with pytest.raises(ValueError, match="give options to load"):
        module.add_batch(predictions=["a"], references=["a"], use_stemmer=True)
    assert module.compute()["rouge1"] == 1


def test_batches_of_different_forms_and_a_reused_buffer(load):
    module, buffer = load("orchid_stance"), np.array([0, 1])
    module.add_batch(predictions=buffer, references=["pro", "con"])
    buffer[:] = 2
    module.add_batch(predictions=[], references=[])
    module.add_batch(predictions=np.eye(3), references=np.array([0, 1, 1]))
    assert module.compute(predictions=["混合"], references=[2])["accuracy"] == pytest.approx(5 / 6)


def test_compute_options_apply_to_added_rows_and_override_those_of_load(load):
    module = load(ZH, tokenizer="space")
    module.add_batch(**DEBATE)
    assert module.compute(tokenizer="char")["rouge2"] == pytest.approx(4 / 7)


def test_a_failed_compute_keeps_the_rows(load):
    module = load("orchid_stance")
    module.add_batch(predictions=["oui", "con"], references=["oui", "pro"])
    with pytest.raises(ValueError, match="label_map"):
        module.compute()
    assert module.compute(label_map={"oui": "pro"})["accuracy"] == 0.5
    module.add(prediction="pro", reference="pro")
    module.reset()
    assert len(module) == 0


def test_load_refuses_what_it_would_otherwise_swallow(load):
    with pytest.raises(ValueError, match="Did you mean 'tokenizer'"):
        load(ZH, tokeniser="char")
    with pytest.raises(ValueError, match="no configuration 'char'"):
        load(ZH, config_name="char")


def test_combine_keeps_load_options_and_gives_distinct_keys(load):
    combined = evaluate.combine([load(ZH, to_simplified=True), load(FR, tokenizer="char")])
    combined.add(prediction="學習", reference="学习")
    combined.add_batch(predictions=["學習"], references=["学习"])
    result = combined.compute()
    assert (result["chinese_rouge_rouge1"], result["french_rouge_rouge1"], len(result)) == (1, 0, 6)


def test_combine_skips_another_modules_option_with_one_warning(load):
    combined = evaluate.combine([load(ZH), load(FR)])
    inputs = {"predictions": ["chats"], "references": ["chat"], "use_stemmer": True, "sources": ["x"]}
    with pytest.warns(UserWarning, match="chinese_rouge has no option 'use_stemmer'") as caught:
        results = [combined.compute(**inputs) for _ in range(2)]
    assert len(caught) == 1
    assert (results[1]["chinese_rouge_rouge1"], results[1]["french_rouge_rouge1"]) == (0, 1)


def test_combine_passes_optional_inputs_on(load):
    combined = evaluate.combine([load("bws_score")])
    combined.add_batch(items=[["A", "B", "C"]], best=["A"], worst=["C"])
    combined.add(items=["A", "B"], best="B")
    assert combined.compute()["scores"] == {"A": 0, "B": 50, "C": -100}


def test_two_jobs_with_one_cache_folder(load, tmp_path):
    first, second = (load(FR, cache_dir=str(tmp_path)) for _ in range(2))
    first.add(prediction="oui", reference="oui")
    second.add(prediction="oui", reference="non")
    assert (first.compute()["rouge1"], second.compute()["rouge1"]) == (1, 0)
    assert not list(tmp_path.iterdir())


def test_threads_share_one_module(load):
    module = load(FR)

    def hits(count):
        return module.compute(predictions=["a"] * 32, references=["a"] * count + ["b"] * (32 - count))[
            "rouge1"
        ]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(hits, range(33))) == [count / 32 for count in range(33)]


def test_copies_and_spawned_workers_keep_options_and_pending_rows():
    modules = []
    for load in (load_folder, orchid_eval.load):
        fresh, pending, used = (load(ZH, tokenizer="char") for _ in range(3))
        pending.add_batch(predictions=["甲乙"], references=["丙丁"])
        used.compute(predictions=["甲乙"], references=["丙丁"])
        modules += [fresh, pending, used]
    compute = operator.methodcaller("compute", **DEBATE)
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        elsewhere = list(pool.map(compute, modules))
    for results in (elsewhere, map(compute, copy.deepcopy(modules)), map(compute, modules)):
        assert [result["rouge2"] for result in results] == pytest.approx([4 / 7, 2 / 7, 4 / 7] * 2)


def test_no_network_empty_caches_and_an_ascii_locale(tmp_path):
    program = """
import json, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        attempts.append(event)
        raise OSError("no network")
attempts = []
sys.addaudithook(refuse)
import evaluate, orchid_eval
pro = ["\\u6b63\\u65b9"]
options = {"orchid_stance": {}, "french_rouge": dict(tokenizer="char", use_stemmer=True),
           "chinese_rouge": dict(to_simplified=True, user_dict=sys.argv[2])}
scores = [
    next(iter(load(name).compute(predictions=pro, references=pro, **options[name]).values()))
    for name in options
    for load in (orchid_eval.load, lambda name: evaluate.load(f"{sys.argv[1]}/metrics/{name}"))
]
print(json.dumps([scores, attempts]))
"""
    (tmp_path / "words.txt").write_text("正方\n", encoding="utf-8")
    caches = {name: tmp_path / name for name in ("HOME", "HF_HOME", "HF_MODULES_CACHE", "HF_METRICS_CACHE")}
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    env = caches | locale | {"HF_EVALUATE_OFFLINE": "0"}
    assert run_python(program, ROOT, tmp_path / "words.txt", env=env).json() == [[1.0] * 6, []]


def test_load_needs_no_writable_folder():
    program = """
import orchid_eval
module = orchid_eval.load("french_rouge")
module.add(prediction="oui", reference="oui")
print(module.compute()["rouge1"])
"""
    # No user can make a folder under a device, not even root.
    nowhere = dict.fromkeys(["HOME", "HF_HOME", "HF_MODULES_CACHE", "HF_METRICS_CACHE"], f"{os.devnull}/x")
    assert run_python(program, env=nowhere).json() == 1
