import pytest

pytestmark = pytest.mark.torch

SYSTEMS = {"first": ["le chat dort", "il pleut", "oui"], "second": ["un chien", "il neige ici", "non merci"]}
REFERENCES = ["un chat dort", "il neige", "non"]


def test_the_command_scores_each_system_and_embeds_the_references_once(
    cli, tiny_score, tiny_bert, batches, tmp_path
):
    for name, texts in {**SYSTEMS, "gold": REFERENCES}.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(texts), encoding="utf-8")
    result = cli(
        *(
            "score",
            "--metric",
            "multilingual_bertscore",
            "-o",
            f"model_type={tiny_bert}",
            "-o",
            "num_layers=2",
        ),
        *("--json", "-r", *(tmp_path / f"{name}.txt" for name in ["gold", *SYSTEMS])),
    ).json()
    assert sum(map(len, batches)) == 9
    for system, texts in zip(result["systems"], SYSTEMS.values(), strict=True):
        assert system["scores"] == pytest.approx(tiny_score(predictions=texts, references=REFERENCES))
    assert "layer:2" in result["signatures"]["multilingual_bertscore"]
