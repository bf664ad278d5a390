import random

import pytest
from onnx import TensorProto, helper

from shared.exchange.store import open_named
from shared.model_file import open_model, with_info
from shared.runtime.errors import InputError
from tests.shared.made_up import made_up_graph, made_up_model


def external(tensor):
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.bin")
    return tensor


def add_node(model, operator, **attributes):
    model.graph.node.append(helper.make_node(operator, [], ["extra"], **attributes))


def tensor():
    return made_up_graph().graph.initializer[0]


def sparse():
    return helper.make_sparse_tensor(external(tensor()), tensor(), [9])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda model: external(model.graph.initializer[0]), "external tensors"),
        (lambda model: add_node(model, "Constant", value=external(tensor())), "external tensors"),
        (lambda model: add_node(model, "Constant", sparse_value=sparse()), "sparse tensors"),
        (lambda model: model.graph.sparse_initializer.append(sparse()), "sparse tensors"),
        (lambda model: add_node(model, "Loop"), "unknown operator, 'Loop'"),
        (lambda model: add_node(model, "Add", domain="com.example"), "unknown operator, 'com.example.Add'"),
        (lambda model: add_node(model, "Add", body=made_up_graph().graph), "graph inside"),
        (lambda model: model.functions.add(name="Add"), "operators of its own"),
        (lambda model: model.graph.node.extend([model.graph.node[0]] * 10_000), "over the limit"),
        (lambda model: model.ClearField("graph"), "not an ONNX model"),
    ],
)
def test_a_model_named_by_its_path_is_checked(tmp_path, spoil, cause):
    graph = made_up_graph()
    spoil(graph)
    (tmp_path / "model.onnx").write_bytes(with_info(graph.SerializeToString(), made_up_model().info))
    with pytest.raises(InputError, match=cause):
        open_named(tmp_path / "model.onnx")


def test_a_damaged_model_is_opened_or_refused(capfd):
    whole, chance, refused = made_up_model().content, random.Random(0), 0
    for _ in range(300):
        content = bytearray(whole)
        content[chance.randrange(400)] = chance.randrange(256)
        try:
            open_model(bytes(content), "damaged")
        except InputError:
            refused += 1
    assert refused > 100
    assert capfd.readouterr() == ("", "")
