"""Blind sheets, from `human plan` to scores. The judgments are made up."""

import itertools
import json
import re

import openpyxl
import pytest

from support.studies import (
    SYSTEMS,
    assert_same_scores,
    choices_on,
    expected_bws,
    expected_likert,
    plan,
    read_csv,
    write_csv,
)

RATERS = ("one", "second")
PAIRS = list(itertools.combinations(SYSTEMS[:3], 2))


def answers(row, rater):
    return choices_on(rater, [text for column, text in row.items() if column.startswith("summary")])


def filled(sheet, rater):
    return [row | {"rater": rater} | answers(row, rater) for row in read_csv(sheet)]


@pytest.fixture
def study(cli, tmp_path):
    sheets = ["--csv", tmp_path / "sheet.csv", "--mturk", tmp_path / "batch.csv"]
    return plan(cli, tmp_path, "--preset", "barthez", "--raters", 2, *sheets)


@pytest.fixture
def rows(study, tmp_path):
    return filled(tmp_path / "sheet.csv", "one")


def test_nothing_that_raters_get_names_a_system(study, tmp_path):
    for name in ("sheet.csv", "sheet.guide.txt", "batch.csv", "batch.layout.html"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert ("best_fluency" in text or "Text 2 on story 2." in text) and not any(map(text.count, SYSTEMS))


@pytest.mark.parametrize(
    ("kind", "flags", "key", "expected"),
    [
        ("bws", "--preset barthez", "by_aspect", expected_bws(RATERS, 2, PAIRS)),
        ("bws", "--preset barthez --show 3", "by_aspect", expected_bws(RATERS, 2, [SYSTEMS[:3]])),
        ("likert", "--preset orchid", "scores", expected_likert(RATERS, 2, SYSTEMS[:3])),
    ],
)
def test_filled_sheets_and_their_export_score_alike(cli, tmp_path, kind, flags, key, expected):
    sheet = tmp_path / "sheet.csv"
    study = plan(cli, tmp_path, *flags.split(), "--raters", 2, "--csv", sheet)
    tidy = write_csv(tmp_path / "tidy.csv", filled(sheet, RATERS[0]))
    # Sorted another way, typed carelessly, signed once, and saved by a French spreadsheet.
    careless = [
        row
        | {"rater": ""}
        | {field: f" {choice.lower()}" for field, choice in answers(row, RATERS[1]).items()}
        for row in reversed(read_csv(sheet))
    ]
    careless[1]["rater"] = RATERS[1]
    files = [study, tidy, write_csv(tmp_path / "careless.csv", careless, delimiter=";")]

    outcome = cli("human", kind, *files, "--json")
    assert_same_scores(outcome.json()[key], expected)
    assert "not finished" not in outcome.stderr
    assert cli("human", "export", *files, "-o", tmp_path / "answers.csv").status == 0
    assert {row["rater"] for row in read_csv(tmp_path / "answers.csv")} == set(RATERS)
    assert cli("human", kind, tmp_path / "answers.csv", "--json").json() == outcome.json()


def test_a_workbook_is_filled_in_and_scored(cli, tmp_path):
    study = plan(cli, tmp_path, "--preset", "orchid", "--csv", tmp_path / "sheet.xlsx")
    book = openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    header, *body = book.active.rows
    for cells in body:
        row = {title.value: cell for title, cell in zip(header, cells, strict=True)}
        for field, choice in choices_on("one", [row["summary"].value]).items():
            row[field].value = float(choice)
    book.save(tmp_path / "filled.xlsx")
    scores = cli("human", "likert", study, tmp_path / "filled.xlsx", "--json").json()["scores"]
    assert_same_scores(scores, expected_likert(["one"], 2, SYSTEMS[:3]))


@pytest.mark.parametrize("packed", [False, True])
def test_mechanical_turk_results_are_scored_without_rejected_work(cli, study, tmp_path, packed):
    results = []
    work = [
        ("one", "Approved", ""),
        ("second", "Submitted", ""),
        ("x", "Rejected", ""),
        ("yy", "Submitted", "spam"),
    ]
    for row, (worker, status, reason) in itertools.product(read_csv(tmp_path / "batch.csv"), work):
        given = {"taskAnswers": json.dumps([answers(row, worker)])} if packed else answers(row, worker)
        results.append(
            {"WorkerId": worker, "AssignmentStatus": status}
            | {f"Input.{column}": cell for column, cell in row.items()}
            | {f"Answer.{field}": choice for field, choice in given.items()}
            | {"Approve": "", "Reject": reason}
        )
    outcome = cli("human", "bws", write_csv(tmp_path / "results.csv", results), study, "--json")
    assert_same_scores(outcome.json()["by_aspect"], expected_bws(RATERS, 2, PAIRS))
    assert "rejected work left out" in outcome.stderr


def test_a_text_is_never_a_formula_and_mechanical_turk_gets_no_markup(cli, tmp_path):
    texts = ["=1+1", "+1", "-1", "@a", "\t=1", "<b>😀</b>\n${x}"]
    (tmp_path / "texts.json").write_text(json.dumps(texts), encoding="utf-8")
    flags = ["--csv", tmp_path / "sheet.csv", "--mturk", tmp_path / "batch.csv", "-o", tmp_path / "study"]
    cli("human", "plan", tmp_path / "texts.json", "-s", tmp_path / "texts.json", "--preset", "orchid", *flags)
    for column in ("source", "summary"):
        cells = {row[column] for row in read_csv(tmp_path / "sheet.csv")}
        assert cells == {f"'{text}" for text in texts[:-1]} | {texts[-1]}
        assert {row[column] for row in read_csv(tmp_path / "batch.csv")} == {
            *("&#61;1+1", "&#43;1", "&#45;1", "&#64;a", "&#9;=1"),
            "&lt;b&gt;&#128512;&lt;/b&gt;<br>&#36;{x}",
        }
    assert (tmp_path / "sheet.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_tie_can_be_written_in_the_raters_language(cli, tmp_path):
    flags = ["--kind", "bws", "--aspect", "style", "--ties", "--lang", "fr", "--csv", tmp_path / "sheet.csv"]
    study = plan(cli, tmp_path, *flags, documents=4, systems=2)
    rows = read_csv(tmp_path / "sheet.csv")
    choices = ["TIE", "égalité", "Egalite", "A" if rows[3]["summary_A"].startswith("Text 0") else "B"]
    ties = write_csv(
        tmp_path / "ties.csv", [row | {"best_style": x} for row, x in zip(rows, choices, strict=True)]
    )
    result = cli("human", "bws", study, ties, "--json").json()
    assert result["scores"] == {"sysAlder": 25, "sysBirch": -25}
    assert (result["no_choice"], result["invalid"]) == (3, 0)

    export = tmp_path / "answers.csv"
    assert cli("human", "export", study, ties, "-o", export).status == 0
    assert [(row["best"], row["worst"]) for row in read_csv(export)][:3] == [("tie", "tie")] * 3
    assert cli("human", "bws", export, "--json").json() == result
    for outcome in (cli("human", "bws", study, ties), cli("human", "bws", export)):
        assert "4 judgments, 3 tied\n" in outcome.stdout
        assert not re.search("valid|blank|no choice", outcome.stderr)


def test_a_tie_is_not_read_back_as_a_vote_for_a_system_named_tie(cli, write, tmp_path):
    files = [write("Un.", name="Tie.txt"), write("Deux.", name="other.txt"), "-s", write("Un.", name="s.txt")]
    study, sheet, export = (tmp_path / name for name in ("study.sqlite", "sheet.csv", "answers.csv"))
    cli("human", "plan", *files, "--kind", "bws", "--aspect", "style", "--ties", "--csv", sheet, "-o", study)
    write_csv(sheet, [read_csv(sheet)[0] | {"best_style": "tie"}])
    cli("human", "export", study, sheet, "-o", export)
    assert cli("human", "bws", export, "--json").json()["scores"] == {"Tie": 0, "other": 0}


def test_invalid_answers_are_all_listed_or_follow_the_flag(cli, tmp_path):
    flags = ["--kind", "bws", "--aspect", "style", "--show", 3, "--csv", tmp_path / "sheet.csv"]
    study = plan(cli, tmp_path, *flags, "--mturk", tmp_path / "batch.csv", documents=3)
    rows = read_csv(tmp_path / "sheet.csv")
    for row in rows:
        letters = {row[f"summary_{letter}"][5]: letter for letter in "ABC"}
        row |= {"rater": "one", "best_style": letters["0"], "worst_style": letters["2"]}
    rows[0]["worst_style"] = rows[0]["best_style"]
    # A system's name is no letter, and must not pass for a choice.
    rows[2]["best_style"] = "sysAlder"
    worker = {"WorkerId": "W", "Answer.best_style": "B", "Answer.worst_style": "B"}
    batch = [{"Input.orchid_item": rows[1]["orchid_item"]} | worker]
    files = [study, write_csv(tmp_path / "one.csv", rows), write_csv(tmp_path / "results.csv", batch)]

    for step in ("bws", "export"):
        refused = cli("human", step, *files)
        assert refused.status == 2 and "--on-invalid drop" in refused.stderr
        assert re.findall(r"(\w+).csv, line (\d)", refused.stderr) == [
            ("one", "2"),
            ("one", "4"),
            ("results", "2"),
        ]
    # One of the four judgments is valid.
    for fate, score in (("drop", 100), ("abstain", 25)):
        expected = {"sysAlder": score, "sysBirch": 0, "sysCedar": -score}
        result = cli("human", "bws", *files, "--on-invalid", fate, "--json").json()
        assert (result["scores"], result["invalid"]) == (expected, 3)
        assert cli("human", "export", *files, "--on-invalid", fate, "-o", tmp_path / "out.csv").status == 0
        assert cli("human", "bws", tmp_path / "out.csv", "--json").json()["scores"] == expected
    assert "1 of 9 answers" in cli("human", "status", *files).stdout


@pytest.mark.parametrize(
    ("cell", "rating"), [("4,0", 4), ("４", 4), ("4E+00", 4), ("4.5", None), ("n/a", None), ("6", None)]
)
def test_a_rating_is_read_however_it_is_spelt_but_never_rounded(cli, tmp_path, cell, rating):
    flags = ["--kind", "likert", "--aspect", "style", "--csv", tmp_path / "sheet.csv"]
    study = plan(cli, tmp_path, *flags, documents=1, systems=1)
    sheet = write_csv(tmp_path / "one.csv", [read_csv(tmp_path / "sheet.csv")[0] | {"rating_style": cell}])
    outcome = cli("human", "likert", study, sheet, "--json")
    if rating:
        assert outcome.json()["overall"] == rating
    else:
        assert outcome.status == 2 and f"line 2: rating_style is {cell!r}" in outcome.stderr
        assert f"Its orchid_item is {read_csv(sheet)[0]['orchid_item']}." in outcome.stderr


def test_blank_answers_are_left_out_and_reported(cli, study, rows, tmp_path):
    rows[2]["best_fluency"] = ""
    outcome = cli("human", "export", study, write_csv(tmp_path / "one.csv", rows))
    assert len(outcome.stdout.splitlines()) == 1 + 6 * 3 - 1
    assert "line 4: blank answers left out" in outcome.stderr
    assert "5 of 12 answers" in outcome.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"best_fluency": "C"}, "line 4: best_fluency is 'C'; it must be one of A, B."),
        ({"best_fluency": "tie"}, "line 4: best_fluency is 'tie'"),
        ({"orchid_item": ""}, "line 4: the study has no item ''"),
    ],
)
def test_a_cell_that_cannot_be_read_is_named(cli, study, rows, tmp_path, change, message):
    rows[2] |= change
    outcome = cli("human", "bws", study, write_csv(tmp_path / "one.csv", rows))
    assert outcome.status == 2 and message in outcome.stderr


