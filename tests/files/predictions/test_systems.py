import json

import pytest

from orchid_eval.files.predictions.systems import FileOptions, ReferenceSet, read_systems
from orchid_eval.scoring.core.errors import InputError, ScoreWarning
from support.table_files import csv_text, json_lines, workbook

pytestmark = pytest.mark.filterwarnings("error::orchid_eval.scoring.core.errors.ScoreWarning")

GOLD = "id,reference,topic\n1,A,x\n2,B,y\n3,C,x\n"


def only(examples):
    [predictions] = examples.systems.values()
    return predictions


@pytest.mark.parametrize("prediction", ["prediction", "pred", "predict", "Output", "hypothesis"])
@pytest.mark.parametrize("reference", ["reference", "label", "gold", "target", " Summary"])
def test_one_file_holds_both_sides_under_usual_names(save, prediction, reference):
    examples = read_systems(
        [save("f.jsonl", json_lines([["prompt", reference, prediction], ["?", "A", "a"]]))]
    )
    assert (examples.systems, examples.references) == ({"f": ["a"]}, ["A"])


def test_rows_are_joined_by_id_whatever_its_type(save):
    one = save("one.jsonl", json_lines([["ID", "output"], [3, "c"], [1.0, "a"], [" 2", "b"]]))
    two = save("two.json", json.dumps({"2": "e", "3": "f", "1": "d"}))
    examples = read_systems([one, two, save("three.txt", "g\nh\ni\n")], [save("gold.csv", GOLD)])
    assert examples.systems == {"one": list("abc"), "two": list("def"), "three": list("ghi")}
    assert (examples.references, examples.ids) == (list("ABC"), list("123"))
    assert examples.column("Topic") == list("xyx")
    assert examples.paths == ["gold.csv", "one.jsonl", "two.json", "three.txt"]


@pytest.mark.parametrize(("header", "named"), [("doc_id", None), ("key", "KEY")])
def test_an_id_column_of_another_name(save, header, named):
    files = [save("p.csv", f"{header},pred\n2,b\n1,a\n")], [save("g.csv", f"{header},gold\n1,A\n2,B\n")]
    assert only(read_systems(*files, options=FileOptions(id_column=named))) == ["a", "b"]


def test_a_group_column_is_not_taken_for_ids(save):
    files = [save("p.csv", "debate_id,pred\n1,a\n1,b\n")], [save("g.csv", "debate_id,gold\n1,A\n1,B\n")]
    assert read_systems(*files).ids is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a\n4,d\n", r"2 ids missing from p.csv: '2', '3'; 1 id missing from gold.csv: '4'"),
        ("1,a\n2,b\n2,c\n3,d\n", "p.csv repeats 1 id in 'id': '2'; '2' is on lines 3, 4"),
        ("1,a\n,b\n3,c\n", r"p.csv, line 3: the id \('id'\) is missing"),
        ("01,a\n2,b\n3,c\n", "missing from p.csv: '1'"),
    ],
)
def test_missing_and_repeated_ids_are_reported(save, rows, message):
    with pytest.raises(InputError, match=f"{message}.*ignore_ids"):
        read_systems([save("p.csv", "id,pred\n" + rows)], [save("gold.csv", GOLD)])


def test_ids_can_be_ignored(save):
    files = [save("p.csv", "id,pred\n0,a\n1,b\n2,c\n")], [save("gold.csv", GOLD)]
    assert only(read_systems(*files, options=FileOptions(ignore_ids=True))) == list("abc")


@pytest.mark.parametrize(
    ("predictions", "gold", "message"),
    [
        ("id,pred\n2,b\n1,a\n", ("g.txt", "A\nB\n"), "no ids in g.txt"),
        (",pred\n1,b\n0,a\n", ("g.csv", ",gold\n0,A\n1,B\n"), "in another order.*id_column='column 1'"),
        ("pred,label\nb,B\na,A\n", ("g.txt", "A\nB\n"), "lines 2, 3: 'label' holds the reference of another"),
    ],
)
def test_signs_of_a_shuffle_are_reported_where_no_join_is_possible(save, predictions, gold, message):
    with pytest.warns(ScoreWarning, match=message):
        read_systems([save("p.csv", predictions)], [save(*gold)])


