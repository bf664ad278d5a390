"""A tiny model that takes no training, for tests of what is done with model files."""

from dataclasses import replace

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from shared.model_file import (
    Cohort,
    Errors,
    Figure,
    ModelInfo,
    Results,
    Retest,
    Screening,
    SiteCheck,
    Spread,
    Target,
    open_model,
    with_info,
)
from shared.table import Table
from trainer.study.records import Trial

FEATURES = ("alpha", "beta", "gamma")


def made_up_graph(features=3, seed=0):
    """The first feature speaks for the second class. The seed adds small weights on the others."""
    weights = np.random.default_rng(seed).normal(scale=1e-3, size=(features, 2)).astype(np.float32)
    weights[0] = -1, 1
    nodes = [
        helper.make_node("IsNaN", ["features"], ["missing"]),
        helper.make_node("Where", ["missing", "zero", "features"], ["filled"]),
        helper.make_node("MatMul", ["filled", "weights"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["probabilities"]),
    ]
    graph = helper.make_graph(
        nodes,
        "made up",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, features])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, 2])],
        [numpy_helper.from_array(weights, "weights"), numpy_helper.from_array(np.float32(0), "zero")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def made_up_model(features=FEATURES, seed=0, **changes):
    spreads = (Spread(0, 1),) * len(features)
    by_class = {name: (Spread(mean, 1), *spreads[1:]) for name, mean in (("HC", -1), ("ND", 1))}
    info = ModelInfo(
        classes=("HC", "ND"),
        features=tuple(features),
        recipe=None,
        simulated=False,
        method="made up",
        results=Results(0.84, (0.71, 0.93), 0.5, 40),
        cohort=Cohort({"HC": 20, "ND": 20}, (Spread(0, 2**0.5), *spreads[1:]), by_class),
        priors=(0.5, 0.5),
        thresholds=(0.3, 0.3),
        novelty=None,
        importance=(1.0,) + (0.0,) * (len(features) - 1),
    )
    graph = made_up_graph(len(features), seed).SerializeToString()
    return open_model(with_info(graph, replace(info, **changes)), "made-up")


def made_up_screening_model(features=FEATURES, **changes):
    """It also has captions, and knows how far repeat visits move."""
    figures = Figure(0.9, (0.7, 0.98)), Figure(0.6, (0.4, 0.8)), Figure(0.88, (0.75, 0.95))
    described = {
        "screening": Screening(("ND",), 0.9, 0.25, *figures),
        "captions": {"HC": "healthy volunteer", "ND": "dementia"},
        "retest": Retest(12, (0.8,) * len(features), (0.15, 0.15)),
    }
    return made_up_model(features, **described | changes)


def made_up_confounded_model(features=FEATURES, **changes):
    sites = SiteCheck(2, Figure(0.9, (0.75, 0.97)), Figure(0.06, (0.01, 0.2)), holds=False)
    return made_up_model(features, **{"sites": sites} | changes)


def made_up_score_model(features=FEATURES, **changes):
    """It estimates an MMSE of 24, less 3 x tanh of the first feature."""
    graph = made_up_graph(len(features))
    del graph.graph.node[2:]
    graph.graph.node.extend(
        [
            helper.make_node("Tanh", ["filled"], ["bent"]),
            helper.make_node("Gemm", ["bent", "slopes", "mean"], ["estimate"]),
        ]
    )
    constants = {"slopes": -3 * np.eye(len(features), 1), "mean": [24]}
    graph.graph.initializer.extend(numpy_helper.from_array(np.float32(each), name) for name, each in constants.items())
    graph.graph.output[0].CopyFrom(helper.make_tensor_value_info("estimate", TensorProto.FLOAT, [None, 1]))
    errors = Errors(Figure(2.1, (1.6, 2.8)), Figure(1.7, (1.3, 2.3)), 3.4, True, 0.9, 40, "made-up folds", 3.2)
    described = {
        "classes": (),
        "priors": (),
        "thresholds": (),
        "results": None,
        "target": Target("MMSE", 3.5, errors, (0, 30)),
        "cohort": Cohort({"everyone": 40}, made_up_model(features).info.cohort.overall, {}),
    }
    info = replace(made_up_model(features).info, **described | changes)
    return open_model(with_info(graph.SerializeToString(), info), "made-up")


def made_up_table(people=40, seed=0, ill_share=0.5):
    """People like those whom the made-up model describes."""
    ill = np.arange(people) < ill_share * people
    values = np.random.default_rng(seed).normal(size=(people, len(FEATURES)))
    values[:, 0] += 2 * ill - 1
    return Table(
        np.array([f"CODE{person:04}" for person in range(people)]), np.where(ill, "ND", "HC"), FEATURES, values
    )


def guessing(jobs):
    """A runner that stands in for the networks, which take seconds to compile, where they are not what is tested."""
    made = [make() for make in jobs]
    return [Trial(dict.fromkeys(job.methods, np.full((len(job.test.rows), 2), 0.5))) for job in made]
