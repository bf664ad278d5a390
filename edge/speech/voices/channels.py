"""Who spoke, for a recording that gives each speaker a channel or a track."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from edge.speech.audio.files import read_channels
from edge.speech.frames import FRAME, to_frames
from edge.speech.pieces import segmentation
from edge.speech.setup import VoiceTurn
from shared.interview import SAMPLE_RATE

FRAME_S = 0.05
SILENT_DB = -65.0  # below full scale
ABOVE_FLOOR_DB = 12.0  # sound this far above its channel's background is speech
BELOW_PEAK_DB = 30.0  # unless it is this far below the channel's loud speech, like the tail of a word
APART_DB = 12.0  # a speaker is at least this much louder in their own channel
CLEAR_SHARE = 0.7  # of the speech must belong to one channel; the rest is taken for overlap
SHORTEST_S = 0.15  # a click is no turn
LEAST_SPEECH_S = 0.6
JOIN_S = 0.25
LISTENED_TURNS, LEAD_IN_S = 3, 1.0
NAME = "channel"


def channel_turns(path: Path) -> tuple[VoiceTurn, ...] | None:
    """Turns named after the file's channels or tracks.

    None for mono, for ordinary stereo in which every voice is in every channel, and when only one channel has speech.
    """
    turns = turns_in(_blocks(path))
    return turns if turns and _are_voices(turns, _blocks(path)) else None


def _blocks(path: Path) -> Iterator[np.ndarray]:
    width = 0
    for block in read_channels(path):
        if isinstance(block, np.ndarray):
            width = width or block.shape[1]
            # A dropout, or another file joined on, can have other channels.
            yield block if block.shape[1] == width else np.repeat(block.mean(axis=1, keepdims=True), width, axis=1)


def _are_voices(turns: Sequence[VoiceTurn], blocks: Iterable[np.ndarray]) -> bool:
    """A crackle in an unused channel is as loud as a short answer, so listen to each channel's longest turns."""
    by_length = sorted(turns, key=lambda turn: turn.start_s - turn.end_s)
    voices = {turn.voice for turn in turns}
    chosen = [turn for voice in voices for turn in [own for own in by_length if own.voice == voice][:LISTENED_TURNS]]
    windows, at = np.zeros((len(chosen), segmentation.WINDOW * FRAME), np.float32), 0
    for block in blocks:
        for window, turn in zip(windows, chosen, strict=True):
            offset = round((turn.start_s - LEAD_IN_S) * SAMPLE_RATE) - at
            part = block[max(offset, 0) : max(offset + len(window), 0), int(turn.voice.removeprefix(NAME)) - 1]
            window[max(-offset, 0) :][: len(part)] = part
        at += len(block)
    speech = segmentation.activity(windows)[0][:, to_frames(LEAD_IN_S) :]
    return voices == {
        turn.voice
        for turn, chance in zip(chosen, speech, strict=True)
        if chance[: to_frames(turn.end_s - turn.start_s)].mean() > 0.5
    }


def turns_in(blocks: Iterable[np.ndarray]) -> tuple[VoiceTurn, ...] | None:
    """Turns by loudness alone, from blocks of (samples, channels)."""
    stream = iter(blocks)
    first = next(stream)
    if first.shape[1] < 2:
        return None
    level = _levels_db(chain([first], stream))  # (frames, channels)
    if not len(level):
        return None
    floor, peak = np.percentile(level, [5, 99], axis=0)
    sounding = level > np.maximum(np.maximum(floor + ABOVE_FLOOR_DB, peak - BELOW_PEAK_DB), SILENT_DB)
    live = [channel for channel in range(level.shape[1]) if _speech_s(sounding[:, channel]) >= LEAST_SPEECH_S]
    if len(live) < 2:
        return None
    level, sounding = level[:, live], sounding[:, live]
    # A microphone's gain shifts its lead over the first both when its own speaker talks and when the first's does.
    leads = (level - level[:, :1])[sounding.any(axis=1)]
    rare = min(0.03, LEAST_SPEECH_S / FRAME_S / len(leads))  # one of them may say only a few words
    level = level - np.quantile(leads, [rare, 1 - rare], axis=0).mean(axis=0)
    lead = level - np.sort(level, axis=1)[:, [-2]]  # for the loudest channel, its lead over the next
    alone = sounding & (lead >= APART_DB)
    voices = [index for index in range(len(live)) if _speech_s(alone[:, index]) >= LEAST_SPEECH_S]
    if len(voices) < 2 or alone.any(axis=1).sum() < CLEAR_SHARE * sounding.any(axis=1).sum():
        return None
    speaking = sounding & (level > level.max(axis=1, keepdims=True) - APART_DB)
    turns = [
        VoiceTurn(round(start * FRAME_S, 3), round(stop * FRAME_S, 3), f"{NAME}{live[index] + 1}")
        for index in voices
        for start, stop in _runs(speaking[:, index], join_s=JOIN_S)
    ]
    return tuple(sorted(turns, key=lambda turn: turn.start_s))


def _levels_db(blocks: Iterable[np.ndarray]) -> np.ndarray:
    size = round(FRAME_S * SAMPLE_RATE)
    powers, left = [], None
    for block in blocks:
        samples = block if left is None else np.concatenate([left, block])
        whole = len(samples) // size * size
        powers.append(samples[:whole].reshape(-1, size, block.shape[1]).var(axis=1))
        left = samples[whole:]
    return 10 * np.log10(np.concatenate(powers) + 1e-10)


def _runs(marked: np.ndarray, join_s: float = 0.0) -> list[tuple[int, int]]:
    """The frames at which each run of speech starts and stops."""
    runs: list[tuple[int, int]] = []
    for start, stop in np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).tolist():
        if runs and start - runs[-1][1] < round(join_s / FRAME_S):
            start = runs.pop()[0]
        runs.append((start, stop))
    return [(start, stop) for start, stop in runs if stop - start >= round(SHORTEST_S / FRAME_S)]


def _speech_s(marked: np.ndarray) -> float:
    return FRAME_S * sum(stop - start for start, stop in _runs(marked))
