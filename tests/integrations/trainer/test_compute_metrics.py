"""What Trainer can hand to compute_metrics, without torch."""

import json
import pickle
import warnings
from types import SimpleNamespace

import numpy as np
import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning, compute_metrics
from support import tiny_models

pytestmark = pytest.mark.filterwarnings("error::orchid_eval.ScoreWarning")

PAD, END, UNKNOWN = 0, 1, 2


class Letters:
    """A token is a code point. Like a real tokenizer, it cannot decode a negative id."""

    pad_token_id, eos_token_id, unk_token_id = PAD, END, UNKNOWN
    padding_side = "right"

    def batch_decode(self, rows, skip_special_tokens):
        return ["".join(chr(i) for i in row if i not in (PAD, END, UNKNOWN)) for row in rows]


class SpacedLetters(Letters):
    """Like BERT's, it puts a space between any two Chinese characters."""

    def encode(self, text):
        return list(map(ord, " ".join(text)))


def ids(texts, fill=-100, left=False):
    width = max(map(len, texts))
    padded = [(text.rjust if left else text.ljust)(width, "~") for text in texts]
    return np.array([[fill if letter == "~" else ord(letter) for letter in text] for text in padded])


def evaluation(predictions, labels, inputs=None):
    return SimpleNamespace(predictions=predictions, label_ids=labels, inputs=inputs)


PREDICTIONS = ["le chat dort", "il pleut fort ce soir", "oui"]
REFERENCES = ["un chat noir dort", "il pleut", "non"]
SOURCES = ["le chat mange et dort", "ce soir il pleut", "oui et non"]
LOGITS = np.array([[3.0, 1, 0], [0, 2, 1], [0, 1, 4], [5, 0, 0]], dtype=np.float32)
LABELS = np.array([0, 1, 2, 1])


def rouge(predictions=PREDICTIONS, references=REFERENCES, name="french_rouge", **options):
    return orchid_eval.score(name, predictions=predictions, references=references, **options)


def test_minus_100_is_dropped_on_both_sides_and_scores_are_plain_floats():
    result = compute_metrics("french_rouge", Letters())(evaluation(ids(PREDICTIONS), ids(REFERENCES)))
    assert result == rouge()
    assert result["rouge1"] == pytest.approx((4 / 7 + 4 / 7) / 3)
    assert {type(value) for value in result.values()} == {float}


@pytest.mark.parametrize(
    "shape",
    [
        lambda logits: logits,
        lambda logits: (logits, np.zeros((4, 7, 16))),
        lambda logits: [logits[:3], logits[3:]],
        lambda logits: [(logits[:3], np.zeros((3, 7, 16))), (logits[3:], np.zeros((1, 5, 16)))],
        lambda logits: logits.argmax(axis=1),
        lambda logits: [logits[:3].argmax(axis=1), logits[3:].argmax(axis=1)],
    ],
)
@pytest.mark.parametrize("labels", [LABELS, LABELS[:, None], [LABELS[:3], LABELS[3:]]])
def test_logits_in_every_container(shape, labels):
    result = compute_metrics("orchid_stance", Letters())(evaluation(shape(LOGITS), labels))
    assert result == pytest.approx(
        {"accuracy": 0.75, "macro_f1": 7 / 9, "f1_pro": 2 / 3, "f1_con": 2 / 3, "f1_mixed": 1}
    )


def test_generated_ids_as_a_list_of_batches_of_different_widths():
    batches = [[ids(texts[:2]), ids(texts[2:])] for texts in (PREDICTIONS, REFERENCES)]
    assert compute_metrics("french_rouge", Letters())(evaluation(*batches)) == rouge()
    assert compute_metrics("french_rouge", Letters())(tuple(batches)) == rouge()


def test_batches_accumulate_survive_pickling_and_leave_nothing_for_the_next_round():
    compute = compute_metrics("french_rouge", Letters())
    for _ in range(2):
        assert compute(evaluation(ids(PREDICTIONS[:2]), ids(REFERENCES[:2])), compute_result=False) == {}
        compute = pickle.loads(pickle.dumps(compute))
        assert compute(evaluation(ids(PREDICTIONS[2:]), ids(REFERENCES[2:])), compute_result=True) == rouge()


