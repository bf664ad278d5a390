"""The transcripts of stored interviews, as files."""

import logging
import wave
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from edge.speech.audio.files import read_blocks
from edge.speech.audio.tape import to_int16
from edge.store.folder import AUDIO, INTERVIEW, ORIGINAL, finished
from edge.transcripts.formats import creating, write_transcript
from shared.interview import SAMPLE_RATE, read_interview
from shared.runtime.errors import InputError
from shared.runtime.places import remember
from shared.runtime.storage import digest

SUFFIXES = {"textgrid": ".TextGrid", "chat": ".cha", "tsv": ".tsv", "vtt": ".vtt"}
_OTHER_NAMES = {"praat": "textgrid", "cha": "chat", "webvtt": "vtt"}


def export_transcripts(
    paths: Sequence[Path], format: str = "textgrid", out: Path | None = None, *, original: bool = False
) -> Iterator[Path]:
    """Yield each transcript once written. It is named after the audio, as CLAN and players pair the two so."""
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
        with _noted(target, folder):
            write_transcript(target, read_interview(folder / record))
        if target.suffix.lower() == SUFFIXES["chat"]:
            with _noted(target.with_suffix(".wav"), folder):
                _write_wav(folder / AUDIO, target.with_suffix(".wav"))
            logging.getLogger("memvoice").info("CLAN plays its sound from %s.", target.with_suffix(".wav"))
        yield target


@contextmanager
def _noted(target: Path, folder: Path) -> Iterator[None]:
    """Note an export outside its folder, to be removed if the person withdraws. A file in its way is not one."""
    outside, in_the_way = target.resolve().parent != folder.resolve(), target.exists()
    if outside and not in_the_way:
        remember(target, of=digest(folder / AUDIO))
    yield
    if outside and in_the_way:  # it proved to be this same export
        remember(target, of=digest(folder / AUDIO))


def _write_wav(audio: Path, target: Path) -> None:
    """CLAN does not play FLAC."""
    with (
        creating(target, "CLAN would play it, though it is another file") as scratch,
        wave.open(str(scratch), "wb") as wav,
    ):
        wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for block in read_blocks(audio):
            wav.writeframes(to_int16(block).tobytes())
