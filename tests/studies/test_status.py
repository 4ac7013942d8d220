"""`human status`, and scoring without named raters. The answers are made up."""

import pytest

from orchid_eval.studies.serving.assignments import Assignments
from support.studies import plan, query


def answer(study, rater, *answers):
    assignments = Assignments(study)
    for choices in answers:
        assignments.answer(rater, assignments.next_item(rater).item.code, choices)


def ratings(digits):
    return [{"rating_style": digit} for digit in digits]


@pytest.fixture
def study(cli, tmp_path):
    """Four items for three raters; Hasty has one left."""
    path = plan(cli, tmp_path, "--kind", "likert", "--aspect", "style", systems=2)
    for rater, digits in {"Ana": "5421", "Bo": "5422", "Hasty": "115"}.items():
        answer(path, rater, *ratings(digits))
    query(path, "UPDATE assignments SET shown_at = '2026-01-01T10:00:00.000+00:00'")
    for number, seconds in enumerate([10, 20, 30, 59, 40, 40, 40, 40, 1, 2, 9], 1):
        time = f"2026-01-01T10:00:{seconds:02}.000+00:00"
        query(path, "UPDATE assignments SET answered_at = ? WHERE id = ?", time, number)
    return path


def test_a_careless_rater_shows_and_so_does_one_who_has_not_started(cli, study):
    cli("human", "links", study, "ana", "Bo", "Hasty", "Late", "--prolific")
    before = study.read_bytes()
    status = cli("human", "status", study, "--json").json()
    assert (status["given"], status["planned"]) == (11, 12)
    # Ana equals Bo on 3 of 4 items, and Hasty on none of 3, from whom she is 4, 3 and 3 points away.
    assert {name: list(rater.values()) for name, rater in status["raters"].items()} == {
        "Ana": [4, 25, 7, pytest.approx(3 / 7), pytest.approx(11 / 7)],
        "Bo": [4, 40, 7, pytest.approx(3 / 7), pytest.approx(11 / 7)],
        "Hasty": [3, 2, 6, 0, pytest.approx(20 / 6)],
        "Late": [0, None, 0, None, None],
    }
    text = cli("human", "status", study).stdout
    assert text.startswith("11 of 12 answers\n") and "Guessing gives 20.0 %" in text
    assert "Hasty 3 2.0 6 0.0 % 3.33" in " ".join(text.split())
    assert study.read_bytes() == before


def test_when_two_of_three_raters_have_finished_two_thirds_of_the_answers_are_in(cli, tmp_path):
    study = plan(cli, tmp_path, "--kind", "bws", "--aspect", "style", "--show", 3, documents=30)
    assert cli("human", "status", study).stdout == "0 of 90 answers\n"
    for rater, worst in (("one", "B"), ("two", "C")):
        answer(study, rater, *[{"best_style": "A", "worst_style": worst}] * 30)
    assert "60 of 90 answers" in cli("human", "bws", study, "--resamples", 0).stderr
    status = cli("human", "status", study, "--json").json()
    assert (status["given"], status["raters"]["one"]["agreement"]) == (60, 0.5)


def test_a_study_and_its_export_are_scored_without_a_named_rater_and_say_so(cli, study, tmp_path):
    export = tmp_path / "answers.csv"
    cli("human", "export", study, "-o", export)
    for file in (study, export):
        command = ["human", "likert", file, "--exclude-rater", " hasty"]
        outcome = cli(*command, "--json")
        assert outcome.json()["overall"] == 25 / 8 and outcome.json()["excluded_raters"] == [" hasty"]
        assert "Left out 3 judgments of 11" in outcome.stderr
        assert "% Raters left out:  hasty." in cli(*command, "--format", "latex").stdout

        mistyped = cli("human", "likert", file, "--exclude-rater", "Hsaty")
        assert mistyped.status == 2
        assert "--exclude-rater names 'Hsaty', who is no rater. The raters are 'Ana'" in mistyped.stderr
        nobody = cli(*command, "--exclude-rater", "Ana", "--exclude-rater", "Bo")
        assert nobody.status == 2 and "Every rater is excluded" in nobody.stderr


def test_an_error_keeps_its_line_when_rows_before_it_are_left_out(cli, write):
    table = write("rater,system,rating", "x,a,3", "y,a,4", "y,a,9")
    assert "line 4" in cli("human", "likert", table, "--exclude-rater", "x").stderr
    unnamed = cli("human", "likert", write("system,rating", "a,3"), "--exclude-rater", "x")
    assert unnamed.status == 2 and "name no raters" in unnamed.stderr
