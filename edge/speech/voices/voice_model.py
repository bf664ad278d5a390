"""Speaker-embedding models: a stretch of speech in, a point out that lies near that voice's other points."""

from functools import cache
from pathlib import Path

import kaldi_native_fbank as kaldi
import numpy as np
import onnxruntime

from edge.speech.voices.voice_model_source import weights
from shared.runtime.errors import InputError
from shared.runtime.networks import open_network

BANDS = 80
BUILT_IN_NETWORK = Path(__file__).parent / "data" / "voices.onnx"  # made by scripts/assets/voice_network.py
WHITENING = BUILT_IN_NETWORK.with_name("whitening.npy")  # made by scripts/assets/voice_weights.py

_HALF_CLEAR = 70  # frames; in a stretch this long, the sounds that were said count as much as the voice
_SHORTEST = 40  # frames; a shorter sound is repeated, as the networks shrink time
_BUILT_IN_SHARE = 0.35  # of a likeness, beside another model


def filter_banks(audio: np.ndarray) -> np.ndarray:
    """(frames, BANDS) of log power, as Kaldi has it, of the audio brought to one level."""
    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, BANDS
    computer = kaldi.OnlineFbank(options)
    computer.accept_waveform(options.frame_opts.samp_freq, (audio / (audio.std() + 1e-9)).tolist())
    return np.array([computer.get_frame(frame) for frame in range(computer.num_frames_ready)], np.float32)


def clarity(frames: int) -> float:
    """The cosine that is expected between the point of a stretch this long and its voice."""
    return (frames / (frames + _HALF_CLEAR)) ** 0.5


@cache
def whitening() -> np.ndarray:
    """The built-in network's mean point, and under it a matrix that plays down the ways in which one voice varies."""
    return np.load(WHITENING).astype(np.float32)


def _unit(point: np.ndarray) -> np.ndarray:
    return point / (np.linalg.norm(point) + 1e-9)


def _direction(network: onnxruntime.InferenceSession, banks: np.ndarray) -> np.ndarray:
    banks = np.resize(banks, (max(len(banks), _SHORTEST), BANDS))
    (point,) = network.run(None, {network.get_inputs()[0].name: banks[None]})[0]
    return _unit(point)


class VoiceModel:
    """The built-in network, and beside it the model in `file`, if any.

    CAM++ knows voices far better, but ignores the colour that a seat or a telephone gives each, and makes little of
    a lone word. There the built-in network helps it.
    """

    def __init__(self, file: Path | None) -> None:
        self.built_in = file is None
        self.strangers = 0.24 if file else 0.05  # the usual cosine between the points of two people in one room
        self._ours, self._other = open_network(BUILT_IN_NETWORK), open_network(file) if file else None

    def quick_point(self, banks: np.ndarray) -> np.ndarray:
        """From the built-in network alone."""
        return _direction(self._ours, banks)

    def point(self, banks: np.ndarray) -> np.ndarray:
        """A vector of length 1, from `filter_banks`."""
        ours = _unit((self.quick_point(banks) - whitening()[0]) @ whitening()[1:])
        if self._other is None:
            return ours
        other = _direction(self._other, banks - banks.mean(axis=0))
        return np.concatenate([ours * _BUILT_IN_SHARE**0.5, other * (1 - _BUILT_IN_SHARE) ** 0.5])


@cache
def load(identity: str) -> VoiceModel:
    return VoiceModel(weights(identity))


def check_graph(file: Path) -> None:
    """Refuse a file that does not turn (batch, frames, 80) filter banks into one vector."""
    try:
        point = _direction(open_network(file), np.random.default_rng(0).normal(size=(150, BANDS)).astype(np.float32))
        fits = point.ndim == 1 and len(point) > 1 and np.isfinite(point).all()
    except Exception:  # onnxruntime's errors share no narrower base
        fits = False
    if not fits:
        raise InputError(f"{file} is not a voice model. Name CAM++ as an ONNX file, or give `voice_model=builtin`.")
