"""An interview, its measurements and a linear model that take no audio and no training, for tests of results."""

from dataclasses import replace

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from edge.report import render
from edge.scoring.score import score
from edge.scoring.stored import StoredInterview
from edge.store import folder as files
from shared.features.catalogue import NAMES, VERSIONS
from shared.interview import Interview, Pause, Quality, Question, Segment, Visit, Word
from shared.interview.recipe import Recipe
from shared.interview.script import read_script
from shared.model_file import Cohort, ModelInfo, Novelty, Results, Score, Spread, open_model, with_info
from shared.runtime.storage import write_file, write_record
from shared.table.sheet import write_csv

SCRIPT = read_script()
RECIPE = Recipe(dict(VERSIONS), "base.en@1", "greedy", "segmentation@1", SCRIPT.identity)
CLASSES = ("FMD", "HC", "MCI", "ND")
ANSWERS = {
    "animals": "Dog, cat, horse, um, cow, dog, table, polar bear, lion.",
    "letter": "Pen, paper, pot, kettle, pens, plate.",
}
TALK = "Well, um, we went down to the market on Saturday and bought some plums. Then it rained."
FEATURES = dict.fromkeys(NAMES, 10.0) | {"animals_correct": 6.0, "patient_pause_length": 13.0}


def made_up_interview(answers=ANSWERS, talk=TALK, prompts=SCRIPT.prompts, **visit):
    """Each word takes 0.4 s, and a pause of 1.5 s follows a filler."""
    words, segments, pauses, questions, now = [], [], [], [], 0.0
    for prompt in prompts:
        asked_s, now = now, now + 3
        segments.append(Segment(asked_s, now, "agent"))
        for text in answers.get(prompt.task, talk).split():
            words.append(Word(text, now, now + 0.4, "patient", filler=text == "um,"))
            segments.append(Segment(now, now + 0.4, "patient"))
            now += 0.4
            if text == "um,":
                pauses.append(Pause(now, now + 1.5, "patient"))
                now += 1.5
        now = max(now + 1, asked_s + 3 + (prompt.timer_s or 0))
        questions.append(Question(prompt.id, prompt.task, asked_s, asked_s + 3, now, text=prompt.text))
    stated = {"subject": "P007", "date": "2026-03-09T10:00:00", "age": 72, "sex": "F", "education": 11} | visit
    parts = map(tuple, (words, segments, pauses, questions))
    return Interview(Visit(**stated), RECIPE, now, *parts, quality=Quality(0.0, 30.0, 0.0, 0.99))


def linear_model(classes=CLASSES, features=NAMES, weights=None, **changes):
    """Every feature has mean 10 and SD 2. Few animals and long pauses speak for the later classes."""
    slope = np.linspace(-1, 1, len(classes))
    weights = weights or {"animals_correct": -0.2, "patient_pause_length": 0.1}
    reliance = np.array([weights.get(name, 0.0) for name in features])
    constants = {"mean": np.float32(10), "weights": np.outer(reliance, slope).astype(np.float32)}
    nodes = [
        helper.make_node("IsNaN", ["features"], ["missing"]),
        helper.make_node("Where", ["missing", "mean", "features"], ["filled"]),
        helper.make_node("Sub", ["filled", "mean"], ["centred"]),
        helper.make_node("MatMul", ["centred", "weights"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["probabilities"]),
    ]
    graph = helper.make_graph(
        nodes,
        "linear",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, len(features)])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, len(classes)])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    by_class = {
        name: tuple(Spread(10 + 2 * float(np.sign(weight) * lean), 2) for weight in reliance)
        for name, lean in zip(classes, slope, strict=True)
    }
    info = ModelInfo(
        classes=tuple(classes),
        features=tuple(features),
        recipe=RECIPE,
        simulated=False,
        method="linear",
        results=Results(0.74, (0.61, 0.83), 1 / len(classes), 60, Score(0.41, (0.3, 0.52))),
        cohort=Cohort(dict.fromkeys(classes, 15), (Spread(10, 2),) * len(features), by_class, Spread(68, 8)),
        priors=(1 / len(classes),) * len(classes),
        thresholds=(0.8 / len(classes),) * len(classes),
        novelty=Novelty(1.5, (True,) * len(features)),
        importance=tuple((abs(reliance) / abs(reliance).sum()).tolist()),
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return open_model(with_info(model.SerializeToString(), replace(info, **changes)), "linear")


def store_visit(folder, interview, model, features=FEATURES):
    """An interview folder without its audio."""
    folder.mkdir(parents=True, exist_ok=True)
    result = score(interview, features, model)
    row = (interview.visit.subject, interview.recipe.to_text(), *features.values())
    write_record(folder / files.INTERVIEW, interview)
    write_file(folder / files.FEATURES, write_csv(("subject", "recipe", *features), [row]))
    write_file(folder / files.REPORT, render(StoredInterview(folder, interview, features, result)))
    write_record(folder / files.RESULT, result)
    return folder / files.REPORT
