"""TensorFlow, imported quietly and set to give the same numbers on any count of cores."""

import contextlib
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_NUM_INTEROP_THREADS", "-1")  # a program runs on the thread that calls it


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Close off standard error, where TensorFlow's C++ writes before it has read its log level."""
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


@contextlib.contextmanager
def _without_keras() -> Iterator[None]:
    """TensorFlow spends a third of its import on Keras if it finds it. It still loads Keras for whoever asks later."""
    hidden = sys.modules.setdefault("keras", None) is None  # type: ignore[arg-type]
    try:
        yield
    finally:
        if hidden:
            del sys.modules["keras"]


with _silenced(), _without_keras():
    import tensorflow as tf

    tf.get_logger().setLevel(logging.ERROR)
    # One thread to a program fixes the order of its sums; the cores go to independent jobs instead. A notebook that
    # has already started TensorFlow keeps its own settings.
    with contextlib.suppress(RuntimeError):
        tf.config.set_visible_devices([], "GPU")
        tf.config.threading.set_intra_op_parallelism_threads(1)
        # Rewriting these small graphs takes longer than it saves, and compiling them with XLA far longer.
        tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    tf.zeros(1)

__all__ = ["program", "tf"]


def program(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `tf.function`, but traced once for all sizes, as a trace takes longer than a small cohort's training."""
    traced: dict[str, Any] = {}
    tracing = threading.Lock()

    def run(*arguments: Any) -> Any:
        tensors = tf.nest.map_structure(tf.convert_to_tensor, arguments)
        with tracing:
            if not traced:
                specs = tf.nest.map_structure(lambda each: tf.TensorSpec([None] * each.ndim, each.dtype), tensors)
                traced["graph"] = tf.function(function, autograph=False).get_concrete_function(*specs)
        return traced["graph"](*tensors)

    return run
