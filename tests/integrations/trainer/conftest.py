import io
import json
import tarfile

import pytest

from support import tiny_models


def made_up_debate(number):
    turns = [("PRO", "P1", "我们支持这个观点。" * 9), ("CON", "C1", "我们反对这个观点。" * 9)]
    turns += [("MIXED", "FREE", "支持。反对。"), ("CON", "C4", "反方认为很好"), ("PRO", "P4", "正方认为很好")]
    return {
        "competition": "made up",
        "match": str(number),
        "topic": f"观点{number}",
        "positions": {"PRO": "支持", "CON": "反对"},
        "debate": [dict(zip(("stance", "debater", "utterance"), turn, strict=True)) for turn in turns],
    }


@pytest.fixture(scope="session")
def made_up_data(tmp_path_factory):
    """A data_dir with 95 ORCHID turns and 12 OrangeSum articles."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "OrChiD.json").write_text(json.dumps(list(map(made_up_debate, range(19)))), encoding="utf-8")
    with tarfile.open(folder / "abstract.tgz", "w:gz") as archive:
        for split in ("train", "valid", "test"):
            for side, line in (("source", f"le chat dort ici, {split}\n"), ("target", f"le chat {split}\n")):
                member = tarfile.TarInfo(f"abstract/{split}.{side}")
                member.size = 4 * len(line)
                archive.addfile(member, io.BytesIO(4 * line.encode()))
    return folder


@pytest.fixture(scope="session")
def tiny_classifier(tmp_path_factory):
    """Random, but its predictions vary with the text."""
    transformers = pytest.importorskip("transformers")
    encoder, tokenizer = tiny_models.bert()
    encoder.config.update({"id2label": dict(enumerate(["pro", "con", "mixed"])), "initializer_range": 1.0})
    model = tiny_models.seeded(transformers.BertForSequenceClassification, encoder.config)
    return tiny_models.save(tmp_path_factory.mktemp("classifier"), model, tokenizer)
