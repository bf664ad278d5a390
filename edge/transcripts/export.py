"""The transcripts of stored interviews, as files."""

import wave
from collections.abc import Iterator, Sequence
from pathlib import Path

from edge.speech.audio import read_blocks
from edge.speech.tape import to_int16
from edge.store.folder import AUDIO, INTERVIEW, finished
from edge.store.source import ORIGINAL
from edge.transcripts.formats import creating, write_transcript
from shared.interview import SAMPLE_RATE, read_interview
from shared.runtime.errors import InputError

SUFFIXES = {"textgrid": ".TextGrid", "chat": ".cha", "tsv": ".tsv", "vtt": ".vtt"}
_OTHER_NAMES = {"praat": "textgrid", "cha": "chat", "webvtt": "vtt"}


def export_transcripts(
    paths: Sequence[Path], format: str = "textgrid", out: Path | None = None, *, original: bool = False
) -> Iterator[Path]:
    """Yield each file as it is written. It is named after the audio, which is how CLAN and players pair the two."""
    suffix = SUFFIXES.get(_OTHER_NAMES.get(format.lower(), format.lower()))
    if suffix is None:
        raise InputError(f"`format=` is {format!r}. Choose from {', '.join(SUFFIXES)}.")
    folders = []
    for path in paths:
        found = [path] if (path / INTERVIEW).is_file() else finished(path)
        if not found:
            raise InputError(f"{path} is not an interview folder. Name one that `edge analyse` or `edge listen` made.")
        folders += found
    if out and len(folders) > 1:
        raise InputError(f"`out=` names one file, but there are {len(folders)} interviews. Leave it out.")
    for folder in folders:
        record = ORIGINAL if original and (folder / ORIGINAL).exists() else INTERVIEW
        target = out or (folder / AUDIO).with_suffix(suffix)
        write_transcript(target, read_interview(folder / record))
        yield target
        if target.suffix.lower() == SUFFIXES["chat"]:
            yield _write_wav(folder / AUDIO, target.with_suffix(".wav"))


def _write_wav(audio: Path, target: Path) -> Path:
    """CLAN does not play FLAC."""
    with (
        creating(target, "CLAN would play it, though it is another file") as scratch,
        wave.open(str(scratch), "wb") as wav,
    ):
        wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for block in read_blocks(audio):
            wav.writeframes(to_int16(block).tobytes())
    return target
