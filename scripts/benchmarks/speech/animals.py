"""Score folders of spoken animal lists that `hard` made, and show each response that was marked wrongly.

python -m scripts.benchmarks.speech.animals FOLDER... [--whisper NAME]
"""

from collections import Counter
from pathlib import Path

import typer

from edge.transcripts.formats import read_transcript
from edge.transcripts.passage import Passage
from scripts.benchmarks.speech import scores
from scripts.benchmarks.speech.cases import Case
from shared.features.marking import mark
from shared.interview import Word
from shared.language.text import syllables, tokens_of


def entries(words: list[Word]) -> list[str]:
    return [response.entry for response in mark(words) if response.verdict in ("correct", "repeat")]


def is_babbled(line: Passage) -> bool:
    """A synthesiser that loses its way goes on far too long, or swallows the word. Subtler slips don't show so."""
    beats = sum(map(syllables, tokens_of(line.text)))
    return not 0.1 + 0.08 * beats < line.end_s - line.start_s < 0.7 + 0.3 * beats


def verdict(line: Passage, heard: list[Word]) -> str:
    right, got = entries([Word(text, 0, 0, "patient") for text in line.text.split()]), entries(heard)
    if not right:
        return "no animal, but credited" if got else "no animal, and not credited"
    return "credited" if got == right else "credited as another" if got else "not credited"


def main(folders: list[Path], whisper: str = "base.en") -> None:
    for folder in folders:
        print(f"\n{folder.name}, {whisper}")
        counts, found, verdicts = [], [], Counter[str]()
        for audio in sorted(folder.glob("*.flac")):
            case = Case(audio, read_transcript(audio.with_suffix(".tsv")), whisper)
            counts.append(int(audio.with_suffix(".count").read_text(encoding="utf-8")))
            found.append(case.outcome.features["animals_correct"])
            slips, own = [], [word for word in case.outcome.interview.words if word.role == "patient"]
            for line in case.answers:
                heard = [word for word in own if word.start_s < line.end_s and line.start_s < word.end_s]
                marked = verdict(line, heard)
                verdicts[f"{marked}{' (babbled)' * is_babbled(line)}"] += 1
                if marked not in ("credited", "no animal, and not credited"):
                    slips.append(f"{line.text} as {' '.join(w.text for w in heard)!r}{' (babbled)' * is_babbled(line)}")
            if slips or found[-1] != counts[-1]:
                print(f"  {audio.stem}: {found[-1]:.0f} for {counts[-1]}. {'; '.join(slips)}", flush=True)
        print(f"  count {scores.fluency(counts, found)}")
        print(f"  responses: {', '.join(f'{name} {times}' for name, times in sorted(verdicts.items()))}")


if __name__ == "__main__":
    typer.run(main)
