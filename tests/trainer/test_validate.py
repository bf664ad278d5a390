from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from shared.interview.recipe import Recipe
from shared.model_file import Novelty
from shared.runtime.errors import InputError
from shared.table.sheet import write_csv
from tests.shared.made_up import made_up_model, made_up_table
from trainer.report.validation import for_terminal
from trainer.sites.local import read_local_table
from trainer.sites.validating import validate

RECIPE = Recipe({"acoustic": 1}, "base.en@1", "greedy", "segmentation@1", "standard@1")


def save(table, path, **columns):
    rows = zip(table.subjects, table.labels, table.values.tolist(), strict=True)
    cells = [[*values[::-1], label, subject, *columns.values()] for subject, label, values in rows]
    path.write_text(write_csv([*table.features[::-1], "label", "subject", *columns], cells))
    return path


def test_the_figures_are_those_of_the_local_people(tmp_path):
    model, table = made_up_model(), made_up_table(200)
    saved = save(replace(table, labels=np.char.lower(table.labels)), tmp_path / "local.csv")
    found = validate(model, read_local_table(saved, model))
    predicted = np.array(model.info.classes)[model.predict(table.values).argmax(axis=1)]
    assert found.macro_f1 == pytest.approx(f1_score(table.labels, predicted, average="macro"))
    assert found.interval[0] < found.macro_f1 < found.interval[1]
    assert found.score.calibration.error < 0.08 and found.shifts == []
    assert "CODE" not in repr(found) + for_terminal(found)


def test_a_shift_is_found_and_measured():
    model, table = made_up_model(novelty=Novelty(1.5, (True, True, True))), made_up_table(400)
    found = validate(model, replace(table, values=table.values + np.array([3 * 2**0.5, 0, np.nan])))
    moved, missing = found.shifts
    assert (moved.feature, moved.sds) == ("alpha", pytest.approx(3, abs=0.15))
    assert (missing.feature, missing.empty) == ("gamma", 1)
    assert found.mean_probability["ND"] > 0.9
    assert "missing in 100%" in for_terminal(found) and "trainer adapt" in for_terminal(found)


def test_another_case_mix_is_no_shift():
    found = validate(made_up_model(), made_up_table(400, ill_share=1))
    assert found.shifts == []
    assert found.people == {"HC": 0, "ND": 400} and "Nobody here is in HC" in for_terminal(found)


def test_a_person_counts_once_however_many_visits():
    table = made_up_table()
    often = table.take([*range(40), *[0] * 30])
    assert validate(made_up_model(), often).macro_f1 == pytest.approx(validate(made_up_model(), table).macro_f1)


def test_the_training_table_and_simulated_data_are_marked():
    table = made_up_table()
    text = for_terminal(validate(made_up_model(data_digest=table.digest, simulated=True), table))
    assert text.startswith("NOT A VALIDATION") and "SIMULATED" in text


def test_a_table_that_does_not_fit_the_model_is_refused(tmp_path):
    model, table, path = made_up_model(recipe=RECIPE), made_up_table(), tmp_path / "local.csv"
    with pytest.raises(InputError, match="differ in: whisper"):
        read_local_table(save(table, path, recipe=replace(RECIPE, whisper="small@1").to_text()), model)
    with pytest.raises(InputError, match=r"20 of its rows.*one of HC, ND"):
        read_local_table(save(replace(table, labels=np.char.replace(table.labels, "ND", "AD")), path), model)
    with pytest.raises(InputError, match="lacks column 'gamma'"):
        read_local_table(save(replace(table, features=("alpha", "beta", "delta")), path), model)


def test_too_few_people_are_not_reported_as_unshifted():
    assert "cannot be tested" in for_terminal(validate(made_up_model(), made_up_table(4)))
