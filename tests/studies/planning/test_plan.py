"""`human plan`: balance, seeds, inputs, and files that are never replaced."""

import itertools
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchid_eval.studies.planning import plan as planning
from orchid_eval.studies.planning.design import design
from orchid_eval.studies.planning.presets import PRESETS
from orchid_eval.studies.storage.store import read_study
from orchid_eval.studies.study import Aspect, Document, Rules
from orchid_eval.studies.wording import LANGUAGES
from orchid_eval.tasks.loading import load_task
from support.real_data import lines
from support.studies import BWS_ASPECTS, LIKERT_ASPECTS, plan, write_inputs


def items_of(path):
    return read_study(path)[0].items


@given(st.integers(1, 6), st.integers(0, 3), st.integers(1, 9), st.integers(0, 10**6))
def test_systems_meet_equally_often_and_share_the_positions(size, spare, count, seed):
    systems = [f"s{number}" for number in range(size + spare)]
    documents = [Document(str(number), "source", dict.fromkeys(systems, "text")) for number in range(count)]
    rules = Rules("bws", "en", "", 3, None, True, 1, 5, seed)
    items = design(rules, [Aspect("a", "a", "")], documents, size).items

    meetings = list(itertools.combinations(systems, size))
    shown = [(item.document.name, tuple(sorted(item.systems))) for item in items]
    assert sorted(shown) == list(itertools.product(map(str, range(count)), meetings))
    placed = Counter(
        (tuple(sorted(item.systems)), *place) for item in items for place in enumerate(item.systems)
    )
    for met in meetings:
        assert {placed[met, at, system] for at in range(size) for system in met} <= {
            count // size,
            -(-count // size),
        }
    assert len({item.code for item in items}) == len(items)
    assert len(list(itertools.groupby(item.document.name for item in items))) == count


def test_order_and_sides_follow_no_pattern(cli, tmp_path):
    items = items_of(plan(cli, tmp_path, "--preset", "barthez", documents=60))
    names = [int(item.document.name) for item in items[::3]]
    assert names != sorted(names)
    assert len({item.systems for item in items[::3]}) == 6
    sides = {int(item.document.name): item.systems for item in items if "sysCedar" not in item.systems}
    assert any(sides[number] == sides[number + 1] for number in range(1, 60, 2))


def test_a_seed_fixes_the_plan_whatever_the_order_of_the_files(cli, tmp_path):
    *systems, flag, sources = write_inputs(tmp_path, documents=30)

    def planned(name, files, *flags):
        cli("human", "plan", *files, flag, sources, "--preset", "barthez", "-o", tmp_path / name, *flags)
        return items_of(tmp_path / name)

    def documents(items):
        return {item.document.name for item in items}

    first = planned("first", systems, "--documents", 5)
    assert len(documents(first)) == 5
    assert planned("again", systems[::-1], "--documents", 5) == first
    assert documents(planned("reseeded", systems, "--documents", 5, "--seed", 1)) != documents(first)
    assert documents(planned("larger", systems[:2], "--documents", 9)) > documents(first)


@pytest.mark.parametrize(
    ("preset", "kind", "aspects"), [("barthez", "bws", BWS_ASPECTS), ("orchid", "likert", LIKERT_ASPECTS)]
)
def test_presets_carry_the_papers_aspects_in_each_language(cli, tmp_path, preset, kind, aspects):
    guidance = set()
    for language in LANGUAGES:
        study, _ = read_study(plan(cli, tmp_path, "--preset", preset, "--lang", language, name=language))
        assert (study.rules.kind, tuple(aspect.name for aspect in study.aspects)) == (kind, aspects)
        guidance |= {aspect.guidance for aspect in study.aspects}
    assert len(guidance) == 3 * len(PRESETS[preset].aspects)


def test_aspects_can_be_reworded_and_added(cli, tmp_path):
    flags = ["--preset", "barthez", "--lang", "fr", "--aspect", "Fluency = a=b", "--aspect", "连贯性"]
    study, _ = read_study(plan(cli, tmp_path, *flags))
    assert study.aspects[2:] == [("fluency", "Fluidité", "a=b"), ("连贯性", "连贯性", "")]


@pytest.mark.parametrize("from_task", [False, True])
def test_a_study_of_barthez_size_from_the_real_files(cli, tmp_path, data, from_task):
    folder = data / "orangesum/summaries/abstracts"
    files = {name: folder / f"{name}.txt" for name in ("barthez", "mbart", "mbarthez", "camembert2camembert")}
    inputs = ["-s", folder / "source_documents.txt", "-r", folder / "gold.txt"]
    if from_task:
        inputs = ["--task", "orangesum-abstract", "--data-dir", data / "orangesum", "--with-reference"]
    flags = ["--preset", "barthez", "--documents", 50, "-o", tmp_path / "study"]
    outcome = cli("human", "plan", *files.values(), *inputs, *flags)
    assert "500 on 50 documents" in outcome.stdout and "1,500 (3 an item)" in outcome.stdout, outcome.stderr

    texts = {name: lines(path) for name, path in (files | {"reference": folder / "gold.txt"}).items()}
    sources = [source.strip() for source in lines(folder / "source_documents.txt")]
    items = items_of(tmp_path / "study")
    for item in items:
        row = sources.index(item.document.source.strip())
        assert from_task or item.document.name == str(row + 1)
        assert [text.strip() for text in item.summaries] == [
            texts[name][row].strip() for name in item.systems
        ]
    assert Counter(item.systems for item in items) == dict.fromkeys(itertools.permutations(texts, 2), 25)


def test_one_table_gives_ids_sources_and_systems_and_empty_texts_are_reported(cli, tmp_path):
    rows = [("d1", "Source", "same", "same"), ("d2", " ", "x", "y"), ("d3", "Other", "", "z")]
    records = [
        dict(zip(("id", "source", "one", "two"), row, strict=True)) | {"reference": "r"} for row in rows
    ]
    (tmp_path / "all.json").write_text(json.dumps(records), encoding="utf-8")
    columns = ["--prediction-column", "one", "--prediction-column", "two"]
    outcome = cli(
        "human", "plan", tmp_path / "all.json", *columns, "--preset", "barthez", "-o", tmp_path / "s"
    )
    assert sorted(item.document[:3] for item in items_of(tmp_path / "s")) == [
        ("d1", "Source", {"one": "same", "two": "same"}),
        ("d3", "Other", {"one": "", "two": "z"}),
    ]
    for warning in ("empty source: d2", "'one' has no summary for 1 document", "the same in 1 item"):
        assert warning in outcome.stderr


@pytest.mark.parametrize(
    "taken", ["study", "sheet.csv", "sheet.guide.txt", "batch.layout.html", "study-journal"]
)
def test_planning_replaces_nothing_and_then_writes_nothing(cli, tmp_path, monkeypatch, taken):
    monkeypatch.chdir(tmp_path)
    inputs = write_inputs(tmp_path)
    (tmp_path / taken).write_bytes(b"answers")
    before = set(tmp_path.iterdir())
    flags = ["--preset", "orchid", "-o", "study", "--csv", "sheet.csv", "--mturk", "batch.csv"]
    outcome = cli("human", "plan", *inputs, *flags)
    assert outcome.status == 2 and taken in outcome.stderr
    assert set(tmp_path.iterdir()) == before and (tmp_path / taken).read_bytes() == b"answers"


def test_an_interrupted_plan_leaves_no_file(cli, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(planning, "write_bytes", interrupt)
    inputs = write_inputs(tmp_path)
    before = set(tmp_path.iterdir())
    flags = ["--preset", "orchid", "-o", tmp_path / "study", "--csv", tmp_path / "sheet.csv"]
    assert cli("human", "plan", *inputs, *flags).status == 130
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--preset barthez"),
        ("--kind bws", "--aspect"),
        ("--preset barthez --show 4", "hold 3 systems"),
        ("--preset barthez --show 3 --ties", "--ties is for pairs"),
        ("--preset barthez --scale 1 7", "--scale is for --kind likert"),
        ("--preset orchid --ties", "--ties is for --kind bws"),
        ("--preset orchid --scale 5 1", "lowest rating and then"),
        ("--preset orchid --raters 0", "at least 1"),
        ("--preset orchid --seed 99999999999999999999", "at most"),
        ("--preset orchid --documents 3", "hold only 2"),
        ("--preset orchid --aspect <b>", "a name has"),
        ("--preset orchid --instructions \udce9", "not valid Unicode"),
        ("--preset orchid --csv a.csv --mturk ./a.csv", "different files"),
        ("--preset orchid --mturk a.xlsx", "CSV alone"),
        ("--preset orchid --csv -", "standard output"),
    ],
)
def test_a_plan_that_cannot_work_is_explained(cli, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    outcome = cli("human", "plan", *write_inputs(tmp_path), "-o", "study", *flags.split())
    assert outcome.status == 2 and message in outcome.stderr
    assert not (tmp_path / "study").exists()


def test_the_number_of_items_is_limited(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHID_EVAL_MAX_STUDY_ITEMS", "5")
    outcome = cli("human", "plan", *write_inputs(tmp_path), "--preset", "barthez", "-o", tmp_path / "study")
    assert outcome.status == 2 and "6 items; the limit is 5" in outcome.stderr


@pytest.mark.parametrize(
    ("task", "reference", "sources", "warning"),
    [
        ("abstracts", "gold.txt", "source_documents.txt", ""),
        ("titles", "gold.txt", "source_documents.txt", ""),
        ("abstracts", "gold.txt", "../titles/source_documents.txt", "match their own sources little better"),
        ("abstracts", "source_documents.txt", "gold.txt", "not swapped"),
    ],
)
def test_sources_of_other_articles_are_noticed(cli, data, tmp_path, task, reference, sources, warning):
    folder = data / "orangesum" / "summaries" / task
    files = folder / "barthez.txt", "-r", folder / reference, "-s", folder / sources
    outcome = cli(
        "human", "plan", *files, "--preset", "orchid", "--documents", 5, "-o", tmp_path / "s.sqlite"
    )
    assert outcome.status == 0
    assert warning in outcome.stderr and bool(outcome.stderr) == bool(warning)


def test_a_terminal_escape_in_a_systems_name_is_printed_escaped(cli, write, tmp_path):
    files = [write("Un.", name="a\x1b[2Jb.txt"), "-s", write("Un deux.", name="sources.txt")]
    outcome = cli("human", "plan", *files, "--preset", "orchid", "-o", tmp_path / "study.sqlite")
    assert r"a\x1b[2Jb" in outcome.stdout and "\x1b" not in outcome.stdout + outcome.stderr


def test_a_debates_side_group_and_motion_are_stored(cli, orchid, tmp_path):
    task = load_task("orchid-summary-stance", "train", data_dir=orchid, limit=4)
    (tmp_path / "a.txt").write_text("一\n二\n三\n四\n", encoding="utf-8")
    flags = [
        "--task",
        task.name,
        "--split",
        "train",
        "--data-dir",
        orchid,
        "--limit",
        4,
        "--preset",
        "orchid",
    ]
    assert cli("human", "plan", tmp_path / "a.txt", *flags, "-o", tmp_path / "study").status == 0
    documents = {item.document.name: item.document for item in items_of(tmp_path / "study")}
    for row in task.rows:
        document = documents[row["id"]]
        assert (document.side, document.group) == (row["stance"], row["debate_id"])
        assert document.motion == f"辩题：{row['topic']}\n正方立场：{row['claim']}"
        assert document.source.startswith(f"{document.motion}\n摘要应总结：")


def test_the_plan_says_how_many_places_to_open(cli, tmp_path):
    words = ["human", "plan", *write_inputs(tmp_path, documents=50), "--preset", "orchid", "--max-items", 4]
    assert "open 114 places" in cli(*words, "-o", tmp_path / "one").stdout
    printed = cli(*words, "-o", tmp_path / "two", "--json").json()
    assert (printed["answers"], printed["places"]) == (450, 114)


def test_the_next_step_is_to_serve_or_to_score_the_sheets(cli, tmp_path):
    words = ["human", "plan", *write_inputs(tmp_path), "--preset", "orchid", "-o"]
    assert f"orchid-eval human serve {tmp_path / 'one'}" in cli(*words, tmp_path / "one").stdout
    with_sheet = cli(*words, tmp_path / "two", "--csv", tmp_path / "sheet.csv").stdout
    assert f"orchid-eval human likert {tmp_path / 'two'} FILLED_SHEET" in with_sheet
