"""Score the edge pipeline on folders of reference recordings, and with --peer, batched faster-whisper too.

python -m scripts.benchmarks.speech FOLDER... [--whisper NAME] [--peer]
"""

import platform
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
import typer

from edge.interviews.create import fill
from edge.interviews.hearing import preload
from edge.scoring.stored import StoredInterview
from edge.site.settings import Settings, for_recipe
from edge.speech.audio.files import read_blocks
from edge.speech.words.whisper_source import weights
from edge.store.source import Source
from scripts.benchmarks.speech import scores
from scripts.benchmarks.speech.peer import load as load_peer
from scripts.benchmarks.speech.references import Reference, read_references
from shared.interview import Visit
from shared.runtime.threads import threads


def run_ours(reference: Reference, settings: Settings) -> StoredInterview:
    with tempfile.TemporaryDirectory() as out:
        name = reference.audio.name
        return fill(Path(out), read_blocks(reference.audio), Visit(name), settings, Source(path=name))


def score_folder(folder: Path, settings: Settings, peer: Callable[[Path], str] | None) -> None:
    references = read_references(folder)
    outcomes = [run_ours(reference, settings) for reference in references]
    theirs = [peer(reference.audio) for reference in references] if peer else []
    interviews = [outcome.interview for outcome in outcomes]
    print(f"\n{folder.name}: {len(references)} recordings, {sum(each.duration_s for each in interviews):.0f} s")
    if len(texts := [each.text for each in references if each.text is not None]) == len(references):
        ours = [" ".join(word.text for word in interview.words) for interview in interviews]
        for name, heard in (("ours", ours), ("peer", theirs)):
            if heard:
                print(f"  {name}: word errors {scores.word_errors(texts, heard)}")
                print(f"  {name}: fillers {scores.hesitations(texts, heard)}")
    if any(reference.answers for reference in references):
        print(f"  answers: {scores.answers([each.answers for each in references], interviews)}")
    if len(speakers := [each.speakers for each in references if each.speakers]) == len(references):
        print(f"  speakers: {scores.who_spoke(speakers, interviews)}")
    if len(silences := [each.pauses for each in references if each.pauses is not None]) == len(references):
        print(f"  pauses: {scores.pauses(silences, interviews)}")
    if len(counts := [each.count for each in references if each.count is not None]) == len(references):
        found = [
            np.nansum([outcome.features[name] for name in ("animals_correct", "letter_correct")])
            for outcome in outcomes
        ]
        print(f"  fluency: {scores.fluency(counts, found)}")


def main(folders: list[Path], whisper: str = "base.en", diariser: str | None = None, peer: bool = False) -> None:
    settings = for_recipe(None, whisper=whisper, diariser=diariser)
    preload(settings)
    other = load_peer(weights(settings.recipe.whisper), threads()) if peer else None
    libraries = ", ".join(f"{name} {version(name)}" for name in ("faster-whisper", "ctranslate2", "onnxruntime"))
    print(f"{whisper}, {threads()} threads, {platform.system()} {platform.machine()}, {libraries}")
    for folder in folders:
        score_folder(folder, settings, other)


if __name__ == "__main__":
    typer.run(main)
