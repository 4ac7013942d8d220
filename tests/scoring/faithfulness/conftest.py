import pytest

from support import tiny_models
from support.tiny_nli import nli


@pytest.fixture(scope="session")
def tiny_nli(tmp_path_factory):
    pytest.importorskip("transformers")
    return tiny_models.save(tmp_path_factory.mktemp("tiny-nli"), *nli())