def test_logits_for_every_token_name_the_fix_and_leave_nothing_behind():
    compute = compute_metrics("french_rouge", Letters())
    compute(evaluation(ids(["a"]), ids(["b"])), compute_result=False)
    for logits in (np.zeros((3, 5, 99)), (np.zeros((3, 5, 99)), None), np.zeros((3, 3))):
        with pytest.raises(InputError, match="predict_with_generate"):
            compute(evaluation(logits, ids(REFERENCES)))
    assert compute(evaluation(ids(PREDICTIONS), ids(REFERENCES))) == rouge()


PROMPTS = ["Résumé : il pleut", "Résumé : le vent"]
ANSWERS = ["soleil", "vent fort"]
GOLD = ["soleil", "vent"]


def generated(prompts):
    return np.hstack([prompts, ids(ANSWERS, PAD)])


@pytest.mark.parametrize("labels", [ids(GOLD), ids(GOLD, left=True), ids(["~~~~" + text for text in GOLD])])
def test_the_prompt_is_not_scored(labels):
    prompts = ids(PROMPTS, PAD, left=True)
    result = compute_metrics("french_rouge", Letters())(evaluation(generated(prompts), labels, prompts))
    assert result == rouge(ANSWERS, GOLD)


def test_prompts_of_batches_that_trainer_joined():
    joined = ids([prompt + answer for prompt, answer in zip(PROMPTS, ANSWERS, strict=True)])
    result = compute_metrics("french_rouge", Letters())(evaluation(joined, ids(GOLD), ids(PROMPTS)))
    assert result == rouge(ANSWERS, GOLD)


def test_an_empty_continuation_is_empty_not_the_prompt():
    outputs = evaluation(ids(["il pleut\x01"]), ids(["il pleut"]), ids(["il pleut"]))
    with pytest.warns(ScoreWarning, match="empty"):
        assert compute_metrics("french_rouge", Letters())(outputs)["rouge1"] == 0


def training_layout():
    """Inputs that hold the answer, and labels that mask the prompt."""
    inputs = ids([prompt + gold for prompt, gold in zip(PROMPTS, GOLD, strict=True)], PAD)
    return inputs, ids(["~" * len(prompt) + gold for prompt, gold in zip(PROMPTS, GOLD, strict=True)])


def test_labels_that_mask_the_prompt():
    inputs, labels = training_layout()
    predictions = ids([prompt + answer for prompt, answer in zip(PROMPTS, ["pluie", "vent"], strict=True)])
    compute = compute_metrics("french_rouge", Letters())
    assert compute(evaluation(predictions, labels, inputs))["rouge1"] == 0.5
    with pytest.warns(ScoreWarning, match="include_for_metrics"):
        assert compute(evaluation(predictions, labels))["rouge1"] == 0.5


def test_answers_that_leak_into_the_inputs_are_refused():
    inputs, labels = training_layout()
    for predictions in (generated(inputs), np.roll(inputs, -1, axis=1)):  # Generated; teacher-forced.
        with pytest.raises(InputError, match=r"inputs hold the answers|shifted by one token"):
            compute_metrics("french_rouge", Letters())(evaluation(predictions, labels, inputs))


def test_a_decoder_only_model_without_inputs_warns():
    tokenizer = Letters()
    tokenizer.padding_side = "left"
    with pytest.warns(ScoreWarning) as warned:
        compute_metrics("french_rouge", tokenizer)(evaluation(generated(ids(PROMPTS, PAD, True)), ids(GOLD)))
    # The repeated prompt also looks like a heading.
    cause, symptom = (str(warning.message) for warning in warned)
    assert "include_for_metrics" in cause and "'Résumé :'" in symptom


@pytest.mark.parametrize("start", ["\x00", "\x01", ""])
def test_an_encoder_decoder_may_copy_its_input(start):
    outputs = evaluation(ids([f"{start}il pleut\x01\x00"]), ids(["il pleut"]), ids(["il pleut\x01"]))
    assert compute_metrics("french_rouge", Letters())(outputs)["rouge1"] == 1


