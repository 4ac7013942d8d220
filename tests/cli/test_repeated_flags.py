import pytest


@pytest.mark.parametrize(
    "words",
    [
        "score a.txt --task orchid-summary --task orchid-stance",
        "score a.txt --task orchid-summary --split test --split validation",
        "score a.txt --task orchid-summary --recipe paper --recipe default",
        "score a.txt -m abstractiveness -s one.txt --sources two.txt",
        "score a.txt -m french_rouge --groups topic --groups debate",
        "baseline lead --task orangesum-title --task orangesum-abstract",
        "data describe orchid --config stance --config debates",
        "data inputs --task orchid-stance --field topic --field utterance",
        "human plan a.txt -o study --preset barthez --preset orchid",
        "human likert a.csv --aspect-column one --aspect-column two",
    ],
)
def test_no_value_is_dropped_in_silence(cli, words):
    *_, first, flag, second = words.split()
    outcome = cli(*words.split())
    assert (outcome.status, outcome.stdout) == (2, "")
    assert f"{flag} takes one value, and was given both {first} and {second}" in outcome.stderr


def test_the_same_value_may_be_repeated_and_a_setting_overridden(cli, orchid):
    words = ("baseline", "random", "--task", "orchid-stance", "--data-dir", orchid)
    repeated = cli(*words, "--task", "orchid-stance", "--seed", 1, "--seed", 2)
    assert repeated.status == 0
    assert repeated.stdout == cli(*words, "--seed", 2).stdout
