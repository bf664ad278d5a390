import json
import random

import numpy as np
import onnx
import pytest

from shared.model_file import METADATA_KEY, load_model, open_model
from shared.model_file.decision import adjust_to_case_mix, plausible_classes
from shared.runtime.errors import InputError
from tests.shared.made_up import made_up_graph, made_up_model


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
        (described(format_version=2), "Upgrade"),
        (described(priors=[1, 0]), "damaged"),
        (described(features=["only"]), "damaged"),
        (described(classes=["a", "b", "c"], priors=[1, 1, 1], thresholds=[0, 0, 0]), "class probabilities"),
    ],
    ids=range(5),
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
