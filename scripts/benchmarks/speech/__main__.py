"""Score the edge pipeline on folders of reference recordings, beside stock faster-whisper in the same run.

python -m scripts.benchmarks.speech FOLDER... [--whisper NAME] [--no-stock]
"""

import platform
import tempfile
import time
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
from scripts.benchmarks.speech.references import Reference, read_references
from shared.interview import Visit
from shared.runtime.threads import threads


class Stock:
    """faster-whisper as it comes, on the same int8 weights and threads, with the word times that the features need."""

    def __init__(self, settings: Settings) -> None:
        from faster_whisper import WhisperModel

        self._model = WhisperModel(
            str(weights(settings.recipe.whisper)), "cpu", compute_type="int8", cpu_threads=threads()
        )

    def transcribe(self, audio: Path) -> str:
        return " ".join(part.text for part in self._model.transcribe(str(audio), "en", word_timestamps=True)[0])


def run_ours(reference: Reference, settings: Settings) -> StoredInterview:
    with tempfile.TemporaryDirectory() as out:
        name = reference.audio.name
        return fill(Path(out), read_blocks(reference.audio), Visit(name), settings, Source(path=name))


def score_folder(folder: Path, settings: Settings, stock: Stock | None) -> None:
    references = read_references(folder)
    outcomes, theirs, ours_s, stock_s = [], [], 0.0, 0.0
    for reference in references:
        start = time.perf_counter()
        outcomes.append(run_ours(reference, settings))
        between = time.perf_counter()
        if stock:
            theirs.append(stock.transcribe(reference.audio))
        ours_s, stock_s = ours_s + between - start, stock_s + time.perf_counter() - between

    interviews = [outcome.interview for outcome in outcomes]
    audio_s = sum(interview.duration_s for interview in interviews)
    beside = f"; stock {stock_s / audio_s:.4f}; ratio {ours_s / stock_s:.2f}" if stock else ""
    print(f"\n{folder.name}: {len(references)} recordings, {audio_s:.0f} s")
    print(f"  time: {ours_s / audio_s:.4f} of the audio{beside}")
    if len(texts := [each.text for each in references if each.text is not None]) == len(references):
        ours = [" ".join(word.text for word in interview.words) for interview in interviews]
        for name, heard in (("ours", ours), ("stock", theirs)):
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


def main(folders: list[Path], whisper: str = "base.en", diariser: str | None = None, stock: bool = True) -> None:
    settings = for_recipe(None, whisper=whisper, diariser=diariser)
    preload(settings)
    peer = Stock(settings) if stock else None
    libraries = ", ".join(f"{name} {version(name)}" for name in ("faster-whisper", "ctranslate2", "onnxruntime"))
    print(f"{whisper}, {threads()} threads, {platform.system()} {platform.machine()}, {libraries}")
    for folder in folders:
        score_folder(folder, settings, peer)


if __name__ == "__main__":
    typer.run(main)