def test_raw_references_replace_what_the_tokenizer_lost():
    outputs = evaluation(ids(["正 方 认 为 很 好"]), ids(["正 方 认 为 \x02 很 好"]))
    with pytest.warns(ScoreWarning, match="references=texts"):
        assert compute_metrics("chinese_rouge", Letters())(outputs)["rouge1"] == 1
    result = compute_metrics("chinese_rouge", Letters(), references=["正方认为AI很好"])(outputs)
    assert result == rouge(["正方认为很好"], ["正方认为AI很好"], "chinese_rouge")
    assert result["rouge1"] < 1


@pytest.mark.torch
@pytest.mark.parametrize("options", [{"compat": "rouge"}, {"compat": "rouge-chinese"}, {"normalize": False}])
def test_the_spaces_that_bert_decodes_are_not_word_boundaries(options):
    pytest.importorskip("transformers")
    tokenizer = tiny_models.bert_tokenizer()
    predictions, references = ["我们支持这个观点，很好。"], ["我们反对这个观点，很好。"]
    outputs = evaluation(*(np.array(tokenizer(texts)["input_ids"]) for texts in (predictions, references)))
    expected = rouge(predictions, references, "chinese_rouge", **options)
    for given in (references, None):
        assert compute_metrics("chinese_rouge", tokenizer, references=given, **options)(outputs) == expected


def test_spaces_that_a_model_wrote_are_kept():
    class Faithful(Letters):
        def encode(self, text):
            return list(map(ord, text))

    outputs = evaluation(ids(["我们 支持 观点"]), ids(["我们 反对 观点"]))
    result = compute_metrics({"chinese_rouge": {"tokenizer": "space"}}, Faithful())(outputs)
    assert result["rouge1"] == pytest.approx(2 / 3)


def test_references_of_another_set_do_not_pass_in_silence():
    outputs = evaluation(ids(PREDICTIONS), ids(REFERENCES))
    with pytest.raises(InputError, match=r"2 references.*3 predictions"):
        compute_metrics("french_rouge", Letters(), references=REFERENCES[:2])(outputs)
    with pytest.warns(ScoreWarning, match="do not match"):
        compute_metrics("french_rouge", Letters(), references=["le vent", "il neige", "si"])(outputs)
    several = [[other, text] for other, text in zip(SOURCES, REFERENCES, strict=True)]
    assert compute_metrics("french_rouge", Letters(), references=several)(outputs) == rouge(
        references=several
    )


@pytest.mark.parametrize("order", [[2, 0, 1], [1, 0, 2]])
@pytest.mark.parametrize("width", [99, 5])
def test_reordered_rows_are_matched_through_whole_or_cut_labels(order, width):
    names = ["french_rouge", "abstractiveness"]
    compute = compute_metrics(names, Letters(), references=REFERENCES, sources=SOURCES)
    predictions, labels = ids(PREDICTIONS), ids(REFERENCES)[:, :width]
    expected = rouge() | orchid_eval.score("abstractiveness", predictions=PREDICTIONS, sources=SOURCES)
    assert compute(evaluation(predictions[order], labels[order])) == expected


def test_reordered_rows_that_their_labels_do_not_tell_apart_are_refused():
    references = ["oui", "oui", "non"]
    compute = compute_metrics("abstractiveness", Letters(), references=references, sources=SOURCES)
    with pytest.raises(InputError, match="group_by_length"):
        compute(evaluation(ids(PREDICTIONS[::-1]), ids(references[::-1])))


def test_references_that_correct_the_class_labels_are_used():
    compute = compute_metrics("orchid_stance", references=["pro", "con", "mixed", "pro"])
    assert compute(evaluation(LOGITS, LABELS))["accuracy"] == 1


@pytest.mark.parametrize("prompt", ["", "~~~~~~~~"])
@pytest.mark.parametrize("wrong", ["", "aeiou"])
def test_the_argmax_of_causal_logits_is_refused(prompt, wrong):
    labels = ids([prompt + text for text in REFERENCES])
    predictions = np.roll(labels, -1, axis=1)
    predictions[(predictions < 0) | np.isin(predictions, list(map(ord, wrong)))] = ord("x")
    with pytest.raises(InputError, match=r"shifted by one token.*predict_with_generate"):
        compute_metrics("french_rouge", Letters())(evaluation(predictions, labels))


