"""Analyse the hard cases, and print each with what is right and what was got. Fails if any is wrong.

    python -m scripts.benchmarks.speech.cases FOLDER... [--whisper NAME] [--only CASE]

A FOLDER is DATA/cases, or one that `recast` made. What is right follows from the `.tsv` beside each recording.
"""

import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path

import jiwer
import numpy as np
import soundfile
import typer

import edge
from edge.scoring.speaker_faults import LOWEST_ENGLISH
from edge.transcripts.formats import read_transcript
from edge.transcripts.passage import Passage
from shared.language.text import is_word, tokens, tokens_of

NEAR_S, NEAR_RATE, MOST_WORD_ERRORS = 0.3, 0.05, 0.1

Verdict = tuple[bool, str, str]  # whether it is right, what would be, and what was got


@dataclass(frozen=True)
class Case:
    audio: Path
    script: Sequence[Passage]
    whisper: str
    transcript: Path | None = None

    @cached_property
    def outcome(self) -> edge.StoredInterview:
        with tempfile.TemporaryDirectory() as out:
            return edge.analyse(self.audio, whisper=self.whisper, out=out, transcript=self.transcript)

    @property
    def answers(self) -> list[Passage]:
        return [line for line in self.script if line.speaker == "patient"]

    @property
    def said(self) -> list[str]:
        return [token for line in self.answers for token in tokens_of(line.text)]

    @property
    def heard(self) -> list[str]:
        return tokens(word for word in self.outcome.interview.words if word.role == "patient")

    @property
    def misheard(self) -> str:
        """The words that were written otherwise, which a count doesn't show."""
        (chunks,) = jiwer.process_words(" ".join(self.said), " ".join(self.heard)).alignments
        slips = [
            f"{' '.join(self.said[each.ref_start_idx : each.ref_end_idx])!r} as "
            f"{' '.join(self.heard[each.hyp_start_idx : each.hyp_end_idx])!r}"
            for each in chunks
            if each.type != "equal"
        ]
        return f" ({', '.join(slips)})" if slips else ""


def words(case: Case) -> Verdict:
    return len(case.heard) == len(case.said), f"{len(case.said)} words", f"{len(case.heard)}{case.misheard}"


def short_answers(case: Case) -> Verdict:
    own = [word for word in case.outcome.interview.words if word.role == "patient" and is_word(word)]
    kept = sum(any(w.start_s < line.end_s and line.start_s < w.end_s for w in own) for line in case.answers)
    is_right, right, got = words(case)
    return is_right and kept == len(case.answers), f"{len(case.answers)} answers, {right}", f"{kept}, {got}"


def words_or_doubt(case: Case) -> Verdict:
    """This asks whose words they are, so one may be misheard."""
    (_, right, got), doubt = words(case), case.outcome.interview.quality.role_doubt
    is_near = abs(len(case.heard) - len(case.said)) <= 1
    return is_near or bool(doubt), f"{right}, within 1, or a doubt", "a doubt" if doubt else got


def repeats(case: Case) -> Verdict:
    times = " ".join(case.heard).count(" ".join(tokens_of(case.answers[0].text)))
    return case.heard == case.said, f"one sentence {len(case.answers)} times", f"{times}{case.misheard}"


def animals(case: Case) -> Verdict:
    right, got = len({line.text for line in case.answers}), case.outcome.features["animals_correct"]
    return got == right, f"{right} animals", f"{got:.0f}{case.misheard}"


def english_animals(case: Case) -> Verdict:
    (is_right, right, got), chance = animals(case), case.outcome.interview.quality.english_probability
    return is_right and (chance is None or chance >= LOWEST_ENGLISH), f"English, {right}", f"{chance}, {got}"