def test_repeated_ids_in_a_lone_file_are_reported_and_scored(save):
    with pytest.warns(ScoreWarning, match="repeats 1 id"):
        assert only(read_systems([save("f.csv", "id,pred,gold\n1,a,A\n1,b,B\n")])) == ["a", "b"]


def test_unequal_lengths_name_both_files_and_both_counts(save):
    with pytest.raises(InputError, match=r"p\.txt has 2 lines, but gold\.csv has 3 rows"):
        read_systems([save("p.txt", "a\nb\n")], [save("gold.csv", GOLD)])


def test_a_blank_last_line_is_an_example_only_if_a_reference_matches_it(save):
    assert only(read_systems([save("p.txt", "\nb\n\n")], [save("gold.csv", GOLD)])) == ["", "b", ""]
    with pytest.warns(ScoreWarning, match="p.txt ends in 2 blank lines"):
        assert only(read_systems([save("p.txt", "a\nb\nc\n\n\n")], ["gold.csv"])) == list("abc")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_empty_prediction_keeps_its_place_in_a_single_column(save, suffix):
    rows = [["prediction"], ["a"], [], ["c"]]
    file = save(f"p.{suffix}", workbook(rows) if suffix == "xlsx" else csv_text(rows))
    with pytest.warns(ScoreWarning, match="3: empty"):
        assert only(read_systems([file], [save("gold.csv", GOLD)])) == ["a", "", "c"]
    assert only(read_systems([file], [save("two.txt", "A\nC\n")])) == ["a", "c"]


@pytest.mark.parametrize("lines", [["pro", "con", "mixed"], ["0", "1", "2"], ["Le chat dort.", "b", "c"]])
def test_a_column_without_a_header_keeps_its_first_example(save, lines):
    with pytest.warns(ScoreWarning, match="no header.*prediction_column"):
        assert only(read_systems([save("p.csv", "\n".join(lines))], [save("gold.csv", GOLD)])) == lines


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("barthez\na\n", "guessed that the column 'barthez'"),
        (",0\n0,a\n", "guessed that the column '0'"),
        ("id,gold,text,mine\n1,A,doc,a\n", "guessed that the column 'mine'"),
        ("output,prediction\nb,a\n", "read from 'prediction', not 'output'"),
    ],
)
def test_a_guessed_column_is_announced_with_its_option(save, text, message):
    with pytest.warns(ScoreWarning, match=f"{message}.*prediction_column"):
        assert only(read_systems([save("p.csv", text)], [save("g.txt", "A\n")])) == ["a"]


@pytest.mark.parametrize("text", ["id,summary\n1,a\n", "text,summary\ndoc,a\n", "gold,one,two\nA,a,b\n"])
def test_a_file_alone_is_never_scored_against_itself_or_its_sources(save, text):
    with pytest.raises(InputError, match=r"Cannot tell which column .*prediction_column"):
        read_systems([save("f.csv", text)])


def test_named_columns(save):
    reading = FileOptions(prediction_columns=["label", "B"], reference_columns=["output"])
    examples = read_systems([save("f.csv", "output,label,b\nA,a,b\n")], options=reading)
    assert (examples.systems, examples.references) == ({"label": ["a"], "b": ["b"]}, ["A"])
    with pytest.raises(InputError, match=r"no column 'outputt' \(from reference_column\)"):
        read_systems(["f.csv"], options=FileOptions(reference_columns=["outputt"]))


@pytest.mark.parametrize("named", ["prediction_columns", "reference_columns"])
def test_two_files_may_use_the_named_column_for_different_sides(save, named):
    files = [save("p.csv", "id,label\n1,a\n")], [save("g.csv", "id,label,topic\n1,A,x\n")]
    examples = read_systems(*files, options=FileOptions(**{named: ["label"]}))
    assert (only(examples), examples.references) == (["a"], ["A"])