def test_a_row_without_a_name_among_several_raters_is_not_guessed(cli, study, rows, tmp_path):
    rows[0]["rater"], rows[1]["rater"] = "other", ""
    outcome = cli("human", "bws", study, write_csv(tmp_path / "one.csv", rows))
    assert outcome.status == 2 and "line 3: the rater's name is missing" in outcome.stderr


def test_a_copy_of_a_signed_sheet_does_not_count_twice(cli, study, rows, tmp_path):
    outcome = cli("human", "bws", study, *(write_csv(tmp_path / name, rows) for name in ("a.csv", "b.csv")))
    assert outcome.status == 2 and "twice: in" in outcome.stderr


def test_a_sheet_needs_its_own_study(cli, study, rows, tmp_path):
    sheet = write_csv(tmp_path / "one.csv", rows)
    other = plan(cli, tmp_path, "--preset", "barthez", "--raters", 2, "--seed", 1, name="other.sqlite")
    for files, message in [
        ([other, sheet], "the study has no item"),
        ([study, other, sheet], "different studies"),
        ([sheet], "study file"),
        ([study, tmp_path / "sources.txt"], "no column orchid_item"),
    ]:
        outcome = cli("human", "bws", *files)
        assert outcome.status == 2 and message in outcome.stderr


def test_codes_sorted_apart_from_their_rows_are_refused(cli, study, rows, tmp_path):
    rows[0]["orchid_item"], rows[1]["orchid_item"] = rows[1]["orchid_item"], rows[0]["orchid_item"]
    refused = cli("human", "bws", study, write_csv(tmp_path / "sorted.csv", rows))
    assert refused.status == 2 and "lines 2, 3: the summaries are not those" in refused.stderr