def timing(case: Case) -> Verdict:
    turns = [list(turn) for speaker, turn in groupby(case.script, lambda line: line.speaker) if speaker == "patient"]
    rate = 60 * len(case.said) / sum(turn[-1].end_s - turn[0].start_s for turn in turns)
    pauses_s = [after.start_s - line.end_s for turn in turns for line, after in pairwise(turn)]
    delay_s = float(np.mean([b.start_s - a.end_s for a, b in pairwise(case.script) if a.speaker == "agent"]))
    features, (is_right, right, got) = case.outcome.features, words(case)
    long_s = [span for pause in case.outcome.interview.pauses if (span := pause.end_s - pause.start_s) >= 1]
    got_rate, got_delay_s = features["patient_speech_rate"], features["patient_answer_delay_mean"]
    is_right &= len(long_s) == len(pauses_s) and np.allclose([*long_s, got_delay_s], [*pauses_s, delay_s], 0, NEAR_S)
    return (
        is_right and math.isclose(got_rate, rate, rel_tol=NEAR_RATE),
        f"{right}, {rate:.0f} a minute, {len(pauses_s)} pauses of {np.mean(pauses_s):.1f} s, delay {delay_s:.1f} s",
        f"{got}, {got_rate:.0f}, {len(long_s)} of {np.mean(long_s or 0):.1f} s, {got_delay_s:.1f} s",
    )


def timing_or_withheld(case: Case) -> Verdict:
    is_withheld = any("talk in the background" in reason for reason in case.outcome.result.withheld)
    is_right, _, got = (True, "", "withheld") if is_withheld else timing(case)
    return is_right, "as slow, or withheld for talk in the background", got


def no_pitch(case: Case) -> Verdict:
    pitch_hz = case.outcome.features["patient_pitch_mean"]
    got = f"{'none' if math.isnan(pitch_hz) else f'{pitch_hz:.0f} Hz'}, in {len(case.heard)} of {len(case.said)} words"
    return math.isnan(pitch_hz) and 2 * len(case.heard) > len(case.said), "no pitch", got


def as_one_channel(case: Case) -> Verdict:
    sound, rate = soundfile.read(case.audio)
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(left := Path(folder, "left.flac"), sound[:, 0], rate)
        alone, both = (tokens(each.outcome.interview.words) for each in (Case(left, (), case.whisper), case))
    errors = jiwer.wer(" ".join(alone), " ".join(both))
    is_right = bool(alone) and errors <= MOST_WORD_ERRORS
    return is_right, f"the {len(alone)} words of one channel", f"{len(both)}, {errors:.0%} of them otherwise"


# A transcript is given with the recording whose name it begins with.
CASES: dict[str, Callable[[Case], Verdict]] = {
    "one_word.flac": short_answers,
    "talkative_wife.flac": words_or_doubt,
    "encouraged_animals.flac": animals,
    "repeats.flac": repeats,
    "slow.flac": timing,
    "slow-television.flac": timing_or_withheld,
    "slow-two-tracks.mp4": timing,
    "slow-two-participants.cha": words,
    "slow-fragments.cha": words,
    "slow-aligned.TextGrid": words,
    "unusual_animals.flac": animals,
    "british_animals.flac": english_animals,
    "whispered.flac": no_pitch,
    "antiphase.flac": as_one_channel,
}


def case_at(path: Path, whisper: str) -> Case:
    spoken = path.with_name(f"{path.stem.partition('-')[0]}.tsv")
    script = read_transcript(spoken) if spoken.exists() else []
    if path.suffix in (".cha", ".TextGrid"):
        return Case(spoken.with_suffix(".flac"), script, whisper, path)
    return Case(path, script, whisper)


def main(folders: list[Path], whisper: list[str] | None = None, only: list[str] | None = None) -> None:
    names, wrong = [name for name in CASES if not only or Path(name).stem in only], 0
    for size in whisper or ("base.en", "small.en"):
        for folder in folders:
            print(f"\n{folder.name}, {size}")
            for name in names:
                is_right, right, got = CASES[name](case_at(folder / name, size))
                print(f"  {'ok' if is_right else 'WRONG':5} {name:25} right: {right}; got: {got}", flush=True)
                wrong += not is_right
    raise typer.Exit(bool(wrong))


if __name__ == "__main__":
    typer.run(main)
