"""Errors of speaker and role, and how often they withhold the score. All but the calls and meetings is made up.

python -m scripts.benchmarks.voices ../shared/data aside [--voice-model CAMPPLUS.onnx] [--miscounted]

It needs piper-tts, and flite for the set-aside part.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import typer

from edge.speech.roles.attribution import LEAST_SURENESS, attribute
from edge.speech.roles.background import background_talk_s
from edge.speech.voices import voice_model as voice_models
from edge.speech.voices.diariser import Speech
from edge.speech.voices.speakers import Speakers
from edge.speech.voices.voice_model_source import resolve
from edge.speech.words.whisper_source import from_identity
from scripts.benchmarks.voices.cast import Part
from scripts.benchmarks.voices.interviews import SCANT, TWINS
from scripts.benchmarks.voices.scene import Talk
from scripts.benchmarks.voices.scores import Score, score
from scripts.benchmarks.voices.talks import CACHE, TAKES, soundtrack, talks
from shared.interview.recipe import BUILT_IN_VOICES
from shared.runtime.threads import one_blas_thread

_SURENESS = (0, 0.5, LEAST_SURENESS, 0.95)  # bands, to show whether it can be taken as a chance


def judged(talk: Talk, speech: Speech, model: voice_models.VoiceModel, count: int | None) -> Score:
    """With no samples but those in the talk's log."""
    with one_blas_thread(), soundtrack(talk) as track:
        voices = Speakers(track.read, model, count).settle(speech)
        found = attribute(speech.spoken, voices, speech.prompts_s)
        background_s = background_talk_s(speech.pieces, found.words, found.segments, track.read)
    return score(talk, voices.turns, found, bool(found.doubt or background_s))


def _trials(talk: Talk, *, miscounted: bool) -> Iterator[tuple[list[str], int | None]]:
    """The rows to which the talk adds, and the count of voices that is given."""
    voices, is_twin = {turn.voice for turn in talk.truth}, talk.kind in TWINS
    if talk.kind in ("television", "terse calls"):  # with a television, withholding is right whoever has the words
        yield [talk.kind], None
        return
    made_up = "scant" if talk.kind in SCANT else "interviews" if "patient" in voices else "splices"
    family = "real" if talk.is_real else "twins" if is_twin else made_up
    yield [f"**{family}**", f"{family}: {talk.kind}"], None
    if miscounted and "patient" in voices and not is_twin:
        heard = len(voices) - bool(talk.log)
        yield ["one voice too many is given"], heard + 1
        if heard > 1:
            yield ["one voice too few is given"], heard - 1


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
    miscounted: bool = False,
    takes: int = TAKES,
    seed: int = 0,
    cache: Path = CACHE,
) -> None:
    model, groups = voice_models.load(resolve(voice_model)), dict[str, list[Score]]()
    for talk, speech in talks(data, part, seed, from_identity(whisper).identity, cache, takes):
        for names, count in _trials(talk, miscounted=miscounted):
            scored = judged(talk, speech, model, count)
            if count is None and scored.is_wrong is not None and talk.kind != "television":
                band = max(least for least in _SURENESS if scored.sureness >= least)
                names += ["**all with a patient**", f"sureness from {band:.2f}"]
            for name in names:
                groups.setdefault(name, []).append(scored)
    print("| talks | count | to the wrong speaker | voices of 5 s found | wrong, withheld | right, withheld |")
    print("|---|---|---|---|---|---|", *(_row(*group) for group in sorted(groups.items())), sep="\n")


if __name__ == "__main__":
    typer.run(main)
