"""Piper's voices. Each speaks a phrase once; the clip is cached and then serves many people."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import soundfile
import soxr
from piper import PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

from scripts.assets.prompts import VOICE as AGENT
from scripts.simulator.sounds import at_level
from shared.interview import SAMPLE_RATE
from shared.language.fillers import is_filler
from shared.runtime.hub import HubModel
from shared.runtime.storage import replacing
from shared.runtime.threads import threads

CACHE = Path(__file__).parents[2] / ".cache" / "simulator"
SEX_OF = {"ljspeech": "F", "john": "M", "kristin": "F", "norman": "M"}
SPEECH = SynthesisConfig(length_scale=1.0, noise_scale=0.5, noise_w_scale=0.6)
DELIBERATE = SynthesisConfig(length_scale=1.25, noise_scale=0.4, noise_w_scale=0.3)
DRAWN_OUT = SynthesisConfig(length_scale=1.4, noise_scale=0.5, noise_w_scale=0.3)
# The voices garble a word or two alone, so they say it at the end of a sentence, from which it is cut.
CARRIER = "And then I said, "


@dataclass(frozen=True)
class Voice:
    """A Piper voice, played faster and higher (`speed` above 1) or slower and lower."""

    name: str
    speed: float = 1.0
    level_db: float = -26.0

    def say(self, text: str) -> np.ndarray:
        """The text at `SAMPLE_RATE`, with no silence at either end."""
        sound, rate = soundfile.read(_clip(self.name, text), dtype="float32")
        return at_level(soxr.resample(sound, rate * self.speed, SAMPLE_RATE), self.level_db)


@cache
def _piper(name: str) -> PiperVoice:
    accent, quality = ("en_GB", "high") if name == "cori" else ("en_US", "medium")
    remote = f"en/{accent}/{name}/{quality}/{accent}-{name}-{quality}.onnx"
    hub = _OneVoice(AGENT.repo, AGENT.revision, (remote, f"{remote}.json"))
    path = hub.fetch() / remote
    voice, options = PiperVoice.load(path), onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    graph = onnx.load(path)
    add_alignment_output(graph)
    voice.session = onnxruntime.InferenceSession(graph.SerializeToString(), options)
    return voice


class _OneVoice(HubModel):
    """The voices share a repository, but each is downloaded alone, and kept out of the product's models."""

    @property
    def folder(self) -> Path:
        return CACHE / "voices" / Path(self.files[0]).stem


def _synthesise(voice: PiperVoice, text: str, carrier: str, manner: SynthesisConfig) -> np.ndarray:
    (spoken,) = voice.synthesize(carrier + text, manner, include_alignments=True)
    sound = spoken.audio_float_array
    if carrier:
        assert spoken.phoneme_alignments
        comma = [part.phoneme for part in spoken.phoneme_alignments].index(",")
        sound = sound[sum(part.num_samples for part in spoken.phoneme_alignments[: comma + 1]) :]
    audible = np.flatnonzero(np.abs(sound) > 0.025 * np.abs(sound).max())
    margin = voice.config.sample_rate // 50
    return 0.9 * sound[max(audible[0] - margin, 0) : audible[-1] + margin]


def _clip(name: str, text: str) -> Path:
    carrier = CARRIER if len(text.split()) < 4 else ""
    manner = DRAWN_OUT if is_filler(text) else DELIBERATE if carrier else SPEECH
    path = CACHE / "clips" / name / f"{hashlib.sha256(f'{carrier}{text}{manner}'.encode()).hexdigest()[:16]}.flac"
    if not path.exists():
        voice = _piper(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            soundfile.write(scratch, _synthesise(voice, text, carrier, manner), voice.config.sample_rate, format="FLAC")
    return path
