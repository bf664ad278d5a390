"""Make the hard cases again in other voices and rooms, a folder for each cast. Needs piper-tts, flite and ffmpeg.

python -m scripts.benchmarks.speech.recast DATA OUT [--seed N]
"""

import re
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import soundfile
import typer

from edge.transcripts import textgrid
from edge.transcripts.formats import read_transcript
from edge.transcripts.passage import Media, Passage
from scripts.benchmarks.speech.lists import write_take
from scripts.benchmarks.speech.phonation import LENGTH, whispered
from scripts.benchmarks.speech.voices import voice_of
from scripts.simulator.recording import Line, Take
from scripts.simulator.sounds import at_level
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE, Role
from shared.language.text import tokens_of

ROLES = ("patient", "agent", "companion")
# "awb" is Scottish.
CASTS = (("kristin", "john", "norman"), ("norman", "ljspeech", "kristin"), ("awb", "kristin", "ljspeech"))
TELEVISION_DB = -38

# For each cast: the codes of who answers and who asks, how a fragment is marked, and an aligner's marks of silence.
CODES = (("PAR1", "PAR0"), ("SP02", "SP01"), ("PAR2", "PAR1"))
FRAGMENTS = ("&+{}", "&{}", "&~{}")
SILENCES = (("sil", "sp"), ("<eps>", "<sil>"), ("SIL", "[noise]"))

Change = Callable[[np.ndarray], np.ndarray]


def whisper_of(sound: np.ndarray) -> np.ndarray:
    return 0.5 * whispered(np.pad(sound, LENGTH), np.random.default_rng(len(sound)))


def acted(script: Sequence[Passage], voices: Sequence[str], changes: Mapping[str, Change]) -> Take:
    """The same words after the same silences. `changes` alter the sound of some roles."""
    take, end_s = Take(), 0.0
    for line in script:
        take.wait(line.start_s - end_s)
        voice, end_s = voice_of(voices[ROLES.index(line.speaker)]), line.end_s
        sound = np.concatenate([voice.say(sentence) for sentence in re.split("(?<=[.?]) ", line.text)])
        take.say(changes.get(line.speaker, np.asarray)(sound), cast(Role, line.speaker), line.text, "")
    take.wait(1)
    return take


def write_chat(path: Path, lines: Sequence[Line], people: dict[str, tuple[str, str]], fragment: str = "") -> None:
    """`people` has each role's code and title. The patient's longer words follow a false start, given a `fragment`."""
    rows = ["@UTF8", "@Begin", "@Languages:\teng", f"@Participants:\t{', '.join(map(' '.join, people.values()))}"]
    for line in lines:
        stumbles = fragment and line.role == "patient"
        said = [f"{fragment.format(w[:2])} {w}" if stumbles and len(w) > 5 else w for w in tokens_of(line.text)]
        bullet = f"\x15{round(1000 * line.start_s)}_{round(1000 * line.end_s)}\x15"
        rows.append(f"*{people[line.role][0]}:\t{' '.join(said)} {'?' if line.text.endswith('?') else '.'} {bullet}")
    path.write_text("\n".join([*rows, "@End\n"]), encoding="utf-8")


def write_aligned(path: Path, take: Take, silences: tuple[str, str]) -> None:
    """An interval for each word, as from a forced aligner."""
    passages = []
    for line in take.lines:
        labels = [silences[0], *tokens_of(line.text), silences[1]]
        edges_s = [line.start_s - 0.2, *np.linspace(line.start_s, line.end_s, len(labels) - 1), line.end_s + 0.1]
        passages += [Passage(line.role, *interval) for interval in zip(edges_s, edges_s[1:], labels, strict=False)]
    textgrid.write(path, passages, Media(path.stem, take.now_s))


def write_tracks(path: Path, script: Sequence[Passage], voices: Sequence[str], rng: np.random.Generator) -> None:
    """Each speaker on a track of their own, where the other is faint."""
    tracks = [acted(script, voices, {other: lambda sound: 0.02 * sound}) for other in ROLES[:2]]
    stereo = np.stack([take.in_a_room(voice_of(voices[0]).level_db, rng) for take in tracks], axis=1)
    command = f"ffmpeg -v error -y -f f32le -ar {SAMPLE_RATE} -ac 2 -i - -filter_complex channelsplit -ac 1".split()
    subprocess.run([*command, path], input=stereo.tobytes(), check=True)


def main(data: Path, out: Path, seed: int = 0) -> None:
    calls, readers = (sorted((data / folder).rglob("*.flac")) for folder in ("calls", "read"))
    for number, voices in enumerate(CASTS):
        rng, folder, takes = np.random.default_rng([seed, number]), out / voices[0], {}
        for script in sorted((data / "cases").glob("*.tsv")):
            changes = {"patient": whisper_of} if script.stem == "whispered" else {}
            takes[script.stem] = acted(read_transcript(script), voices, changes)
            write_take(folder / f"{script.stem}.flac", takes[script.stem], voice_of(voices[0]), rng)
        slow, sound = takes["slow"], read_whole(folder / "slow.flac")
        talk = np.resize(np.concatenate([read_whole(path) for path in readers[20 * number :][:10]]), len(sound))
        soundfile.write(folder / "slow-television.flac", sound + at_level(talk, TELEVISION_DB), SAMPLE_RATE)
        write_tracks(folder / "slow-two-tracks.mp4", read_transcript(data / "cases" / "slow.tsv"), voices, rng)
        untitled = {role: (code, "Participant") for role, code in zip(ROLES, CODES[number], strict=False)}
        write_chat(folder / "slow-two-participants.cha", slow.lines, untitled)
        titled = {"patient": ("PAR", "Participant"), "agent": ("INV", "Investigator")}
        write_chat(folder / "slow-fragments.cha", slow.lines, titled, FRAGMENTS[number])
        write_aligned(folder / "slow-aligned.TextGrid", slow, SILENCES[number])
        soundfile.write(folder / "antiphase.flac", np.outer(read_whole(calls[number + 1]), [1, -1]), SAMPLE_RATE)


if __name__ == "__main__":
    typer.run(main)
