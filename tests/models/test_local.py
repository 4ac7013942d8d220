"""Local models give what a plain loop over transformers gives."""

import json
from pathlib import Path

import pytest

from orchid_eval import InputError
from orchid_eval.models.asking import UnansweredError
from support import tiny_models

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.torch

TEXTS = ["Il pleut.", "a", "Le chat dort sur le toit de la maison.", "正方认为很好", "Bonjour à tous"]


def plain_loop(model, tokenizer, text, limit):
    if model.config.is_encoder_decoder:
        inputs, start = tokenizer(text, return_tensors="pt"), 0
    else:
        chat = [{"role": "user", "content": text}]
        inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
        start = inputs["input_ids"].shape[1]
    output = model.eval().generate(**inputs, max_new_tokens=limit, do_sample=False, num_beams=1)
    return tokenizer.decode(output[0, start:], skip_special_tokens=True)


def varied_bart():
    model, tokenizer = tiny_models.bart()
    model.config.init_std = 0.5
    return tiny_models.seeded(type(model), model.config), tokenizer


@pytest.mark.parametrize("build", [tiny_models.gpt, varied_bart])
def test_batches_equal_a_plain_greedy_loop(answers, tmp_path, monkeypatch, build):
    model, tokenizer = build()
    expected = [plain_loop(model, tokenizer, text, 12) for text in TEXTS]
    assert len(set(expected)) > 2
    model.generation_config.update(do_sample=True, temperature=5.0, num_beams=3)
    sizes, generate = [], type(model).generate

    def counting(self, **inputs):
        sizes.append(len(inputs["input_ids"]))
        return generate(self, **inputs)

    monkeypatch.setattr(type(model), "generate", counting)
    found = answers(tiny_models.save(tmp_path / "m", model, tokenizer), TEXTS, max_tokens=12, concurrency=3)
    assert [answer.written for answer in found] == expected
    assert sizes == [3, 2]
    assert {answer.finish for answer in found} == {"length"}


@pytest.mark.parametrize("room", [0, 2])
def test_a_batch_that_runs_out_of_memory_is_halved(answers, tmp_path, monkeypatch, room):
    model, tokenizer = tiny_models.gpt()
    expected = [plain_loop(model, tokenizer, text, 12) for text in TEXTS]
    folder, generate = tiny_models.save(tmp_path / "m", model, tokenizer), type(model).generate

    def in_little_memory(self, **inputs):
        if len(inputs["input_ids"]) > room:
            raise torch.OutOfMemoryError
        return generate(self, **inputs)

    monkeypatch.setattr(type(model), "generate", in_little_memory)
    if room:
        assert [answer.written for answer in answers(folder, TEXTS, max_tokens=12)] == expected
    else:
        with pytest.raises(UnansweredError, match="out of memory on one prompt"):
            answers(folder, TEXTS, max_tokens=12)


def test_an_answer_that_ends_is_not_counted_as_cut(answers, tmp_path):
    model, tokenizer = tiny_models.gpt()
    first, second = tokenizer.encode("正方")
    bias = [[[first], 100.0], [[first, second], 200.0], [[second, tokenizer.eos_token_id], 200.0]]
    folder = tiny_models.save(tmp_path / "m", model, tokenizer)
    (found,) = answers(folder, ["ab"], max_tokens=3, generation={"sequence_bias": bias})
    assert (found.text, found.finish, found.input_tokens, found.output_tokens) == ("正方", "stop", 3, 3)


def test_reasoning_that_the_template_opened_is_no_answer(answers, tmp_path):
    model, tokenizer = tiny_models.gpt()
    tokenizer.add_tokens(["<think>"], special_tokens=True)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    tokenizer.chat_template += "<think>"
    (found,) = answers(tiny_models.save(tmp_path / "m", model, tokenizer), ["ab"], max_tokens=5)
    assert (found.text, len(found.written) > len("<think>")) == ("", True)


def test_a_folder_that_was_saved_over_is_another_model(answers, tmp_path):
    model, tokenizer = tiny_models.gpt()
    answers(tiny_models.save(tmp_path / "m", model, tokenizer), "a", max_tokens=1)
    other = tiny_models.seeded(type(model), model.config, seed=1)
    with pytest.raises(InputError, match="revision was"):
        answers(tiny_models.save(tmp_path / "m", other, tokenizer), "a", max_tokens=1)


def test_a_models_own_code_is_never_run(answers, tmp_path):
    folder = Path(tiny_models.save(tmp_path / "m", *tiny_models.gpt()))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", encoding="utf-8")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModelForCausalLM": "own.M"}}
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    with pytest.raises(InputError, match="own code is never run"):
        answers(folder, "a")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("build", "options", "message"),
    [
        (tiny_models.bert, {}, "would be random"),
        (tiny_models.gpt, {"context_tokens": 513}, "takes 512 tokens"),
        (tiny_models.gpt, {"max_tokens": 512}, "no room"),
        (tiny_models.gpt, {"generation": {"custom_generate": "x/y"}}, "cannot set custom_generate"),
        (tiny_models.gpt, {"generation": {"temprature": 1}}, "temprature"),
    ],
)
def test_what_cannot_work_is_refused(answers, tmp_path, build, options, message):
    with pytest.raises(InputError, match=message):
        answers(tiny_models.save(tmp_path / "m", *build()), "a", **options)
