"""Figures that the authors of OrangeSum and CSDS published, from their released outputs."""

import pytest

import orchid_eval
from support.real_data import lines

# System: (published, runs of Unicode letters and digits as measured with rouge-score).
ORANGESUM = {
    "abstracts": {
        "barthez": ([31.44, 12.77, 22.23], [30.69, 11.97, 21.93]),
        "mbart": ([31.85, 13.10, 22.35], [31.11, 12.29, 22.06]),
        "mbarthez": ([32.67, 13.73, 23.18], [31.85, 12.82, 22.79]),
        "camembert2camembert": ([29.23, 9.79, 19.95], [28.41, 9.04, 19.75]),
    },
    "titles": {
        "barthez": ([40.86, 23.68, 36.03], [40.19, 22.08, 35.49]),
        "mbart": ([40.74, 23.70, 36.04], [39.82, 21.88, 35.32]),
        "mbarthez": ([41.08, 24.11, 36.41], [40.40, 22.42, 35.91]),
        "camembert2camembert": ([34.92, 18.04, 30.83], [34.33, 16.53, 30.42]),
    },
}
CSDS = {
    "longest": [30.02, 15.52, 28.00],
    "lex": [36.32, 19.43, 34.67],
    "summarunner": [44.91, 27.99, 42.97],
    "bert_ext": [43.55, 27.51, 41.75],
    "PGN": [55.58, 39.19, 53.46],
    "fast_rl": [57.95, 41.39, 55.99],
    "fast_rl_mod": [57.70, 41.24, 55.76],
    "bert_abs_block5": [55.41, 39.42, 53.41],
}


@pytest.mark.parametrize("task", ORANGESUM)
@pytest.mark.parametrize(
    ("options", "column", "tolerance"), [(["-o", "compat=rouge-score"], 0, 0.05), ([], 1, 0.1)]
)
def test_orangesum_from_the_command_line(cli, data, task, options, column, tolerance):
    folder = data / "orangesum" / "summaries" / task
    files = [folder / f"{system}.txt" for system in ORANGESUM[task]]
    report = cli(
        "score", "--metric", "french_rouge", "-r", folder / "gold.txt", *files, *options, "--json"
    ).json()
    for system, figures in zip(report["systems"], ORANGESUM[task].values(), strict=True):
        points = [100 * value for value in system["scores"].values()]
        assert points == pytest.approx(figures[column], abs=tolerance)


@pytest.mark.parametrize("system", CSDS)
def test_csds(data, system):
    result = orchid_eval.score(
        "chinese_rouge",
        predictions=lines(data / "csds" / f"{system}_true_preds.txt"),
        references=lines(data / "csds" / "gold_refs.txt"),
        rouge_types=["rouge1", "rouge2", "rougeLsum"],
        tokenizer="char",
        keep_punctuation=True,
        normalize=False,
        sentence_ends="。",
    )
    assert [100 * value for value in result.values()] == pytest.approx(CSDS[system], abs=0.05)
