"""Errors of speaker and role, and how often they withhold the score. All but the calls and meetings is made up.

python -m scripts.benchmarks.voices ../shared/data aside [--voice-model CAMPPLUS.onnx]     # needs piper-tts
"""

from collections.abc import Sequence
from pathlib import Path

import typer

from edge.speech.roles.attribution import attribute
from edge.speech.roles.background import background_talk_s
from edge.speech.voices import voice_model as voice_models
from edge.speech.voices.diariser import Speech
from edge.speech.voices.speakers import Speakers
from edge.speech.voices.voice_model_source import resolve
from edge.speech.words.whisper_source import from_identity
from scripts.benchmarks.voices.cast import Part
from scripts.benchmarks.voices.scene import Talk
from scripts.benchmarks.voices.scores import Score, score
from scripts.benchmarks.voices.talks import CACHE, soundtrack, talks
from shared.interview.recipe import BUILT_IN_VOICES
from shared.runtime.threads import one_blas_thread


def judged(talk: Talk, speech: Speech, model: voice_models.VoiceModel) -> Score:
    """With no count of voices, and no samples but those in the talk's log."""
    with one_blas_thread(), soundtrack(talk) as track:
        voices = Speakers(track.read, model, None).settle(speech)
        found = attribute(speech.spoken, voices, [start_s for start_s, _ in track.played()])
        background_s = background_talk_s(speech.pieces, found.words, found.segments, track.read)
    return score(talk, voices.turns, found, bool(found.doubt or background_s))


def _row(name: str, scores: Sequence[Score]) -> str:
    speech_s = sum(each.speech_s for each in scores)
    wrong, right = ([each.is_withheld for each in scores if each.is_wrong is verdict] for verdict in (True, False))
    return (
        f"| {name} | {len(scores)} | {sum(each.confused_s for each in scores) / speech_s:.1%} of {speech_s:.0f} s "
        f"| {sum(each.voices_found for each in scores)} of {sum(each.voices for each in scores)} "
        f"| {sum(wrong)} of {len(wrong)} | {sum(right)} of {len(right)} |"
    )


def main(
    data: Path,
    part: Part,
    voice_model: str = BUILT_IN_VOICES,
    whisper: str = "base.en",
    seed: int = 0,
    cache: Path = CACHE,
) -> None:
    model, groups = voice_models.load(resolve(voice_model)), dict[str, list[Score]]()
    for talk, speech in talks(data, part, seed, from_identity(whisper).identity, cache):
        scored = judged(talk, speech, model)
        family = "real" if talk.is_real else "splices" if scored.is_wrong is None else "interviews"
        # With a television, withholding is right whether or not the words are the patient's.
        for name in [talk.kind] if talk.kind == "television" else [f"**{family}**", f"{family}: {talk.kind}"]:
            groups.setdefault(name, []).append(scored)
    print("| talks | count | to the wrong speaker | voices of 5 s found | wrong, withheld | right, withheld |")
    print("|---|---|---|---|---|---|", *(_row(*group) for group in sorted(groups.items())), sep="\n")


if __name__ == "__main__":
    typer.run(main)
