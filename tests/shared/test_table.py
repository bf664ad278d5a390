import random
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.features.catalogue import NAMES
from shared.interview.recipe import Recipe
from shared.runtime.errors import InputError
from shared.table import read_table
from shared.table.columns import doubts_from_values
from shared.table.sheet import write_csv

CLEAN = """subject,label,age,sex,mean_gap,total_time
007,HC,70,F,0.5,1234.5
7,HC,,M,-1.25,
1E3,MCI,65,F,0.125,20000
"""
VALUES = [[0.5, 1234.5], [-1.25, np.nan], [0.125, 20000]]
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")
RECIPE = Recipe({"acoustic": 1}, "base.en@1", "greedy", "segmentation@1", "standard@1")


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, **options):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return read_table(tmp_path / "table.csv", **options)

    return saved_and_read


def with_column(name, cell, people=24, visits=1):
    """A table with one honest feature and one further column, whose cells come from the row and the person."""
    noise = np.random.default_rng(0).normal(size=people * visits)
    rows = [(row, row // visits) for row in range(people * visits)]
    cells = [[f"P{p * 37 % 101}", "ABC"[p % 3], cell(row, p), noise[row]] for row, p in rows]
    return write_csv(["subject", "label", name, "honest"], cells)


FORMS = {
    "clean": CLEAN,
    "decimal commas": CONTINENTAL,
    "thousands points": CONTINENTAL.replace("1234", "1.234").replace("20000", "20.000"),
    "thousands spaces": CONTINENTAL.replace("1234", "1\u202f234").replace("20000", "20\xa0000"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("20000", '"20,000"'),
    "typeset minus": CLEAN.replace("-", "\u2212"),
    "NA": CLEAN.replace(",,", ",NA,").replace(",\n", ",#N/A\n"),
    "labels": CLEAN.replace("7,HC,,", "7, hc ,,").replace("MCI", "Mci."),
    "header": CLEAN.replace("subject,label,age,sex", " Subject ,LABEL,Age,Gender").replace(",F,", ",female,"),
    "units and totals": CLEAN.replace("007", ",,years,,s,ms\n007") + "Total,,135,,-0.625,21234.5\n",
    "index": "".join(f"{row or ''},{line}\n" for row, line in enumerate(CLEAN.splitlines())),
    "title with commas": "Leeds, York, Hull, Ripon, Selby\n" + CLEAN,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    table = read(FORMS[form])
    assert table.subjects.tolist() == ["007", "7", "1E3"]
    assert table.labels.tolist() == ["HC", "HC", "MCI"]
    assert table.features == ("mean_gap", "total_time")
    assert table.sex.tolist() == ["F", "M", "F"]
    np.testing.assert_array_equal(table.values, VALUES)
    np.testing.assert_array_equal(table.age, [70, np.nan, 65])
    assert table.digest == read(CLEAN).digest


def test_a_models_features_are_found_in_any_order_and_spelling(read):
    backwards = "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines())
    assert read(backwards).digest == read(CLEAN).digest != read(CLEAN.replace("0.5", "0.6")).digest
    table = read(backwards.replace("mean_gap", "Mean Gap"), features=["mean_gap", "total_time"])
    np.testing.assert_array_equal(table.values, VALUES)


def test_our_own_features_get_their_own_spelling_back(read):
    header = ["subject", "label", *(name.replace("_", " ").title() for name in NAMES)]
    assert read(write_csv(header, [["a", "HC", *range(len(NAMES))]])).features == NAMES


def test_a_near_namesake_never_stands_in_for_a_missing_feature(read):
    with pytest.raises(InputError, match="lacks column 'c1_1'"):
        read("subject,c11\na,1\n", labelled=False, features=["c11", "c1_1"])


def test_scoring_needs_neither_labels_nor_subjects_and_ignores_other_columns(read):
    table = read("x,remark\n1,soon\n2,3\n", labelled=False, features=["x"])
    assert (table.subjects.tolist(), table.values.tolist()) == (["1", "2"], [[1], [2]])


def test_options_name_other_columns(read):
    text = CLEAN.replace("subject,label", "who,dx")
    table = read(text, subject="who", label="dx", keep=["age", "sex"], ignore=["total_time"])
    assert table.features == ("age", "sex", "mean_gap")
    assert table.values[0].tolist() == [70, 1, 0.5]
    assert table.take([2]).sex.tolist() == ["F"]


def test_one_person_and_one_class_have_one_spelling(read):
    table = read("subject,label,x\nP01,1,1\np01,1.0,2\nP01 ,Average,3\n4,average,4\n5,None,5\n")
    assert table.subjects.tolist() == ["P01", "P01", "P01", "4", "5"]
    assert table.labels.tolist() == ["1", "1", "Average", "Average", "None"]


@pytest.mark.parametrize(
    ("name", "cell", "why"),
    [
        ("", lambda row, person: row * 0.5, "no name"),
        ("Unnamed: 0", lambda row, person: row * 0.5, "no name"),
        ("PatientID", lambda row, person: person * 7 % 5, "identifier"),
        ("NHS number", lambda row, person: person * 7 % 5, "identifier"),
        ("X", lambda row, person: row, "numbers the rows"),
        ("shuffled", lambda row, person: person * 7 % 24, "numbers the rows"),
        ("enrolled", lambda row, person: 100 + person**2, "numbers the rows"),
        ("hosp", lambda row, person: 4_000_000 + person * 7919 % 1000, "numbers the rows"),
        ("digits", lambda row, person: person * 37 % 101, "numbers the rows"),
        ("blank", lambda row, person: None if person == 3 else 101 + person * 7 % 24, "numbers the rows"),
        ("slip", lambda row, person: 5 if person == 9 else 100 + person**2, "numbers the rows"),
        ("blocks", lambda row, person: 1000 * (person % 3) + person * 5 % 8, "numbers the rows"),
        ("DOB", lambda row, person: 14000 + person * 7919 % 5000, "a date"),
        ("seen", lambda row, person: 45000 + person * 7 % 5 * 40, "a date"),
        ("mdt", lambda row, person: 20240101 + person * 7 % 5 * 100, "a date"),
        ("MMSE", lambda row, person: person * 7 % 5, "test's score"),
        ("MoCA_total", lambda row, person: person * 7 % 5, "test's score"),
        ("ACE-III memory", lambda row, person: person * 7 % 5, "test's score"),
        ("Age at onset", lambda row, person: person * 7 % 5, "describes"),
        ("bed", lambda row, person: f"{person % 5:03}", "leading zeros"),
        ("group", lambda row, person: person % 3 * 10, "copies the label"),
        ("is_b", lambda row, person: int(person % 3 == 1), "copies the label"),
        ("slipped", lambda row, person: person % 3 if person else 1, "copies the label"),
        ("diagnosis", lambda row, person: "ABC"[person % 3], "holds text"),
    ],
)
@pytest.mark.parametrize("visits", [1, 2])
def test_a_false_feature_is_left_out_and_named(read, name, cell, why, visits):
    table = read(with_column(name, cell, visits=visits))
    assert table.features == ("honest",)
    assert why in table.notes[0] and (name or "column 3") in table.notes[0]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("disp_index", lambda row, person: person * 7 % 5),
        ("strong", lambda row, person: person % 3 + row / 100),
        ("rare", lambda row, person: int(person == 0)),
        ("constant", lambda row, person: 0),
        ("unmeasured", lambda row, person: None),
    ],
)
def test_an_honest_feature_stays(read, name, cell):
    assert read(with_column(name, cell)).features == (name, "honest")


def test_a_doubted_column_can_be_kept(read):
    assert read(with_column("rank", lambda row, person: row), keep=["rank"]).features == ("rank", "honest")


def test_no_column_of_the_public_tables_is_doubted(public_data):
    shapes = {
        path.stem: read_table(path).values.shape
        for path in (public_data / "tables").glob("*.csv")
        if "score" not in path.stem
    }
    assert shapes["darwin"] == (174, 450) and shapes["arrhythmia"] == (452, 279)
    assert shapes["parkinson_oxford"] == (195, 22) and shapes["parkinson_replicated"] == (240, 44)


def test_recipe_and_simulation_travel_with_the_table(read):
    assert read(with_column("recipe", lambda row, person: RECIPE.to_text())).recipe == RECIPE
    assert read(with_column("simulated", lambda row, person: "TRUE" if row == 5 else "false")).simulated
    assert not read(CLEAN).simulated


OTHER = replace(RECIPE, whisper="small@1")
REFUSALS = {
    "line 3, column 'mean_gap' holds text": CLEAN.replace("-1.25", "SECRET"),
    "line 2, column 'mean_gap' holds text": CLEAN.replace("0.5", "2020_01"),
    "line 2, column 'time' holds text": with_column("time", lambda row, person: f"{row} ms"),
    "line 4, column 'total_time' is infinite or too large": CLEAN.replace("20000", "1e300"),
    "has a decimal point, but line 3": CLEAN.replace("-1.25", '"-1,25"'),
    "',' could mark decimals or thousands": CLEAN.replace("20000", '"20,000"'),
    "'.' could mark decimals or thousands": CONTINENTAL.replace("20000", "20.000"),
    "no column 'label'": CLEAN.partition("\n")[2].replace("007", "SECRET"),
    "no column 'subject'": CLEAN.replace("subject", "who"),
    "more than one column named 'label'": CLEAN.replace("age", "Label"),
    "repeats column 'mean_gap'": CLEAN.replace("total_time", "mean_gap"),
    "line 4, column 'label' has no class": CLEAN.replace("1E3,MCI", "SECRET,NA"),
    "line 4, column 'subject' is empty": CLEAN.replace("1E3", ""),
    "over 200 characters": CLEAN.replace("1E3", "SECRET" * 40),
    "holds a remark": CLEAN.replace("MCI", "seen with her son SECRET today"),
    "holds no classes": write_csv(["subject", "label", "x"], [[n, f"SECRET{n}", n] for n in range(9)]),
    "no rows": CLEAN.splitlines()[0],
    "no features": "subject,label,age\na,HC,70\n",
    "line 4 has 5 cells": CLEAN[:-8],
    "lines 2 and 5 differ in whisper": with_column("recipe", lambda r, p: (OTHER if r == 3 else RECIPE).to_text()),
    "mixes recipes": with_column("recipe", lambda row, person: RECIPE.to_text() if row else None),
    "Upgrade memvoice": with_column("recipe", lambda row, person: replace(RECIPE, format_version=3).to_text()),
    "neither true nor false": with_column("simulated", lambda row, person: "SECRET"),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_gives_the_place_and_never_the_cell(read, cause):
    with pytest.raises(InputError) as refusal:
        read(REFUSALS[cause])
    assert cause in str(refusal.value)
    assert "SECRET" not in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_damaged_table_is_read_or_refused(tmp_path):
    chance, refused = random.Random(0), 0
    for _ in range(500):
        content = bytearray(chance.choice(list(FORMS.values())).encode())
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(content))
            content[at : at + chance.randrange(4)] = chance.choices(b'",;\n\r.e-\0\xff\xc3 ', k=chance.randrange(3))
        (tmp_path / "table.csv").write_bytes(content)
        try:
            table = read_table(tmp_path / "table.csv")
            assert table.values.shape == (len(table.subjects), len(table.features))
        except InputError:
            refused += 1
    assert 0 < refused < 500


@given(st.lists(st.floats(-1e30, 1e30) | st.just(np.nan), max_size=6), st.booleans())
def test_numbers_round_trip_exactly(tmp_path_factory, numbers, continental):
    numbers = [0.5, *numbers]
    text = write_csv(["subject", "label", "x"], [["a", "b", number] for number in numbers])
    path = tmp_path_factory.mktemp("table") / "table.csv"
    path.write_text(text.replace(",", ";").replace(".", ",") if continental else text)
    np.testing.assert_array_equal(read_table(path).values[:, 0], numbers)


STUDY = """subject,Label,Visit,MMSE,Part,x
a,HC,1,29.5,train,0.1
b,ND,1,NA,Train,0.2
c,ND,2,20,dev,0.3
d,,1,,test,0.4
"""


@pytest.mark.parametrize("text", [STUDY, STUDY.replace(",", ";").replace(".", ",")])
def test_other_columns_describe_the_rows(read, text):
    table = read(text, split="part", ignore=["mmse"]).take([0, 1, 3])
    assert table.features == ("x",) and table.descriptions["visit"].tolist() == ["1", "1", "1"]
    assert table.held_out.tolist() == [False, False, True] and table.labels.tolist() == ["HC", "ND", ""]
    np.testing.assert_array_equal(table.numbers("mmse"), [29.5, np.nan, np.nan])
    with pytest.raises(InputError, match="line 2, column 'part' holds text"):
        table.numbers("part")


def test_a_target_needs_no_label_and_rows_without_it_are_left_out(read):
    table = read(STUDY.replace("Label", "remark"), target="mmse")
    assert (table.subjects.tolist(), table.target.tolist(), table.features) == (["a", "c"], [29.5, 20], ("x",))
    assert "is empty: 2" in table.notes[0]
    assert read(STUDY, target="mmse", split="part").subjects.tolist() == ["a", "c", "d"]


def test_unlabelled_test_people_are_left_out_unless_the_split_is_used(read):
    assert read(STUDY.replace("Part", "split")).subjects.tolist() == ["a", "b", "c"]
    assert read(STUDY.removesuffix("d,,1,,test,0.4\n"), split="part").held_out.tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("d,", "A,", "lines 2 and 5 put one person on both"), ("dev", "x", "not train"), ("a,HC", "a,", "has no class")],
)
def test_a_faulty_split_is_refused(read, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(STUDY.replace(old, new), split="part")


def test_other_names_for_age_and_site_describe_too(read):
    table = read("subject,label,Age (years),Centre,x\na,HC,70,1,0.5\nb,ND,80,2,0.7\n")
    assert (table.features, table.age.tolist(), table.text("centre").tolist()) == (("x",), [70, 80], ["1", "2"])


def test_beside_our_features_nothing_else_is_one_unless_kept(read):
    text = with_column(NAMES[0], lambda row, person: row)
    assert read(text).features == NAMES[:1] and "'honest'" in read(text).notes[0]
    assert read(text, keep=["honest"]).features == (NAMES[0], "honest")


def test_the_target_on_another_scale_is_no_feature(read):
    rows = [[f"P{n}x", score, round(score / 0.3), np.sin(n)] for n, score in enumerate([12, 30, 25, 25, 18] * 2)]
    assert read(write_csv(["subject", "y", "percent", "x"], rows), target="y").features == ("x",)


@pytest.mark.parametrize("options", [{"keep": ["sex"]}, {"features": ["sex"], "labelled": False}])
def test_sex_in_a_sites_own_numbers_is_never_a_feature(read, options):
    coded = CLEAN.replace(",F,", ",2,").replace(",M,", ",1,")
    with pytest.raises(InputError, match="line 2, column 'sex' is neither F nor M"):
        read(coded, **options)
    assert read(coded).sex.tolist() == ["2", "1", "2"]


def noise_table(values):
    rows = [[f"P{n * 37 % 101}x", "AB"[n % 2], *row] for n, row in enumerate(values.tolist())]
    return write_csv(["subject", "label", *(f"f{n}" for n in range(values.shape[1]))], rows)


@pytest.mark.parametrize("change", [lambda row: row, lambda row: row.round(3), lambda row: [9, np.nan, *row[2:]]])
def test_a_copy_under_another_code_is_the_same_person(read, change):
    values = np.random.default_rng(0).normal(size=(30, 20))
    values[21] = change(values[4])
    table = read(noise_table(values))
    assert table.subjects[21] == table.subjects[4] and len(set(table.subjects)) == 29 and len(set(table.codes)) == 30
    assert "lines 6 and 23" in table.notes[0]


@pytest.mark.parametrize("slip", [19470312, -999, 999])
def test_a_wild_cell_is_named_but_not_quoted(read, slip):
    values = np.random.default_rng(0).normal(50, 10, size=(30, 5))
    values[4, 2] = slip
    assert read(noise_table(values)).notes == ("Far from all other values, so check for a slip: line 6, column 'f2'.",)


@given(st.integers(0, 1000), st.sampled_from([20, 60]))
def test_honest_counts_are_seldom_doubted(seed, people):
    chance = np.random.default_rng(seed)
    values = chance.poisson(chance.uniform(1, 300, 5) * chance.lognormal(0, 0.4, (people, 5))).astype(float)
    subjects, labels = np.char.add("p", chance.permutation(people).astype(str)), np.resize(["A", "B"], people)
    assert doubts_from_values(values, subjects, labels, None) == {}


def beside_noise(heading, cells):
    rows = [[f"P{n}x", "AB"[n % 2], cell, np.sin(n)] for n, cell in enumerate(cells)]
    return write_csv(["subject", "label", heading, "x"], rows)


@pytest.mark.parametrize("heading", ["site_id", "SITEID", "Recruiting centre", "Clinic name", "Data Access Group"])
def test_a_site_is_found_under_any_usual_heading(read, heading):
    table = read(beside_noise(heading, [1] * 6 + [2] * 6))
    assert table.features == ("x",) and table.site.tolist() == table.text(heading).tolist() == [*"111111222222"]


def test_a_number_that_each_person_has_is_no_site(read):
    assert read(beside_noise("Site ID", range(12))).site is None
    assert read(beside_noise("Hospital no", [1, 2] * 6)).site is None


@pytest.mark.parametrize(
    "heading",
    ["MMSETotal", "MOCATOTS", "NACCMMSE", "CDRSUM", "EXAMDATE", "baseline_age", "Sex (1=M, 2=F)", "PTEDUCAT"],
)
def test_other_spellings_of_scores_dates_and_facts_are_no_features(read, heading):
    assert read(beside_noise(heading, [20, 25, 28] * 4)).features == ("x",)


@pytest.mark.parametrize("cells", [[45352.4, 45011.61, 45352.5], [202403, 202311, 202302]])
def test_a_time_in_excel_and_a_month_are_dates(read, cells):
    assert read(beside_noise("seen", cells * 4)).features == ("x",)


@pytest.mark.parametrize("form", ["%d%m%Y", "%m%d%Y", "%d%m%y", "%m%d%y", "%y%m%d", "%Y%m%d%H%M", "%Y.%j"])
def test_a_date_in_any_order_of_digits_is_no_feature(read, form):
    days = [datetime(2023, 2, 3, 9, 30) + timedelta(41 * (row * 5 % 8)) for row in range(12)]
    table = read(beside_noise("seen", [day.strftime(form).lstrip("0") for day in days]))
    assert table.features == ("x",) and "it is a date" in table.notes[0]


@pytest.mark.parametrize(("mean", "sd"), [(10_500, 150), (120_600, 200), (150_000, 40_000)])
def test_a_count_whose_digits_may_spell_a_date_stays(read, mean, sd):
    counts = np.random.default_rng(1).normal(mean, sd, 12).round().astype(int)
    assert "seen" in read(beside_noise("seen", counts)).features
