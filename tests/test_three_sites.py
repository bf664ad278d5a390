"""The walk-through in docs/combining.md: three sites make and test a model, which scores a visit at a fourth."""

import json
import shutil
from itertools import permutations

import numpy as np
import soundfile
import soxr

from edge.speech.audio.files import read_blocks
from tests.test_two_sites import PROMPTS, result, site

# People with odd numbers have ND. Hull has no one who is healthy, and combines the others' files with its own table.
PEOPLE = {"leeds": range(10), "york": range(10, 20), "hull": range(21, 31, 2)}
VISITOR = 33
ORDERS = list(permutations(("weekend", "news", "jobs")))  # so that no two recordings at a site are taken for one


def record(person, folder, gain):
    """One synthetic voice: faster with short pauses for HC, and slower with long ones for ND."""
    random, slow = np.random.default_rng(person), person % 2
    pause = np.zeros(int(16000 * random.uniform(0.4, 0.6) * (1 + 2 * slow)), dtype=np.float32)
    blocks = [block for name in ORDERS[person // 2 % 6] for block in (pause, *read_blocks(PROMPTS / f"{name}.opus"))]
    audio = soxr.resample(np.concatenate([*blocks, pause]), 16000, 16000 * (random.uniform(0.92, 0.96) + 0.12 * slow))
    folder.mkdir(parents=True, exist_ok=True)
    soundfile.write(folder / f"LDS{person:03}.wav", gain * audio + random.normal(0, 3e-4, len(audio)), 16000)
    return f"LDS{person:03},{'ND' if slow else 'HC'}\n"


def test_three_sites_make_a_model_that_scores_a_visit_at_a_fourth(tmp_path):
    at, hull, inbox = {name: site(tmp_path / name) for name in (*PEOPLE, "ripon")}, tmp_path / "hull", "hull/inbox"

    def mail(path, to):
        (tmp_path / to).mkdir(parents=True, exist_ok=True)
        assert b"LDS0" not in (tmp_path / path).read_bytes()
        shutil.copy(tmp_path / path, tmp_path / to)

    for (name, people), gain in zip(PEOPLE.items(), (0.3, 0.5, 0.7), strict=True):
        lines = [record(person, tmp_path / name / "recordings", gain) for person in people]
        (tmp_path / name / "diagnoses.csv").write_text("".join(["subject,diagnosis\n", *lines]))
        at[name]("edge analyse recordings --speakers 1 --whisper base.en")
        at[name]("edge cohort diagnoses.csv --out cohort.csv")
        at[name](f"trainer keygen --name {name} --out send")
    for name in ("leeds", "york"):
        at[name](f"trainer contribute cohort.csv --name {name} --out send")
        mail(f"{name}/send/{name}.contribution", inbox)
        mail(f"{name}/send/{name}.pub", inbox)
        at["hull"](f"edge models trust inbox/{name}.pub")

    combine = "trainer combine inbox --table cohort.csv --name hull --out combined"
    assert "untested" in at["hull"](combine)
    assert "The model is untested" in at["hull"]("edge predict cohort.csv --model combined/model.onnx")
    for name in ("leeds", "york"):
        mail(f"hull/combined/for-{name}.onnx", name)
        at[name](f"trainer validate for-{name}.onnx cohort.csv")
        mail(f"{name}/{name}.result", inbox)
    assert "untested" not in at["hull"](combine)
    assert json.loads((hull / "combined" / "results.json").read_text())["results"]["people"] == 25
    at["hull"]("trainer export combined/model.onnx --name north-1 --out send")

    mail("hull/send/hull.pub", "ripon")
    mail("hull/send/north-1.memvoice", "ripon")
    record(VISITOR, tmp_path / "ripon", gain=0.4)
    at["ripon"]("edge models trust hull.pub")
    assert "| york " in at["ripon"]("edge models import north-1.memvoice")
    at["ripon"](f"edge analyse LDS{VISITOR:03}.wav --speakers 1 --out check")
    scored = result(tmp_path / "ripon")
    assert scored["withheld"] == [] and scored["probabilities"]["ND"] > 0.7
