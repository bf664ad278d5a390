"""The scores of a set of recordings, each as a line with its counts."""

import re
import warnings
from collections.abc import Sequence

import jiwer
import numpy as np
from pyannote.core import Annotation, Segment
from pyannote.metrics.diarization import DiarizationErrorRate
from whisper_normalizer.english import EnglishTextNormalizer

from shared.interview import UNINTELLIGIBLE, Interview
from shared.language.fillers import is_filler

_english = EnglishTextNormalizer()


def normalised(text: str) -> str:
    """Whisper's own normaliser, which drops fillers; then digits apart, and one spelling of "all right" and "a.m."."""
    text = re.sub(r"\b([ap]) m\b", r"\1m", _english(text).replace("alright", "all right"))
    return " ".join(re.sub(r"(\d)", r" \1 ", text).split())


def _share(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}% ({part:.0f}/{whole:.0f})" if whole else f"{part:.0f} of none"


def word_errors(references: Sequence[str], heard: Sequence[str]) -> str:
    if not any(references):
        return f"{sum(len(re.findall(r'[A-Za-z0-9]+', text)) for text in heard)} invented words"
    # A word common to both sides keeps an empty reference legal. It is not counted.
    said, written = ([f"^ {normalised(text)}" for text in side] for side in (references, heard))
    out = jiwer.process_words(said, written)
    spoken = out.hits + out.substitutions + out.deletions - len(references)
    return _share(out.substitutions + out.deletions + out.insertions, spoken)


def _verbatim(text: str) -> list[str]:
    return ["um" if is_filler(word) else word for word in re.findall(r"[a-z'-]+", text.lower())]


def hesitations(references: Sequence[str], heard: Sequence[str]) -> str:
    """A filler or a repeated word is found if the word alignment pairs it with its like."""
    said, written = (
        ["^", *(word for text in side for word in [*_verbatim(text), "^"])] for side in (references, heard)
    )
    (chunks,) = jiwer.process_words(" ".join(said), " ".join(written)).alignments
    matched = {at for chunk in chunks if chunk.type == "equal" for at in range(chunk.ref_start_idx, chunk.ref_end_idx)}
    found = sum(said[at] == "um" for at in matched)
    repeats = [at for at in range(1, len(said)) if said[at] == said[at - 1] and said[at] not in ("um", "^")]
    kept = sum({at - 1, at} <= matched for at in repeats)
    return (
        f"found {_share(found, said.count('um'))}, precision {_share(found, written.count('um'))}; "
        f"repeats kept {_share(kept, len(repeats))}"
    )


def _annotation(interview: Interview) -> Annotation:
    annotation = Annotation()
    for part in interview.segments:
        annotation[Segment(part.start_s, part.end_s), part.role] = part.role
    return annotation


def who_spoke(references: Sequence[Annotation], interviews: Sequence[Interview]) -> str:
    metric = DiarizationErrorRate(collar=0.5)  # the library's collar is the whole width: 0.25 s each side
    right = asked = 0
    with warnings.catch_warnings(action="ignore"):
        for reference, interview in zip(references, interviews, strict=True):
            ours = _annotation(interview)
            metric(reference, ours)
            if "agent" in reference.labels():
                voices = metric.optimal_mapping(reference, ours)
                asked += 1
                right += voices.get("agent") == "agent" and "patient" in voices
    totals = metric.accumulated_
    parts = ", ".join(
        f"{name} {100 * totals[name] / totals['total']:.1f}"
        for name in ("missed detection", "false alarm", "confusion")
    )
    doubted = sum(interview.quality.role_doubt is not None for interview in interviews)
    roles = f"; roles right in {right}/{asked}, doubted in {doubted}" if asked else ""
    return f"DER {100 * abs(metric):.1f}% of {totals['total']:.0f} s ({parts}){roles}"


def pauses(references: Sequence[np.ndarray], interviews: Sequence[Interview]) -> str:
    """A silence is found if one of the record's pauses shares over half of their union."""
    errors_s, extra = [], 0
    for silences, interview in zip(references, interviews, strict=True):
        ours = np.array([(pause.start_s, pause.end_s) for pause in interview.pauses]).reshape(-1, 2)
        extra += len(ours)
        for start_s, end_s in silences if len(ours) else ():
            common = np.minimum(end_s, ours[:, 1]) - np.maximum(start_s, ours[:, 0])
            share = common / (np.maximum(end_s, ours[:, 1]) - np.minimum(start_s, ours[:, 0]))
            if share.max() > 0.5:
                errors_s.append(abs(np.diff(ours[share.argmax()])[0] - (end_s - start_s)))
    found = _share(len(errors_s), sum(map(len, references)))
    return f"found {found}, mean error in length {1000 * np.mean(errors_s):.0f} ms, {extra - len(errors_s)} extra"


def fluency(references: Sequence[int], counts: Sequence[float]) -> str:
    errors = np.nan_to_num(counts) - references
    return f"within 1 in {_share((abs(errors) <= 1).sum(), len(errors))}, mean error {errors.mean():+.1f} words"


def answers(references: Sequence[Sequence[tuple[float, float]]], interviews: Sequence[Interview]) -> str:
    """An utterance is kept if a word, or the mark of unintelligible speech, lies over it."""
    over = [
        {word.text for word in interview.words if word.start_s < end_s and start_s < word.end_s}
        for spans, interview in zip(references, interviews, strict=True)
        for start_s, end_s in spans
    ]
    return f"kept {_share(sum(map(bool, over)), len(over))}, {over.count({UNINTELLIGIBLE})} as unintelligible"
