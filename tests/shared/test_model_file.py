import json
import random
from dataclasses import replace

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.model_file import METADATA_KEY, Cohort, Results, Spread, load_model, open_model
from shared.model_file.decision import (
    adjust_to_case_mix,
    in_set,
    plausible_classes,
    predictive_values,
    score_interval,
    screens_positive,
)
from shared.model_file.standing import learnt_from, track_record, why_no_score
from shared.runtime.errors import InputError
from tests.shared.made_up import (
    made_up_confounded_model,
    made_up_graph,
    made_up_model,
    made_up_score_model,
    made_up_screening_model,
)


def described(**changes):
    graph = onnx.load_from_string(made_up_model().content)
    description = json.loads(next(each.value for each in graph.metadata_props if each.key == METADATA_KEY))
    onnx.helper.set_model_props(graph, {METADATA_KEY: json.dumps(description | changes)})
    return graph.SerializeToString()


def test_a_model_is_named_after_its_folder_and_scores_any_number_of_rows(tmp_path):
    (tmp_path / "model.onnx").write_bytes(made_up_model().content)
    model = load_model(tmp_path / "model.onnx")
    assert (model.name, model.info) == (tmp_path.name, made_up_model().info)
    assert [model.predict(np.zeros((rows, 3))).shape for rows in (0, 1, 1300)] == [(0, 2), (1, 2), (1300, 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (made_up_graph().SerializeToString(), "not a memvoice model"),
        (described(format_version=3), "Upgrade"),
        (described(priors=[1, 0]), "damaged"),
        (described(features=["only"]), "damaged"),
        (described(results=None), "damaged"),
        (described(classes=["a", "b", "c"], priors=[1, 1, 1], thresholds=[0, 0, 0]), "class probabilities"),
    ],
    ids=range(6),
)
def test_a_wrong_description_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        open_model(content, "model")


def test_a_damaged_file_opens_or_is_refused_in_words():
    intact, rng, refused = made_up_model().content, random.Random(0), 0
    for _ in range(300):
        content = bytearray(intact)
        content[rng.randrange(len(content))] = rng.randrange(256)
        try:
            assert open_model(bytes(content), "model").predict(np.zeros(3)).shape == (1, 2)
        except InputError:
            refused += 1
    assert refused > 150


def test_case_mix_follows_bayes_rule_and_sets_ignore_it():
    info = made_up_model(priors=(0.75, 0.25)).info
    assert adjust_to_case_mix(info, [0.75, 0.25], {"HC": 10, "ND": 90}) == pytest.approx([0.1, 0.9])
    assert plausible_classes(info, [0.4, 0.6]) == ("ND", "HC")
    assert plausible_classes(info, [0.75, 0.25]) == ("HC",)
    assert plausible_classes(info, [0.75, 0.25], {"HC": 10, "ND": 90}) == ("ND", "HC")
    with pytest.raises(InputError, match="each of HC, ND"):
        adjust_to_case_mix(info, [0.5, 0.5], {"HC": 1})


@given(st.integers(0, 1000))
def test_no_class_is_ruled_out_above_a_plausible_one(seed):
    rng = np.random.default_rng(seed)
    chances, shown, thresholds = *rng.dirichlet(np.ones(5), 2), rng.random(5) / 2
    for bars in (chances, shown):
        kept = in_set(chances, thresholds, bars)
        assert kept[chances >= thresholds].all() and bars[kept].min() > bars[~kept].max(initial=0)


def test_only_the_papers_four_classes_together_get_its_captions():
    assert made_up_model().info.caption("ND") == ""
    assert made_up_screening_model().info.caption("ND") == "dementia"
    four = replace(made_up_model().info, classes=("FMD", "HC", "MCI", "ND"), priors=(1,) * 4, thresholds=(0,) * 4)
    assert four.caption("ND") == "neurodegenerative disorder"


def test_a_screen_and_its_predictive_values():
    info = made_up_screening_model().info
    assert screens_positive(info, [[0.8, 0.2], [0.7, 0.3]]).tolist() == [False, True]
    assert predictive_values(info.screening, {"HC": 80, "ND": 20}) == pytest.approx((18 / 50, 48 / 50))


def test_an_estimate_and_its_interval_stay_on_the_scale():
    model = made_up_score_model()
    estimates = model.predict([[0, 0, 0], [-99, 0, np.nan]])[:, 0]
    assert np.array(score_interval(model.info.target, estimates)).T.tolist() == [[20.5, 27.5], [23.5, 30]]
    assert track_record(model.info).startswith("RMSE 2.1 in MMSE")


def test_a_model_that_is_not_shown_to_work_says_why():
    target = made_up_score_model().info.target
    unproven = replace(target, errors=replace(target.errors, beats_mean=False))
    assert why_no_score(made_up_model().info) is why_no_score(made_up_score_model().info) is None
    assert "microphone" in why_no_score(made_up_confounded_model().info)
    assert "the mean" in why_no_score(made_up_score_model(target=unproven).info)
    assert "guessing" in why_no_score(made_up_model(results=Results(0.6, (0.4, 0.8), 0.5, 20)).info)


@pytest.mark.parametrize(("columns", "causes"), [(2, 2), (40, 1), (300, 30)])
def test_the_training_people_are_recognised_and_new_ones_are_not(columns, causes):
    rng = np.random.default_rng(0)
    mixing, codes = rng.normal(size=(causes, columns)), np.arange(60)

    def people():
        return rng.normal(size=(60, causes)) @ mixing + 0.3 * rng.normal(size=(60, columns))

    own = people()
    cohort = Cohort({"HC": 30, "ND": 30}, tuple(map(Spread, own.mean(axis=0).tolist(), own.std(axis=0).tolist())), {})
    info = made_up_model([f"f{column}" for column in range(columns)], cohort=cohort).info
    assert learnt_from(info, own[::-1].round(4), codes)
    assert not any(learnt_from(info, people(), codes) for _ in range(200))
    assert not learnt_from(info, own[:1], codes[:1])
    if causes > 10:
        assert learnt_from(info, np.vstack([own[4:], people()[:4]]), codes)
        assert learnt_from(info, own[:45], codes[:45])
    assert not any(learnt_from(info, people()[:6], codes[:6]) for _ in range(100))
