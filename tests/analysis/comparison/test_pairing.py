"""Real outputs pass the check on pairing; the same outputs beside the wrong references do not."""

import pytest

from orchid_eval import ScoreWarning, compare
from support.real_data import lines

pytestmark = pytest.mark.filterwarnings("error::orchid_eval.ScoreWarning")

SETS = [
    ("french_rouge", "orangesum/summaries/abstracts", "gold.txt", "*b[ae]rt*.txt"),
    ("french_rouge", "orangesum/summaries/titles", "gold.txt", "*b[ae]rt*.txt"),
    ("chinese_rouge", "csds", "gold_refs.txt", "*_preds.txt"),
]


@pytest.mark.parametrize(("metric", "folder", "gold", "pattern"), SETS)
@pytest.mark.parametrize("size", [30, 800])
def test_real_systems_give_no_warning(data, metric, folder, gold, pattern, size):
    systems = {file.stem: lines(file)[:size] for file in (data / folder).glob(pattern)}
    assert len(systems) >= 4
    compare(metric, systems, lines(data / folder / gold)[:size], resamples=0)


@pytest.mark.parametrize(("metric", "folder", "gold", "pattern"), SETS)
def test_outputs_one_row_out_of_step(data, metric, folder, gold, pattern):
    outputs = lines(min((data / folder).glob(pattern)))
    with pytest.warns(ScoreWarning, match="'shifted': .* same order"):
        compare(metric, {"shifted": outputs[1:] + outputs[:1]}, lines(data / folder / gold), resamples=0)
