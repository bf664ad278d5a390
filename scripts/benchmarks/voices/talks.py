"""The benchmark's talks, each with its pieces and words, which are kept so that a change of threshold costs little."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from pyannote.database.util import load_rttm

from edge.speech.audio.soundtrack import Soundtrack
from edge.speech.audio.tape import Tape, to_int16
from edge.speech.listener import Listener
from edge.speech.setup import VoiceTurn
from edge.speech.voices.diariser import Speech
from edge.speech.voices.outside_turns import GivenTurns
from edge.speech.words import whisper
from edge.speech.words.reading import Reading
from edge.speech.words.whisper_source import from_identity
from scripts.benchmarks.voices import cast, interviews, splices
from scripts.benchmarks.voices.scene import Talk
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE
from shared.interview.script import read_script
from shared.runtime.storage import write_file

CACHE = Path(__file__).parents[3] / ".cache" / "voices"
BASE_EN = from_identity("base.en").identity
TAKES = 4
_FAMILIES = ((interviews.interview, interviews.KINDS), (splices.splice, splices.KINDS))
_BRIEF_S = 2.0
_CALL_ROLES = {"agent": "agent", "caller": "patient"}


@contextmanager
def soundtrack(talk: Talk) -> Iterator[Soundtrack]:
    with closing(Tape(None)) as tape:
        tape.append(to_int16(talk.audio))
        track = Soundtrack(tape)
        track.events += talk.log
        yield track


def speech_of(talk: Talk, whisper_identity: str) -> Speech:
    with soundtrack(talk) as track:
        reading = partial(Reading, track, whisper.load(whisper_identity), read_script(), ())
        with closing(Listener(track, reading, GivenTurns((), track), None, lambda *_: None)) as listener:
            listener.end()
            return listener.finish(None)[0]


def _real(audio: Path) -> Talk:
    (speakers,) = load_rttm(audio.with_suffix(".rttm")).values()
    truth = [
        VoiceTurn(s.start, s.end, _CALL_ROLES.get(who, who)) for s, _, who in speakers.itertracks(yield_label=True)
    ]
    return Talk(audio.parent.name, read_whole(audio), truth)


def _terse(audio: Path, rng: np.random.Generator) -> Talk:
    """A real call in which the caller says little: all but a few of their brief turns are cut out."""
    call = _real(audio)
    own = [turn for turn in call.truth if turn.voice == "patient"]
    brief = [turn for turn in own if turn.end_s - turn.start_s <= _BRIEF_S]
    left = [brief[at] for at in rng.permutation(len(brief))[: rng.integers(1, 6)]]
    kept = np.ones(len(call.audio), bool)
    for turns, keep in ((own, False), (left + [turn for turn in call.truth if turn not in own], True)):
        for turn in turns:
            kept[round(turn.start_s * SAMPLE_RATE) : round(turn.end_s * SAMPLE_RATE)] = keep

    def moved_s(at_s: float) -> float:
        return np.count_nonzero(kept[: round(at_s * SAMPLE_RATE)]) / SAMPLE_RATE

    moved = (VoiceTurn(moved_s(turn.start_s), moved_s(turn.end_s), turn.voice) for turn in call.truth)
    return Talk("terse calls", call.audio[kept], [turn for turn in moved if turn.end_s > turn.start_s])


def talks(
    data: Path, part: cast.Part, seed: int, whisper_identity: str, cache: Path, takes: int = TAKES
) -> Iterator[tuple[Talk, Speech]]:
    """The real recordings, and then `takes` of each kind of made-up talk, or twice as many of a hard kind."""
    folders = (list((data / folder).glob("*.flac")) for folder in ("calls", "meetings"))
    recordings = [audio for files in folders for audio in cast.every_third(files, part)]
    makers: dict[str, Callable[[], Talk]] = {audio.stem: partial(_real, audio) for audio in recordings}
    kinds = {f"terse-{audio.stem}": partial(_terse, audio) for audio in recordings if audio.parent.name == "calls"}
    doubled = [*kinds, "splice-quick turns", *(f"interview-{kind}" for kind in (*interviews.SCANT, *interviews.TWINS))]
    kinds |= {f"{make.__name__}-{kind}": partial(make, data, part, kind) for make, own in _FAMILIES for kind in own}
    for take, (kind, make_one) in product(range(2 * takes), kinds.items()):
        if take < takes or kind in doubled:
            name = f"{part}-{kind}-{take}-{seed}"
            makers[name] = partial(make_one, np.random.default_rng(list(name.encode())))
    folder = cache / whisper_identity.replace("/", "--")
    folder.mkdir(parents=True, exist_ok=True)
    for name, made in makers.items():
        if not (folder / name).exists():
            talk = made()
            write_file(folder / name, pickle.dumps((talk, speech_of(talk, whisper_identity))))
        yield pickle.loads((folder / name).read_bytes())
