"""The names under which this release's speech processing goes into a recipe. Change one when its results change."""

from edge.speech.words.whisper_source import from_identity
from shared.runtime.hub import SEGMENTATION

DECODING = "packed-4"  # audio/ and words/
DIARISER = f"built-in-4@{SEGMENTATION.revision[:12]}"  # pieces/, voices/ and roles/
LANGUAGE_WHISPER = from_identity("tiny").identity
MAX_VOICES = 8
