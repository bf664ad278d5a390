"""Speak the question script once with Piper, and store each prompt as a small Opus file.

    python scripts/assets/prompts.py                        the shipped prompts, and the agent's own phrases
    python scripts/assets/prompts.py SCRIPT.toml FOLDER     a site's own

Needs `pip install piper-tts`, which is GPL and so is no part of the product. The voice, "cori", was trained from
scratch on public-domain LibriVox recordings.
"""

import argparse
from pathlib import Path

import numpy as np
import soundfile
import soxr
from piper import PiperVoice, SynthesisConfig

from edge.agent.sounds import PROMPTS_FOLDER
from shared.interview.script import DEFAULT_SCRIPT, read_script
from shared.language.agent_phrases import PHRASES
from shared.runtime.hub import HubModel

VOICE_FILE = "en/en_GB/cori/high/en_GB-cori-high.onnx"
VOICE = HubModel("rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413", (VOICE_FILE, f"{VOICE_FILE}.json"))
UNHURRIED = SynthesisConfig(length_scale=1.2, volume=0.8)
SENTENCE_BREAK_S = 0.45
OPUS_RATE = 24_000


def speak(voice: PiperVoice, text: str) -> np.ndarray:
    """The text at `OPUS_RATE`, with no silence at either end: a quick answer must not fall inside the prompt."""
    rate = voice.config.sample_rate
    parts = []
    for sentence in voice.synthesize(text, UNHURRIED):
        parts += [sentence.audio_float_array, np.zeros(round(SENTENCE_BREAK_S * rate), np.float32)]
    sound = np.concatenate(parts)
    audible = np.flatnonzero(np.abs(sound) > 0.005)
    return soxr.resample(sound[audible[0] : audible[-1] + 1], rate, OPUS_RATE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("script", nargs="?", type=Path, default=DEFAULT_SCRIPT)
    parser.add_argument("folder", nargs="?", type=Path, default=PROMPTS_FOLDER)
    parser.add_argument("--missing", action="store_true", help="Keep the files that are there: no two takes are alike.")
    arguments = parser.parse_args()
    voice = PiperVoice.load(VOICE.fetch() / VOICE_FILE)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    texts = {prompt.id: prompt.text for prompt in read_script(arguments.script).prompts}
    for name, text in (texts | PHRASES if arguments.folder == PROMPTS_FOLDER else texts).items():
        path = arguments.folder / f"{name}.opus"
        if path.exists() and arguments.missing:
            continue
        sound = speak(voice, text)
        soundfile.write(path, sound, OPUS_RATE, format="OGG", subtype="OPUS", compression_level=0.9)
        print(f"{path.name}: {len(sound) / OPUS_RATE:.1f} s, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