def test_a_garbled_text_and_the_pages_word_for_a_choice_change_nothing(cli, study, rows, tmp_path):
    expected = cli("human", "bws", study, write_csv(tmp_path / "clean.csv", rows), "--json").json()
    rows[0] |= {"summary_A": "T?xt", "best_fluency": f"Summary {rows[0]['best_fluency']}"}
    assert cli("human", "bws", study, write_csv(tmp_path / "worn.csv", rows), "--json").json() == expected


def test_an_unsigned_sheet_does_not_pass_for_two_raters(cli, tmp_path):
    study = plan(cli, tmp_path, "--preset", "orchid", "--csv", tmp_path / "sheet.csv")
    unsigned = [row | {"rater": ""} for row in filled(tmp_path / "sheet.csv", "one")]
    sheet, copy = (write_csv(tmp_path / name, unsigned) for name in ("a.csv", "a (1).csv"))
    assert "given twice" in cli("human", "likert", study, sheet, f"{tmp_path}/./a.csv").stderr
    assert "the very same answers" in cli("human", "likert", study, sheet, copy).stderr


def test_an_export_replaces_an_export_but_no_filled_sheet(cli, study, rows, tmp_path):
    sheet = write_csv(tmp_path / "filled.csv", rows)
    assert cli("human", "export", study, "-o", sheet).status == 2
    assert read_csv(sheet) == rows
    for files in ([study], [study, sheet]):
        assert cli("human", "export", *files, "-o", tmp_path / "answers.csv").status == 0


