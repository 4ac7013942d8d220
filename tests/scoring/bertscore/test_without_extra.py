import sys

import pytest


@pytest.mark.parametrize("package", ["torch", "transformers", "bert_score"])
def test_the_error_gives_the_install_command(score, monkeypatch, package):
    import evaluate  # noqa: F401 (it looks for torch once, on import)

    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ImportError, match=r'pip install "\.\[bertscore\]"'):
        score("multilingual_bertscore", predictions=["oui"], references=["non"], lang="fr")
