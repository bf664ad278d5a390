"""The built-in diariser: pyannote's segmentation for the pieces, a voice model for whose they are."""

import numpy as np

from edge.speech.frames import ReadFrames, to_seconds
from edge.speech.setup import VoiceTurn
from edge.speech.voices.diariser import Diarisation, Speech
from edge.speech.voices.evidence import Evidence
from edge.speech.voices.phrases import Phraser
from edge.speech.voices.sorting import Sorter, fitted_weights
from edge.speech.voices.voice_model import VoiceModel
from shared.interview import Role

_LEAST_SAMPLE = 80  # frames of speech


class Speakers:
    """Voices are named by their role if they gave a sample, and by a number if not."""

    def __init__(self, read: ReadFrames, model: VoiceModel, count: int | None) -> None:
        self._phraser, self._model, self._count = Phraser(read, model), model, count

    def guess(self, recent: Speech) -> Diarisation:
        return self._sort(recent, with_rivals=False)

    def settle(self, speech: Speech) -> Diarisation:
        return self._sort(speech, with_rivals=True)

    def evidence(self, speech: Speech) -> tuple[Evidence, np.ndarray, list[Role]]:
        """For the speech and then the samples: the evidence, and which of the sampled roles each phrase is of."""
        roles = [role for role, own in speech.samples.items() if sum(piece.frames for piece in own) >= _LEAST_SAMPLE]
        parts = [self._phraser.phrases(speech.pieces, speech.spoken)]
        parts += [self._phraser.phrases(speech.samples[role]) for role in roles]
        sampled = np.repeat(np.arange(-1, len(roles)), list(map(len, parts)))
        phrases = [phrase for part in parts for phrase in part]
        return Evidence(phrases, self._model.strangers, speech.prompts_s), sampled, roles

    def _sort(self, speech: Speech, *, with_rivals: bool) -> Diarisation:
        if not speech.pieces:
            return Diarisation([])
        evidence, sampled, roles = self.evidence(speech)
        bystanders = [at for at, role in enumerate(roles) if role == "other"]
        sorter = Sorter(evidence, fitted_weights(self._model.built_in), sampled, self._count, bystanders)
        sorting = sorter.sort(with_rivals=with_rivals)
        phrases = evidence.phrases[: int(np.sum(sampled < 0))]
        spans = [(phrase.start, phrase.end, at) for at, phrase in enumerate(phrases)]
        # Speech over someone else's goes to the voice of that local speaker's longest phrase.
        longest = {phrase.local: at for at, phrase in sorted(enumerate(phrases), key=lambda each: each[1].frames)}
        overlaps = (overlap for piece in speech.pieces for overlap in piece.overlaps)
        spans += [(start, end, longest[local]) for start, end, local in overlaps if local in longest]

        of_spans = np.array([at for *_, at in spans])

        def named(voices: np.ndarray) -> list[str]:
            return np.array([*roles, *map(str, range(len(roles), voices.max() + 1))], object)[voices[of_spans]].tolist()

        names = named(sorting.voices)
        turns = [VoiceTurn(to_seconds(a), to_seconds(b), name) for (a, b, _), name in zip(spans, names, strict=True)]
        rivals = [(chance, named(voices)) for chance, voices in sorting.rivals]
        return Diarisation(turns, {role: role for role in roles}, rivals, self._count)