def test_files_that_carry_references_must_agree_on_them(save):
    one, two = save("one.csv", "predict,label\na,正方 AI\n"), save("two.csv", "predict,label\nb,正 方 ai\n")
    assert read_systems([one, two]).references == ["正方 AI"]
    with pytest.raises(InputError, match=r"other\.csv, line 2: the references differ from those of one\.csv"):
        read_systems([one, save("other.csv", "predict,label\nb,反方\n")])


@pytest.mark.parametrize(
    "files",
    [
        {"1.txt": "A\nB\n", "2.txt": "AA\n\n"},
        {"g.csv": "reference_1,reference_2\nA,AA\nB,\n"},
        {"g.jsonl": '{"references": ["A", "AA"]}\n{"references": "B"}\n'},
        {"g.json": '[["A", "AA"], ["B"]]'},
    ],
)
def test_several_references(save, files):
    references = [save(name, content) for name, content in files.items()]
    assert read_systems([save("p.txt", "a\nb\n")], references).references == [["A", "AA"], "B"]


def test_lists_that_pandas_printed_into_cells_are_restored(save):
    gold = save("g.csv", csv_text([["reference"], [["l'un", "AA"]], [["B"]]]))
    with pytest.warns(ScoreWarning, match="printed list"):
        assert read_systems([save("p.txt", "a\nb\n")], [gold]).references == [["l'un", "AA"], "B"]


def test_a_spreadsheet_error_is_pointed_out(save):
    with pytest.warns(ScoreWarning, match=r"line 2: #NAME\? is a spreadsheet's error"):
        read_systems([save("f.csv", "pred,gold\n#NAME?,A\n")])


def test_numbers_become_texts_unless_they_are_labels(save):
    file = save("f.xlsx", workbook([["pred", "gold"], [2024, 1.0]]))
    assert (only(read_systems([file])), read_systems([file]).references) == (["2024"], ["1"])
    assert only(read_systems([file], labels=True)) == [2024]


def test_labels_saved_as_floats(save):
    files = [save("p.txt", "1.000000000000000000e+00\n2,0\n007\n")], [save("g.json", "[1, 2, 0]")]
    assert only(read_systems(*files, labels=True)) == [1, 2, "007"]


@pytest.mark.parametrize("value", ["null", "NaN", '["to", "kens"]', '{"text": "a"}'])
def test_what_is_no_text_is_refused_with_its_line(save, value):
    file = save("f.jsonl", f'{{"pred": "a", "gold": "A"}}\n\n{{"pred": {value}, "gold": "B"}}\n')
    with pytest.raises(InputError, match=r"f\.jsonl, line 3: expected a text under 'pred'"):
        read_systems([file])


def test_a_text_past_the_limit_is_refused_with_its_line(save):
    with pytest.raises(
        InputError, match=r"p\.txt, line 2 has 200,001 characters.*ORCHID_EVAL_MAX_CHARACTERS"
    ):
        read_systems([save("p.txt", "a\n" + "b" * 200_001)], [save("g.txt", "A\nB\n")])


def test_a_task_gives_references_ids_and_sources(save):
    given = ReferenceSet("the test split", ["A", "B"], ids=["x", "y"], sources=["doc 1", "doc 2"])
    examples = read_systems([save("p.csv", "id,pred\ny,b\nx,a\n")], reference_set=given)
    assert (only(examples), examples.references, examples.sources) == (["a", "b"], ["A", "B"], given.sources)
    with pytest.raises(InputError, match=r"p\.txt has 1 line, but the test split has 2 rows"):
        read_systems([save("p.txt", "a\n")], reference_set=given)