def test_generated_stances():
    outputs = evaluation(ids(["答 案 ： 反 方 。", "正 方", "正 方"]), ids(["反 方", "正 方", "混 合"]))
    result = compute_metrics("orchid_stance", SpacedLetters(), parse_text=True)(outputs)
    assert result["accuracy"] == pytest.approx(2 / 3)
    with pytest.raises(InputError, match="tokenizer"):
        compute_metrics("orchid_stance")(outputs)


@pytest.mark.parametrize(
    ("predictions", "advice"), [(ids(["LABEL_0", "LABEL_1"]), "label_map"), (np.full((2, 3), np.nan), "NaN")]
)
def test_no_readable_prediction_is_zero_and_the_run_goes_on(predictions, advice):
    with pytest.warns(ScoreWarning, match=advice):
        result = compute_metrics("orchid_stance", Letters())(evaluation(predictions, np.array([0, 1])))
    assert result == dict.fromkeys(["accuracy", "macro_f1", "f1_pro", "f1_con", "f1_mixed"], 0.0)


def test_details_stay_flat():
    result = compute_metrics("orchid_stance", details=True)(evaluation(LOGITS, LABELS))
    assert (result["precision_pro"], result["recall_con"], result["n"]) == (0.5, 0.5, 4)
    assert {type(value) for value in json.loads(json.dumps(result)).values()} == {float}


def test_several_metrics_share_options_and_only_clashing_keys_get_a_prefix():
    names = {"french_rouge": {"rouge_types": ["rouge1", "rouge2"]}, "chinese_rouge": {"tokenizer": "char"}}
    compute = compute_metrics(names, Letters(), rouge_types=["rouge1"])
    with warnings.catch_warnings(action="ignore"):  # French text in the Chinese module.
        assert compute(evaluation(ids(PREDICTIONS), ids(REFERENCES))) == {
            "french_rouge_rouge1": rouge()["rouge1"],
            "rouge2": rouge()["rouge2"],
            "chinese_rouge_rouge1": rouge(name="chinese_rouge", tokenizer="char")["rouge1"],
        }


def test_sources_are_given_or_decoded_from_the_inputs():
    names = ["french_rouge", "abstractiveness"]
    expected = rouge() | orchid_eval.score(
        "abstractiveness", predictions=PREDICTIONS, sources=SOURCES, lang="fr"
    )
    outputs = evaluation(ids(PREDICTIONS), ids(REFERENCES))
    assert compute_metrics(names, Letters(), sources=SOURCES, lang="fr")(outputs) == expected
    with pytest.raises(InputError, match="sources=texts"):
        compute_metrics(names, Letters(), lang="fr")(outputs)
    outputs.inputs = ids(SOURCES)
    assert compute_metrics(names, Letters(), lang="fr")(outputs) == expected


@pytest.mark.parametrize(
    ("names", "keywords", "message"),
    [
        ("french_roug", {}, "Did you mean 'french_rouge'"),
        ([], {}, "at least one metric"),
        ("bws_score", {}, "judgments"),
        ("french_rouge", {"tokenizer": None}, "model's tokenizer"),
        ("chinese_rouge", {"tokenizer": "char"}, r'\{"chinese_rouge": \{"tokenizer": "char"\}\}'),
        ("french_rouge", {"use_stemer": True}, "Did you mean 'use_stemmer'"),
        ("french_rouge", {"parse_text": True}, "Unknown french_rouge option 'parse_text'"),
        ({"french_rouge": {"rouge_types": ["rougeX"]}}, {}, "rougeX"),
        ({"french_rouge": "char"}, {}, "must be a dict"),
        ("french_rouge", {"use_aggregator": False}, "one number"),
        ("french_rouge", {"distributed": True}, "already gathered"),
        ("french_rouge", {"references": ["oui", None]}, r"references\[1\]"),
        ("french_rouge", {"sources": ["oui"]}, "reads sources"),
    ],
)
def test_mistakes_are_raised_before_training(names, keywords, message):
    with pytest.raises(InputError, match=message):
        compute_metrics(names, **{"tokenizer": Letters()} | keywords)