def test_an_exported_csv_tells_excel_that_it_is_utf8(cli, study, rows, tmp_path):
    sheet = write_csv(tmp_path / "filled.csv", [row | {"rater": "Zoé 李"} for row in rows])
    cli("human", "export", study, sheet, "-o", tmp_path / "answers.csv")
    printed = cli("human", "export", study, sheet).stdout
    assert "Zoé 李" in printed and printed.startswith("document")
    assert (tmp_path / "answers.csv").read_bytes() == b"\xef\xbb\xbf" + printed.encode()


def test_a_report_replaces_a_report_but_no_other_page(cli, study, rows, tmp_path):
    command = ["human", "bws", study, write_csv(tmp_path / "filled.csv", rows), "--report"]
    assert [cli(*command, tmp_path / "report.html").status for _ in range(2)] == [0, 0]
    (tmp_path / "index.html").write_text("<!doctype html><title>My site</title>", encoding="utf-8")
    for page in (tmp_path / "index.html", tmp_path / "batch.layout.html"):
        before = page.read_bytes()
        refused = cli(*command, page)
        assert refused.status == 2 and "which is no report" in refused.stderr
        assert page.read_bytes() == before


def test_a_second_sheet_flag_drops_no_rater(cli, study):
    refused = cli("human", "bws", study, "both.xlsx", "--sheet", "one", "--sheet", "second")
    assert refused.status == 2 and "--sheet takes one sheet" in refused.stderr


def test_correlating_with_the_scores_of_other_texts_warns(cli, study, rows, tmp_path):
    systems = [tmp_path / f"{system}.txt" for system in SYSTEMS[:3]]

    def correlated():
        scores = tmp_path / "scores.csv"
        assert (
            cli("score", "-m", "french_rouge", "-r", systems[0], *systems, "--per-example", scores).status
            == 0
        )
        return cli("correlate", study, write_csv(tmp_path / "filled.csv", rows), "--scores", scores).stderr

    assert "other texts" not in correlated()
    systems[1].write_text("A title.\nAnother title.\n", encoding="utf-8")
    assert "2 of 6 automatic scores are of other texts" in correlated()
