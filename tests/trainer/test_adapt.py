from dataclasses import replace

import numpy as np
import pytest

from shared.model_file import open_model, with_info
from shared.model_file.decision import is_novel
from shared.runtime.errors import InputError
from tests.shared.made_up import guessing, made_up_model, made_up_table
from trainer.data.rows import Rows
from trainer.sites.adapting import adapt
from trainer.sites.correction import fit_correction, shrink
from trainer.sites.exporting import model_card
from trainer.sites.validating import validate
from trainer.study.records import Exported, Trial


def other_microphone(table):
    return replace(table, values=table.values * [3, 1, 1] + [20, 0, 0])


def rows_of(table):
    return Rows.of(table.values, table.labels, table.subjects)


def test_a_shift_is_undone_for_new_people():
    model, later = made_up_model(), made_up_table(1000, seed=1)
    result = adapt(model, other_microphone(made_up_table()), run=guessing)
    unshifted = validate(model, later).macro_f1
    assert result.chosen == "adapted"
    assert result.summary.methods["imported"].macro_f1 < 0.4
    assert validate(result.model, other_microphone(later)).macro_f1 == pytest.approx(unshifted, abs=0.03)
    assert is_novel(result.model.info, other_microphone(later).values).mean() < 0.05
    assert result.model.info.results.macro_f1 == result.summary.macro_f1


def test_lineage_and_simulation_pass_through_two_sites():
    first = adapt(made_up_model(simulated=True), other_microphone(made_up_table()), run=guessing)
    second = adapt(first.model, made_up_table(30, seed=2), run=guessing)
    assert second.model.info.simulated and second.summary.simulated
    assert [line[:20] for line in second.model.info.lineage] == ["a model of 40 people"] * 2
    assert model_card(second.model, "second", "2027-01-02").count("Lineage") == 2
    assert validate(second.model, made_up_table(1000, seed=3)).macro_f1 > 0.8


def test_the_exported_graph_computes_the_correction():
    model, table = made_up_model(), other_microphone(made_up_table())
    correction = fit_correction(model, rows_of(table))
    wrapped = open_model(with_info(correction.wrap(model), model.info), "wrapped")
    table.values[::3, 0] = np.nan
    np.testing.assert_allclose(wrapped.predict(table.values), correction.predict(model, table.values), atol=1e-5)


def test_the_case_mix_moves_the_probabilities_and_not_the_features():
    model = made_up_model()
    correction = fit_correction(model, rows_of(made_up_table(300, ill_share=0.9)))
    assert np.abs(correction.here - correction.there).max() < 0.1
    assert correction.predict(model, np.zeros((1, 3)))[0, 1] == pytest.approx(0.9, abs=0.05)


def test_noise_is_shrunk_and_clear_shifts_are_kept():
    truth = np.where(np.arange(400) < 40, 10.0, 0)
    found = shrink(truth + np.random.default_rng(0).normal(size=400), np.ones(400))
    assert found[:40].mean() == pytest.approx(10, abs=0.5) and np.abs(found[40:]).mean() < 0.1


def test_a_feature_of_a_few_people_enters_no_correction():
    table = other_microphone(made_up_table())
    table.values[4:, 0] = np.nan
    correction = fit_correction(made_up_model(), rows_of(table))
    assert (correction.here[0], correction.gain[0], correction.there[0]) == (0, 1, 0)


def test_the_score_is_that_of_choosing_and_not_the_winners_own():
    """The local candidate is perfect on outer folds and always wrong on inner ones, which alone may guide a fold."""
    model, table = made_up_model(), made_up_table(40)

    def lucky(jobs):
        trials = []
        for job in (make() for make in jobs):
            test, outer = job.test.rows, len(job.train.rows) == 32
            assert not set(job.train.rows.people) & set(test.people)
            exported = Exported(model.content, model.info.cohort, (), (), None)
            said = np.eye(2)[test.labels if outer else 1 - test.labels]
            trials.append(Trial({job.methods[0]: said}, importance=np.ones(3) / 3, exported=exported))
        return trials

    result = adapt(model, table, run=lucky)
    assert (result.chosen, result.summary.methods["local-only"].macro_f1) == ("local-only", 1)
    assert result.model.info.results.macro_f1 == adapt(model, table, run=guessing).summary.macro_f1 < 1


@pytest.mark.parametrize(
    ("table", "cause"),
    [(made_up_table(), "this very table"), (made_up_table(8), r"HC \(4\)"), (made_up_table(9, ill_share=1), r"HC \(0")],
)
def test_refusals(table, cause):
    with pytest.raises(InputError, match=cause):
        adapt(made_up_model(data_digest=made_up_table().digest), table)
