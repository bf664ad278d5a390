"""A network as an ONNX graph, checked against TensorFlow."""

import logging
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

from shared.model_file import ESTIMATE, INPUT, OUTPUT, as_float32
from trainer.networks.network import Network
from trainer.networks.runtime import tf

OPSET = 17
TOLERANCE = 1e-4
PROBE_ROWS = 128


def to_onnx(network: Network, values: NDArray[np.floating]) -> bytes:
    """The graph, without a description. It must agree with TensorFlow on `values`, with and without holes in them."""
    from tf2onnx.tfonnx import process_tf_graph

    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    output = ESTIMATE if network.limits else OUTPUT
    with tf.Graph().as_default() as graph:
        last = network(tf.compat.v1.placeholder(tf.float32, (None, network.features), INPUT))
    # tf2onnx's usual entry points also optimise the graph, which takes ten times as long and leaves nothing to gain.
    converted = process_tf_graph(graph, opset=OPSET, input_names=[f"{INPUT}:0"], output_names=[last.name])
    content = bytes(_tidy(converted.make_model(""), output).SerializeToString())

    rows = as_float32(values[:PROBE_ROWS])
    holed = np.where(np.random.default_rng(0).random(rows.shape) < 0.3, np.float32(np.nan), rows)
    probes = np.concatenate([rows, holed, np.full_like(rows[:1], np.nan)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    expected = network.predict(probes)
    # An estimate is in the score's own units, and a lightly penalised fit magnifies float32's rounding.
    slack = TOLERANCE * (10 * np.abs(expected).max() if network.limits else 1)
    if not np.allclose(session.run([output], {INPUT: probes})[0], expected, rtol=0, atol=slack):
        raise ArithmeticError("the exported graph does not agree with TensorFlow")
    return content


def _tidy(model: onnx.ModelProto, last: str) -> onnx.ModelProto:
    """Order and name everything by the graph's shape alone. tf2onnx's own names and order differ from run to run."""
    makers = {output: node for node in model.graph.node for output in node.output}
    constants = {each.name: each for each in model.graph.initializer}
    (first,), (end,) = model.graph.input, model.graph.output
    names = {first.name: INPUT}
    nodes: list[onnx.NodeProto] = []
    weights: dict[bytes, onnx.TensorProto] = {}

    def store(array: NDArray) -> str:
        """Once, however often it is used."""
        tensor = onnx.numpy_helper.from_array(array)
        content, tensor.name = tensor.SerializeToString(), f"weights_{len(weights)}"
        return weights.setdefault(content, tensor).name

    def apply(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(onnx.helper.make_node(operator, inputs, [f"{operator.lower()}_{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def constant(array: NDArray) -> str:
        """The fixed layer's weights differ only in sign, so a byte holds each exactly."""
        if array.ndim < 2 or array.dtype != np.float32 or np.ptp(np.abs(array)) > 0:
            return store(array)
        signs = apply("Cast", store(np.sign(array).astype(np.int8)), to=onnx.TensorProto.FLOAT)
        return apply("Mul", signs, store(np.abs(array[0, :1])))

    def visit(name: str) -> str:
        if name not in names and name in constants:
            names[name] = constant(onnx.numpy_helper.to_array(constants[name]))
        elif name not in names and makers[name].op_type == "Identity":
            names[name] = visit(makers[name].input[0])
        elif name not in names:
            attributes = {each.name: onnx.helper.get_attribute_value(each) for each in makers[name].attribute}
            names[name] = apply(makers[name].op_type, *map(visit, makers[name].input), **attributes)
        return names[name]

    visit(end.name)
    first.name, end.name, nodes[-1].output[0] = INPUT, last, last
    for each in (first, end):
        each.type.tensor_type.shape.dim[0].dim_param = "rows"
    graph = onnx.helper.make_graph(nodes, "memvoice", [first], [end], list(weights.values()))
    return onnx.helper.make_model(
        graph, producer_name="tf2onnx", ir_version=model.ir_version, opset_imports=[onnx.helper.make_opsetid("", OPSET)]
    )
