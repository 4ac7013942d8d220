"""Who gets which item, and which answer counts."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchid_eval.scoring.core.errors import InputError
from orchid_eval.studies.serving.assignments import Assignments
from orchid_eval.studies.storage import database
from support.studies import plan, query, read_answers


@pytest.fixture
def study(cli, tmp_path):
    """Three items, each for one rater."""
    return plan(cli, tmp_path, "--kind", "likert", "--aspect", "style", "--raters", 1, documents=1)


def rate(assignments, rater, rating, code=None, **options):
    return assignments.answer(
        rater, code or assignments.next_item(rater).item.code, {"rating_style": rating}, **options
    )


def ratings(study):
    columns = read_answers(study)
    return list(zip(columns["raters"], columns["ratings"], strict=True))


def walk_away(study):
    query(study, "UPDATE assignments SET shown_at = '2000-01-01T00:00:00.000+00:00'")


def test_the_same_answer_sent_many_times_at_once_to_two_servers_counts_once(study):
    servers = [Assignments(study), Assignments(study)]
    code = servers[0].next_item("one").item.code
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda assignments: rate(assignments, "one", "4", code), servers * 4)) == {
            "saved"
        }
    assert rate(servers[1], "one", "2", code) == "already_answered"
    assert ratings(study) == [("one", 4)]


def test_only_the_last_answer_can_be_corrected(study):
    assignments = Assignments(study)
    assert assignments.last_answer("one") is None
    first = assignments.next_item("one").item
    rate(assignments, "one", "1")
    rate(assignments, "one", "2")
    last, choices = assignments.last_answer("one")
    assert choices == {"rating_style": "2"}
    assert rate(assignments, "one", "5", first.code, correcting=True) == "not_last"
    assert rate(assignments, "other", "5", last.code, correcting=True) == "not_last"
    assert rate(assignments, "one", "3", last.code, correcting=True) == "corrected"
    assert ratings(study) == [("one", 1), ("one", 3)]


@pytest.mark.parametrize("again", ["élan 1", " ÉLAN\u00a0\t1 ", "E\u0301lan １", "Él\u200ban 1\ud800"])
def test_a_rater_resumes_however_the_name_is_typed(study, again):
    rate(Assignments(study), "Élan 1", "3")
    before = Assignments(study).next_item("Élan 1")
    assert Assignments(study).next_item(again) == before
    assert (before.name, before.done, before.total) == ("Élan 1", 1, 3)


def test_an_abandoned_item_is_passed_on_once_nothing_else_is_left(study):
    assignments = Assignments(study)
    abandoned = assignments.next_item("away").item
    rate(assignments, "here", "1")
    rate(assignments, "here", "2")
    waiting = assignments.next_item("here")
    assert (waiting.item, waiting.may_get_more) == (None, True)

    walk_away(study)
    assert assignments.next_item("here").item == abandoned
    rate(assignments, "here", "3")
    assert ratings(study) == [("here", 3), ("here", 1), ("here", 2)]
    assert not assignments.next_item("away").may_get_more


def test_an_answer_counts_though_a_namesake_freed_its_item_and_finished_it(study):
    assignments = Assignments(study)
    on_screen = assignments.next_item("Marie").item
    assert assignments.has_started("marie") and not assignments.has_started("Marie B")
    assignments.leave("marie")
    rate(assignments, "Marie B", "2", assignments.next_item("Marie B").item.code)
    assignments.next_item("Marie")
    assert rate(assignments, "Marie", "5", on_screen.code) == "saved"
    assert ratings(study) == [("Marie", 5), ("Marie B", 2)]
    following = assignments.next_item("Marie").item
    rate(assignments, "Marie", "1")
    assert assignments.last_answer("Marie")[0] == following


def test_an_item_that_was_answered_late_is_not_passed_on_again(study):
    assignments = Assignments(study)
    late = assignments.next_item("away").item
    assignments.leave("away")
    assert assignments.next_item("other").item == late
    rate(assignments, "away", "5", late.code)
    walk_away(study)
    assert assignments.next_item("third").total == 2


def test_a_slow_rater_keeps_the_item_while_others_have_work(study):
    assignments = Assignments(study)
    held = assignments.next_item("slow").item
    walk_away(study)
    assert assignments.next_item("quick").item != held
    assert rate(assignments, "slow", "4", held.code) == "saved"


def test_leaving_frees_the_open_item_and_keeps_the_answers(study):
    assignments = Assignments(study)
    rate(assignments, "one", "4")
    held = assignments.next_item("one").item
    assignments.leave("one")
    assert assignments.next_item("other").item == held
    assert ratings(study) == [("one", 4)]


def test_max_items_ends_a_raters_share(cli, tmp_path):
    assignments = Assignments(plan(cli, tmp_path, "--kind", "likert", "--aspect", "style", "--max-items", 2))
    assert assignments.next_item("one").total == 2
    rate(assignments, "one", "1")
    rate(assignments, "one", "1")
    assert assignments.next_item("one") == ("one", None, 2, 2, False)


@pytest.mark.parametrize("rating", ["6", "0", "", "4.5", "A", None, 4, ["4"]])
def test_an_answer_that_the_form_does_not_offer_is_refused(study, rating):
    with pytest.raises(InputError, match="must be one of 1, 2, 3, 4, 5"):
        rate(Assignments(study), "one", rating)
    assert ratings(study) == []


def test_an_answer_to_another_study_is_refused(study):
    with pytest.raises(InputError, match="has no item 'i00'"):
        rate(Assignments(study), "one", "3", "i00")


def test_an_answer_that_cannot_be_committed_is_not_confirmed_and_can_be_sent_again(study, monkeypatch):
    assignments = Assignments(study)
    code = assignments.next_item("one").item.code
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    reader = sqlite3.connect(study, isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT * FROM answers")
    with pytest.raises(OSError, match="locked"):
        rate(assignments, "one", "3", code)
    reader.close()
    assert ratings(study) == []
    assert rate(assignments, "one", "4", code) == "saved"
    assert ratings(study) == [("one", 4)]
