import json

import pytest

from orchid_eval.scoring.faithfulness.evidence import SourceIndex

SOURCE = "Il pleut sur Lyon. Le maire a comparu lundi. La salle était pleine. Les juges l'ont condamné."


def found(source, sentence):
    spans, overlap = SourceIndex(source).evidence(sentence)
    return [source[start:end] for start, end in spans], overlap


@pytest.mark.parametrize(
    ("sentence", "evidence", "overlap"),
    [
        ("Des salles PLEINES", ["La salle était pleine."], 1),
        ("Les juges condamnent le maire", ["Le maire a comparu lundi.", "Les juges l'ont condamné."], 1),
        ("Le maire est acquitté", ["Le maire a comparu lundi."], 1 / 2),
        # Each word is in the source, but no two sentences hold them all.
        ("Lyon, maire, salle", ["Il pleut sur Lyon.", "Le maire a comparu lundi."], 2 / 3),
    ],
)
def test_the_evidence_and_its_share_of_the_words(sentence, evidence, overlap):
    assert found(SOURCE, sentence) == (evidence, overlap)


def test_a_rare_word_outweighs_a_common_one():
    assert found("Maire. Maire élu. Maire réélu. Procès. Salle.", "maire, procès, salle")[0] == [
        "Procès.",
        "Salle.",
    ]


@pytest.mark.parametrize("sentence", ["我们支持这个观点", "我們支持這個觀點", "我 们 支 持 这 个 观 点"])
def test_chinese_in_either_script_or_spaced(sentence):
    assert found("今天下雨。我们支持这个观点。反方不同意。", sentence) == (["我们支持这个观点。"], 1)


def test_evidence_at_the_very_end_of_a_long_debate(data):
    parts = json.loads((data / "debates" / "guaimai.json").read_text(encoding="utf-8"))
    ending = "主席宣布，明年的决赛将在青岛举行。"
    debate = "\n".join([*(turn["text"] for part in parts for turn in part), ending])
    assert len(debate) > 19_000
    assert ending in found(debate, "明年决赛在青岛举行。")[0]
