"""Open the speech and language networks in onnxruntime, so that they share the cores and one pool of memory."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

import numpy as np
import onnxruntime
from onnxruntime import GraphOptimizationLevel, OrtAllocatorType, OrtArenaCfg, OrtMemoryInfo, OrtMemType, OrtValue

onnxruntime.create_and_register_allocator(
    OrtMemoryInfo("Cpu", OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, OrtMemType.DEFAULT),
    OrtArenaCfg({"initial_chunk_size_bytes": 1 << 28, "max_dead_bytes_per_chunk": 1 << 16}),
)

_SETTINGS = {
    "session.use_env_allocators": "1",  # with a pool each, every network would keep the most that it ever needed
    "session.use_device_allocator_for_initializers": "1",
    "session.intra_op.allow_spinning": "0",
}


def open_network(
    graph: Path | bytes, threads: int = 1, weights: Mapping[str, np.ndarray] = MappingProxyType({})
) -> onnxruntime.InferenceSession:
    """A graph in bytes is one of ours, which is fused already. `weights` are its external tensors."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    options.enable_mem_pattern = False  # it would keep a plan for every length
    for name, value in _SETTINGS.items():
        options.add_session_config_entry(name, value)
    if isinstance(graph, bytes):
        options.graph_optimization_level = GraphOptimizationLevel.ORT_DISABLE_ALL
    lent = [OrtValue.ortvalue_from_numpy(values) for values in weights.values()]
    options.add_external_initializers(list(weights), lent)
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
