"""How often the agent cuts an answer short, and how well it tells commands from answers. On a simulated clock.

python -m scripts.benchmarks.waiting answers DATA [--set-aside]     DATA holds voices/, LibriSpeech readers
python -m scripts.benchmarks.waiting commands DATA [--set-aside]    and calls/; the commands are Piper's
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, pairwise, product
from pathlib import Path

import numpy as np
from scipy import signal

from edge.agent.hearing import words_in
from edge.agent.sounds import load_cues
from scripts.simulator.rehearsal import Rehearsal
from scripts.simulator.sounds import at_level, cough, fan, room
from scripts.simulator.voices import SEX_OF, Voice
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE
from shared.interview.events import spans
from shared.interview.script import DEFAULT_SCRIPT, read_script
from shared.language.spoken_commands import command_in

ROOMS = {"usual": (-26, -56), "faint": (-55, -67), "noisy": (-30, -35), "whispered": (-45, -57)}  # speech, noise dB
LONGEST_PAUSE_S = 10.0
COMMANDS = {
    "repeat": ("Say that again.", "Could you say that again, please?", "Pardon?", "What was the question?"),
    "done": ("That's all.", "That's all, thank you.", "I think that's it.", "Next question."),
    None: (
        *("That's all I did on Sunday.", "I never say that again.", "That's all gone now.", "That's awful."),
        *("That's Paul.", "Saturday again.", "At school.", "That's hard.", "I don't know.", "Not at all.", "No."),
    ),
}


def in_room(sound: np.ndarray, name: str, rng: np.random.Generator) -> np.ndarray:
    if name == "whispered":  # the same spectrum, with no pitch
        spectrum = signal.stft(sound, nperseg=128)[2]
        sound = signal.istft(np.abs(spectrum) * np.exp(2j * np.pi * rng.random(spectrum.shape)), nperseg=128)[1]
    return at_level(signal.oaconvolve(sound, room(0.4, 8, rng)), ROOMS[name][0]).astype(np.float32)


def halting(reading: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Three to six bursts of 0.4 to 2.5 s, with pauses of 2 to 10 s. One pause is the whole 10 s."""
    frames = reading[: len(reading) // 160 * 160].reshape(-1, 160)
    level = np.convolve(frames.std(axis=1), np.ones(15), "same")
    speech = frames[
        level > 0.1 * np.percentile(level, 90)
    ].ravel()  # the reader's own silences would lengthen the pauses
    cuts = np.cumsum([0, *rng.uniform(0.4, 2.5, rng.integers(3, 7))]) * SAMPLE_RATE
    speech = np.resize(speech, round(cuts[-1]))
    bursts = [speech[round(start) : round(end)] for start, end in pairwise(cuts)]
    pauses_s = [0, *rng.permutation([LONGEST_PAUSE_S, *rng.uniform(2, LONGEST_PAUSE_S, len(bursts) - 2)])]
    gaps = [np.zeros(round(pause_s * SAMPLE_RATE)) for pause_s in pauses_s]
    return np.concatenate([part for pair in zip(gaps, bursts, strict=True) for part in pair])


def slow_answer(path: Path, name: str, rng: np.random.Generator) -> np.ndarray:
    dry = halting(read_whole(path), rng)
    return in_room(dry, name, rng) * np.float32(np.sqrt(np.mean(dry != 0)))


def rehearse(
    answers: list[np.ndarray], noise_db: float, rng: np.random.Generator
) -> Iterator[tuple[bool, bool, float]]:
    """For each answer: was it cut short, was it interrupted, and how long did the agent wait after it?"""
    cues = [cue for cue in load_cues(read_script(), DEFAULT_SCRIPT.parent) if not cue.prompt.timer_s][: len(answers)]
    ends_s: list[float] = []
    waiting = iter(answers)
    done = Rehearsal(cues, {None: lambda room: room.press("skip")}, noise_db=noise_db)
    for cue in cues:
        done.replies[cue.prompt.id] = lambda room: ends_s.append(room.speak(next(waiting), rng.uniform(0.5, 10)))
    done.run()
    for (asked, over_s), end_s in zip(spans(done.events, "question", "question", done.now_s), ends_s, strict=True):
        nudged = any(event.kind == "nudge" and asked.at_s < event.at_s < end_s - 0.4 for event in done.events)
        yield over_s < end_s, nudged, over_s - end_s


def answers(data: Path, set_aside: bool, most: int | None) -> None:
    readers = [path for at, path in enumerate(sorted(data.glob("voices/*.flac"))) if (at % 3 == 0) == set_aside][:most]
    print("| room | answers | cut short | interrupted | median wait after |\n|---|---|---|---|---|")
    for name, (_, noise_db) in ROOMS.items():
        rng = np.random.default_rng(1)
        said = [slow_answer(path, name, rng) for path in readers]
        found = np.array([row for at in range(0, len(said), 10) for row in rehearse(said[at : at + 10], noise_db, rng)])
        cut, nudged = found[:, :2].sum(axis=0)
        print(f"| {name} | {len(found)} | {cut:.0f} | {nudged:.0f} | {np.median(found[:, 2]):.0f} s |", flush=True)


def short_turns(data: Path, set_aside: bool) -> Iterator[np.ndarray]:
    for path in (path for at, path in enumerate(sorted(data.glob("calls/*.flac"))) if (at % 3 == 0) == set_aside):
        sound = read_whole(path)
        for line in path.with_suffix(".tsv").read_text().splitlines()[1:]:
            start, end, _, text = line.split("\t")
            if float(end) - float(start) < 3 and not command_in(text):
                yield sound[round(float(start) * SAMPLE_RATE) : round(float(end) * SAMPLE_RATE)]


def commands(data: Path, set_aside: bool) -> None:
    rng, tally = np.random.default_rng(2), Counter[tuple[str, str, object]]()
    voices = [Voice(name, speed) for name in list(SEX_OF)[set_aside::2] for speed in (0.85, 1.0)]
    cases = [
        (str(command or "near misses"), name, voice.say(text))
        for (command, texts), name, voice in product(COMMANDS.items(), ROOMS, voices)
        for text in texts
    ]
    cases += [("real short turns", name, turn) for name, turn in zip(cycle(ROOMS), short_turns(data, set_aside))]
    cases += [("coughs", name, cough(rng)) for name in ROOMS for _ in range(10)]
    for kind, name, dry in cases:
        sound = np.pad(in_room(dry, name, rng), SAMPLE_RATE // 3)
        heard = words_in((sound + at_level(fan(len(sound), rng), ROOMS[name][1])).astype(np.float32))
        tally[kind, name, command_in(heard)] += 1
    for (kind, name, taken_for), times in sorted(tally.items(), key=str):
        print(f"{kind}, {name}: {times} taken for {taken_for or 'an answer'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("answers", "commands"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="The voices that played no part in the design.")
    parser.add_argument("--most", type=int, help="Use only this many readers.")
    arguments = parser.parse_args()
    if arguments.what == "answers":
        answers(arguments.data, arguments.set_aside, arguments.most)
    else:
        commands(arguments.data, arguments.set_aside)


if __name__ == "__main__":
    main()
