"""What a model's graph may hold: plain arithmetic on its own numbers, with no loops and no reach into other files."""

from collections.abc import Iterator
from typing import Any

from shared.runtime.errors import InputError

OPERATORS = frozenset(
    """Abs Add And Cast Clip Concat Constant Cos Div Equal Exp Gather Gemm Greater Identity IsInf IsNaN
    LeakyRelu Less Log LogSoftmax MatMul Max Min Mul Neg Not Or ReduceMean ReduceSum Relu Reshape Sigmoid
    Sign Sin Softmax Sqrt Squeeze Sub Tanh Transpose Unsqueeze Where""".split()  # noqa: SIM905
)
MAX_NODES = 10_000


def check_graph(content: bytes, source: object = "The model") -> None:
    """Refuse a graph before onnxruntime sees it. `source` names it in errors."""
    import onnx
    from google.protobuf.message import DecodeError

    mend = "Use a model made by `trainer fit` of this release."
    try:
        model = onnx.ModelProto.FromString(content)
    except (DecodeError, UnicodeError):
        model = onnx.ModelProto()
    # onnxruntime reads bytes with this mark as a format of its own, whatever they say as ONNX.
    if not model.graph.node or content[4:8] == b"ORTM":
        raise InputError(f"{source} is damaged or is not an ONNX model. {mend}")
    if len(model.graph.node) > MAX_NODES:
        raise InputError(f"{source} is over the limit of {MAX_NODES:,} operations. {mend}")
    if model.functions or model.training_info:
        raise InputError(f"{source} defines operators of its own. {mend}")
    for node in model.graph.node:
        if node.op_type not in OPERATORS or node.domain not in ("", "ai.onnx"):
            operator = f"{node.domain}.{node.op_type}".lstrip(".")[:60]
            raise InputError(f"{source} uses an unknown operator, {operator!a}. {mend}")
        if any(attribute.HasField("g") or attribute.graphs for attribute in node.attribute):
            raise InputError(f"{source} holds a graph inside an operator. {mend}")
    for tensor in _tensors(model.graph):
        if tensor.data_location != onnx.TensorProto.DEFAULT or tensor.external_data:
            raise InputError(f"{source} has external tensors, which would read other files on this machine. {mend}")
    if model.graph.sparse_initializer or any(
        attribute.HasField("sparse_tensor") or attribute.sparse_tensors
        for node in model.graph.node
        for attribute in node.attribute
    ):
        raise InputError(f"{source} has sparse tensors, which can be external or unpack to any size. {mend}")


def _tensors(graph: Any) -> Iterator[Any]:
    yield from graph.initializer
    for node in graph.node:
        for attribute in node.attribute:
            yield attribute.t
            yield from attribute.tensors
