from functools import partial

import pytest

import orchid_eval
from support import tiny_models


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    pytest.importorskip("bert_score")
    return tiny_models.save(tmp_path_factory.mktemp("tiny-bert"), *tiny_models.bert())


@pytest.fixture
def tiny_score(tiny_bert):
    """Scores with an empty embedding cache at first."""
    from orchid_eval.scoring.bertscore.cache import CACHE

    CACHE.clear()
    return partial(orchid_eval.score, "multilingual_bertscore", model_type=tiny_bert, num_layers=2)


@pytest.fixture
def batches(monkeypatch):
    """The attention mask of each batch that the package's encoder runs."""
    from orchid_eval.scoring.encoders.batches import pad

    masks = []

    def watched(*arguments):
        ids, mask = pad(*arguments)
        masks.append(mask)
        return ids, mask

    monkeypatch.setattr("orchid_eval.scoring.bertscore.encoder.pad", watched)
    return masks
