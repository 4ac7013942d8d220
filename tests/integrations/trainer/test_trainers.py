"""Real trainers on tiny models."""

import json
from pathlib import Path

import numpy as np
import pytest

import orchid_eval
from support import tiny_models
from support.modules import load_folder

pytest.importorskip("accelerate")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytestmark = [pytest.mark.torch, pytest.mark.filterwarnings("ignore:.*pin_memory")]

TURNS = ["我们支持", "我们反对这个观点", "支持，反对", "很好", "反对", "混合观点", "支持这个"]
STANCES = [0, 1, 2, 0, 1, 2, 0]
ARTICLES = ["le chat dort sur le lit", "il pleut ce soir", "le vent souffle", "un chat noir", "il neige ici"]
SUMMARIES = ["le chat", "il pleut", "le vent", "le chat dort", "il neige"]
QUIET = {"use_cpu": True, "report_to": "none", "disable_tqdm": True, "per_device_eval_batch_size": 2}
EVAL_MODES = {
    "inputs and loss": {"include_for_metrics": ["inputs", "loss"]},
    "list of batches": {"eval_do_concat_batches": False, "include_for_metrics": ["inputs"]},
    "batch by batch": {"batch_eval_metrics": True, "include_for_metrics": ["inputs"]},
}


def keeping_the_best(key, steps):
    every = {"eval_strategy": "steps", "eval_steps": steps // 3, "save_steps": steps // 3, "max_steps": steps}
    return every | {"load_best_model_at_end": True, "metric_for_best_model": key, "learning_rate": 0.02}


def classification_trainer(folder, **arguments):
    tokenizer = tiny_models.bert_tokenizer()
    config = transformers.BertConfig(
        vocab_size=len(tokenizer), id2label=dict(enumerate(["pro", "con", "mixed"])), **tiny_models.BERT_SHAPE
    )
    config.initializer_range = 0.2
    rows = [tokenizer(text) | {"label": label} for text, label in zip(TURNS, STANCES, strict=True)]
    return transformers.Trainer(
        tiny_models.seeded(transformers.BertForSequenceClassification, config),
        transformers.TrainingArguments(str(folder), **QUIET, **arguments),
        train_dataset=rows,
        eval_dataset=rows,
        processing_class=tokenizer,
        compute_metrics=orchid_eval.compute_metrics("orchid_stance"),
    )


def generating_trainer(folder, model, tokenizer, rows, names="french_rouge", **arguments):
    return transformers.Seq2SeqTrainer(
        model,
        transformers.Seq2SeqTrainingArguments(
            str(folder), **QUIET, **{"predict_with_generate": True} | arguments
        ),
        data_collator=transformers.DataCollatorForSeq2Seq(tokenizer),
        train_dataset=rows,
        eval_dataset=rows,
        processing_class=tokenizer,
        compute_metrics=orchid_eval.compute_metrics(names, tokenizer),
    )


def summarisation_trainer(folder, model=None, **arguments):
    untrained, tokenizer = tiny_models.bart()
    rows = [tokenizer(text, text_target=summary) for text, summary in zip(ARTICLES, SUMMARIES, strict=True)]
    return generating_trainer(
        folder, model or untrained, tokenizer, rows, generation_max_length=16, **arguments
    )


def logged(scores, result):
    return {key: scores[f"eval_{key}"] for key in result}


def best_logged(trainer, key):
    """The saved log's entry for the checkpoint that Trainer chose, which must be the best by `key`."""
    last = Path(trainer.args.output_dir, f"checkpoint-{trainer.state.global_step}", "trainer_state.json")
    history = [entry for entry in json.loads(last.read_text(encoding="utf-8"))["log_history"] if key in entry]
    assert len({entry[key] for entry in history}) > 1
    best = max(history, key=lambda entry: entry[key])
    assert Path(trainer.state.best_model_checkpoint).name == f"checkpoint-{best['step']}"
    return best


def test_trainer_keeps_the_best_classifier(tmp_path):
    trainer = classification_trainer(tmp_path, **keeping_the_best("macro_f1", 12))
    trainer.train()
    logits = trainer.predict(trainer.eval_dataset).predictions
    expected = orchid_eval.score("orchid_stance", predictions=logits.argmax(axis=1), references=STANCES)
    assert logged(best_logged(trainer, "eval_macro_f1"), expected) == expected


@pytest.mark.parametrize("mode", EVAL_MODES)
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_every_way_of_evaluating_a_classifier_agrees(tmp_path, mode, dtype):
    def scores(**arguments):
        trainer = classification_trainer(tmp_path, **arguments)
        trainer.model.to(getattr(torch, dtype)).config.output_hidden_states = True  # A tuple of predictions.
        return logged(trainer.evaluate(), ["accuracy", "macro_f1"])

    plain = scores()
    assert plain["accuracy"] > 0
    assert scores(**EVAL_MODES[mode]) == plain


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    trainer = summarisation_trainer(tmp_path_factory.mktemp("bart"), **keeping_the_best("rougeL", 36))
    trainer.train()
    ids = trainer.predict(trainer.eval_dataset).predictions
    return trainer, trainer.processing_class.batch_decode(np.where(ids < 0, 1, ids), skip_special_tokens=True)


def test_seq2seq_trainer_keeps_the_best_summariser(trained):
    trainer, summaries = trained
    expected = orchid_eval.score("french_rouge", predictions=summaries, references=SUMMARIES)
    assert logged(best_logged(trainer, "eval_rougeL"), expected) == expected


@pytest.mark.parametrize("mode", EVAL_MODES)
def test_every_way_of_evaluating_a_summariser_agrees_with_two_metrics(tmp_path, trained, mode):
    pytest.importorskip("bert_score")
    encoder = {"model_type": tiny_models.save(tmp_path / "bert", *tiny_models.bert()), "num_layers": 2}
    names = {"french_rouge": {}, "multilingual_bertscore": encoder}
    pairs = {"predictions": trained[1], "references": SUMMARIES}
    expected = orchid_eval.score("french_rouge", **pairs)
    expected |= orchid_eval.score("multilingual_bertscore", **pairs, **encoder)
    scores = summarisation_trainer(tmp_path, trained[0].model, names=names, **EVAL_MODES[mode]).evaluate()
    assert logged(scores, expected) == pytest.approx(expected, abs=1e-6)


GROUPED = {"train_sampling_strategy": "group_by_length"}


def test_a_classifiers_references_follow_rows_that_are_grouped_by_length(tmp_path):
    trainer = classification_trainer(tmp_path, **GROUPED)
    trainer.preprocess_logits_for_metrics = lambda logits, labels: labels  # A perfect model.
    names = [["正方", "con", "mixed"][stance] for stance in STANCES]
    trainer.compute_metrics = orchid_eval.compute_metrics("orchid_stance", references=names)
    output = trainer.predict(trainer.eval_dataset)
    assert output.label_ids.tolist() != STANCES
    assert output.metrics["test_accuracy"] == 1
    trainer.compute_metrics = orchid_eval.compute_metrics("orchid_stance", references=["mixed", *names[1:]])
    with pytest.raises(orchid_eval.InputError, match="group_by_length"):
        trainer.evaluate()


@pytest.mark.parametrize("mode", ["inputs and loss", "batch by batch"])
def test_a_summarisers_texts_follow_rows_that_are_grouped_by_length(tmp_path, trained, mode):
    trainer = summarisation_trainer(tmp_path, trained[0].model, **GROUPED, **EVAL_MODES[mode])
    names, tokenizer = ["french_rouge", "abstractiveness"], trainer.processing_class
    references = [f"{summary}€" for summary in SUMMARIES]  # The tokenizer loses the sign.
    trainer.compute_metrics = orchid_eval.compute_metrics(
        names, tokenizer, references=references, sources=ARTICLES
    )
    expected = orchid_eval.score("french_rouge", predictions=trained[1], references=references)
    expected |= orchid_eval.score("abstractiveness", predictions=trained[1], sources=ARTICLES)
    assert logged(trainer.evaluate(), expected) == expected
    trainer.compute_metrics = orchid_eval.compute_metrics(names, tokenizer, sources=ARTICLES)
    with pytest.raises(orchid_eval.InputError, match="group_by_length"):
        trainer.evaluate()


@pytest.mark.parametrize(("device", "message"), [(None, "Cannot load"), ("gpu", "cannot be used")])
def test_a_missing_model_or_device_fails_before_training(tmp_path, device, message):
    pytest.importorskip("bert_score")
    with pytest.raises(orchid_eval.InputError, match=message):
        orchid_eval.compute_metrics(
            "multilingual_bertscore",
            tiny_models.bert_tokenizer(),
            model_type=tmp_path,
            num_layers=1,
            device=device,
        )


def test_forgetting_to_generate_names_the_fix(tmp_path):
    with pytest.raises(orchid_eval.InputError, match="predict_with_generate"):
        summarisation_trainer(tmp_path, predict_with_generate=False).evaluate()


@pytest.mark.parametrize("mode", EVAL_MODES)
def test_a_decoder_only_model_is_scored_on_what_it_adds(tmp_path, mode):
    model, tokenizer = tiny_models.gpt()
    model.eval().generation_config.update(max_new_tokens=6, suppress_tokens=[0, 1, 2, 3])
    prompts = [f"Résumé : {article}" for article in ARTICLES]
    added = []
    for prompt in prompts:
        ids = tokenizer(prompt, return_tensors="pt")
        added.append(tokenizer.decode(model.generate(**ids)[0, ids["input_ids"].shape[1] :]))
    # Trainer also computes a loss, for which labels must be as long as the inputs.
    rows = [
        tokenizer(prompt) | {"labels": [-100] * (len(prompt) - 6) + tokenizer.encode(answer)}
        for prompt, answer in zip(prompts, added, strict=True)
    ]
    scores = generating_trainer(tmp_path, model, tokenizer, rows, **EVAL_MODES[mode]).evaluate()
    assert scores["eval_rouge1"] == 1.0


@pytest.mark.parametrize(("given", "strategy"), [("folder", "simple"), ("pipeline", "bootstrap")])
def test_the_evaluator_needs_no_averaging_option(tmp_path, given, strategy):
    import datasets
    import evaluate

    trainer = classification_trainer(tmp_path)
    model = tiny_models.save(tmp_path, trainer.model, trainer.processing_class)
    evaluator = evaluate.evaluator("text-classification")
    if given == "pipeline":
        model = transformers.pipeline("text-classification", model, device="cpu")
        # The workaround in docs/training.md: evaluate 0.4.6 looks for a class that transformers 5 dropped.
        evaluator.prepare_pipeline = lambda model_or_pipeline, **_: model_or_pipeline
    result = evaluator.compute(
        model,
        datasets.Dataset.from_dict({"text": TURNS, "label": STANCES}),
        metric=load_folder("orchid_stance"),
        strategy=strategy,
        n_resamples=20,
        random_state=0,
    )
    expected = logged(trainer.evaluate(), ["accuracy", "macro_f1"])
    assert {
        key: result[key] if strategy == "simple" else result[key]["score"] for key in expected
    } == expected
