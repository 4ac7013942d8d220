"""Who gets which item, and which answer counts."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchid_eval.scoring.core.errors import InputError
from orchid_eval.studies.serving.assignments import Desk
from orchid_eval.studies.storage import database
from support.studies import plan, query, read_answers


@pytest.fixture
def study(cli, tmp_path):
    """Three items, each for one rater."""
    return plan(cli, tmp_path, "--kind", "likert", "--aspect", "style", "--raters", 1, documents=1)


def rate(desk, rater, rating, code=None, **options):
    return desk.answer(rater, code or desk.next_turn(rater).item.code, {"rating_style": rating}, **options)


def ratings(study):
    columns = read_answers(study).columns
    return list(zip(columns["raters"], columns["ratings"], strict=True))


def walk_away(study):
    query(study, "UPDATE assignments SET shown_at = '2000-01-01T00:00:00.000+00:00'")


def test_the_same_answer_sent_many_times_at_once_to_two_servers_counts_once(study):
    desks = [Desk(study), Desk(study)]
    code = desks[0].next_turn("one").item.code
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda desk: rate(desk, "one", "4", code), desks * 4)) == {"saved"}
    assert rate(desks[1], "one", "2", code) == "already_answered"
    assert ratings(study) == [("one", 4)]


def test_only_the_last_answer_can_be_corrected(study):
    desk = Desk(study)
    assert desk.last_answer("one") is None
    first = desk.next_turn("one").item
    rate(desk, "one", "1")
    rate(desk, "one", "2")
    last, choices = desk.last_answer("one")
    assert choices == {"rating_style": "2"}
    assert rate(desk, "one", "5", first.code, correcting=True) == "not_last"
    assert rate(desk, "other", "5", last.code, correcting=True) == "reassigned"
    assert rate(desk, "one", "3", last.code, correcting=True) == "corrected"
    assert ratings(study) == [("one", 1), ("one", 3)]


@pytest.mark.parametrize("again", ["élan 1", " ÉLAN\u00a0\t1 ", "E\u0301lan １", "Él\u200ban 1\ud800"])
def test_a_rater_resumes_however_the_name_is_typed(study, again):
    rate(Desk(study), "Élan 1", "3")
    before = Desk(study).next_turn("Élan 1")
    assert Desk(study).next_turn(again) == before
    assert (before.name, before.done, before.total) == ("Élan 1", 1, 3)


def test_an_abandoned_item_is_passed_on_once_nothing_else_is_left(study):
    desk = Desk(study)
    abandoned = desk.next_turn("away").item
    rate(desk, "here", "1")
    rate(desk, "here", "2")
    waiting = desk.next_turn("here")
    assert (waiting.item, waiting.may_get_more) == (None, True)

    walk_away(study)
    assert desk.next_turn("here").item == abandoned
    assert rate(desk, "away", "5", abandoned.code) == "reassigned"
    rate(desk, "here", "3")
    assert ratings(study) == [("here", 3), ("here", 1), ("here", 2)]
    assert not desk.next_turn("away").may_get_more


def test_a_slow_rater_keeps_the_item_while_others_have_work(study):
    desk = Desk(study)
    held = desk.next_turn("slow").item
    walk_away(study)
    assert desk.next_turn("quick").item != held
    assert rate(desk, "slow", "4", held.code) == "saved"


def test_leaving_frees_the_open_item_and_keeps_the_answers(study):
    desk = Desk(study)
    rate(desk, "one", "4")
    held = desk.next_turn("one").item
    desk.leave("one")
    assert desk.next_turn("other").item == held
    assert ratings(study) == [("one", 4)]


def test_max_items_ends_a_raters_share(cli, tmp_path):
    desk = Desk(plan(cli, tmp_path, "--kind", "likert", "--aspect", "style", "--max-items", 2))
    assert desk.next_turn("one").total == 2
    rate(desk, "one", "1")
    rate(desk, "one", "1")
    assert desk.next_turn("one") == ("one", None, 2, 2, False)


@pytest.mark.parametrize("rating", ["6", "0", "", "4.5", "A", None, 4, ["4"]])
def test_an_answer_that_the_form_does_not_offer_is_refused(study, rating):
    with pytest.raises(InputError, match="must be one of 1, 2, 3, 4, 5"):
        rate(Desk(study), "one", rating)
    assert ratings(study) == []


def test_an_answer_to_another_study_is_refused(study):
    with pytest.raises(InputError, match="has no item 'i00'"):
        rate(Desk(study), "one", "3", "i00")


def test_an_answer_that_cannot_be_committed_is_not_confirmed_and_can_be_sent_again(study, monkeypatch):
    desk = Desk(study)
    code = desk.next_turn("one").item.code
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    reader = sqlite3.connect(study, isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT * FROM answers")
    with pytest.raises(OSError, match="locked"):
        rate(desk, "one", "3", code)
    reader.close()
    assert ratings(study) == []
    assert rate(desk, "one", "4", code) == "saved"
    assert ratings(study) == [("one", 4)]