def test_sources_come_from_a_file_or_a_column(save):
    examples = read_systems([save("f.csv", "document,pred\ndoc,a\n")], needs=["sources"])
    assert (examples.sources, examples.references) == (["doc"], None)
    assert read_systems(["f.csv"], sources=save("s.txt", "other\n"), needs=["sources"]).sources == ["other"]
    with pytest.raises(InputError, match="sources"):
        read_systems(["s.txt"], needs=["sources"])


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["a/run/pred.txt", "b/run/pred.txt", "c/mbart.txt"], ["a/run/pred", "b/run/pred", "mbart"]),
        (["x.txt", "x.out"], ["x.txt", "x.out"]),
        (["x.txt", "x.txt"], ["x", "x (2)"]),
    ],
)
def test_systems_get_distinct_names(save, paths, names):
    assert list(read_systems([save(path, "a\n") for path in paths], [save("g.txt", "A\n")]).systems) == names


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_a_pandas_index_out_of_order_is_a_sign_of_a_shuffle(save, suffix):
    import pandas

    gold, frame = save("gold.txt", "A\nB\nC\n"), pandas.DataFrame({"prediction": list("abc")})
    getattr(frame, f"to_{suffix}")(f"f.{suffix}")
    assert only(read_systems([f"f.{suffix}"], [gold])) == list("abc")
    getattr(frame.iloc[[2, 0, 1]], f"to_{suffix}")(f"f.{suffix}")
    with pytest.warns(ScoreWarning, match="out of order.*by position with gold.txt"):
        read_systems([f"f.{suffix}"], [gold])


def test_a_header_in_a_text_file_is_pointed_out(save):
    with pytest.warns(ScoreWarning, match="line 1: 'prediction' looks like a header"):
        assert only(read_systems([save("f.txt", "prediction\na\n")], [save("g.txt", "A\nB\n")])) == [
            "prediction",
            "a",
        ]


def test_a_table_one_row_short_may_lack_its_header(save):
    with pytest.raises(InputError, match="add a header above it"):
        read_systems([save("f.csv", "0,a\n1,b\n2,c\n")], [save("g.txt", "A\nB\nC\n")])


def test_an_alpaca_file_names_the_column_that_was_passed_over(save):
    file = save("f.jsonl", json_lines([["instruction", "output", "response"], ["?", "A", "a"]]))
    with pytest.warns(ScoreWarning, match="read from 'output', not 'response'"):
        read_systems([file], [save("g.txt", "A\n")])


@pytest.mark.parametrize(
    ("predicted", "gold", "named"),
    [
        ("N°", "N°", "N°"),
        ("序号", "序号", "序号"),
        ("编号", "微博ID", "微博ID"),
        ("fichier", "id", "fichier"),
    ],
)
def test_shuffled_ids_under_any_header_are_noticed_and_the_advice_joins_them(save, predicted, gold, named):
    files = [save("p.csv", f"{predicted};pred\n2;b\n1;a\n")], [save("g.csv", f"{gold};gold\n1;A\n2;B\n")]
    with pytest.warns(ScoreWarning) as caught:
        read_systems(*files)
    assert (
        f"in another order, so the scores may be wrong. To join the rows by them, give id_column={named!r}"
        in (str(caught[0].message))
    )
    assert only(read_systems(*files, options=FileOptions(id_column=named))) == ["a", "b"]
    assert only(read_systems(*files, options=FileOptions(ignore_ids=True))) == ["b", "a"]


def test_shuffled_ids_are_noticed_against_a_task(save):
    task = ReferenceSet("t", ["A", "B"], ids=["1", "2"])
    with pytest.warns(ScoreWarning, match="id_column='序号'"):
        read_systems([save("p.csv", "序号,pred\n2,b\n1,a\n")], reference_set=task)


def test_wrong_labels_and_repeated_topics_are_no_sign_of_a_shuffle(save):
    predicted, gold = "topic,pred\nx,con\ny,pro\nx,mixed\n", "topic,gold\nx,pro\nx,con\ny,mixed\n"
    assert only(read_systems([save("p.csv", predicted)], [save("g.csv", gold)])) == ["con", "pro", "mixed"]
