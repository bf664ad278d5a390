"""The names under which this release's speech processing goes into a recipe. Change one when its results change."""

from edge.speech.whisper_source import from_identity
from shared.runtime.hub import SEGMENTATION

DECODING = "packed-2"  # how words are read, and how missing sound is found
DIARISER = f"built-in-2@{SEGMENTATION.revision[:12]}"  # segmenter.py, speakers.py, attribution.py and data/
LANGUAGE_WHISPER = from_identity("tiny").identity
MAX_VOICES = 8
