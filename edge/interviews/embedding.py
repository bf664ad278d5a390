"""A visit's embeddings, which are measured when a table or a model first needs them, and kept in its first folder."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec

from edge.interviews.measuring import stored_audio
from edge.scoring.result import Result
from edge.scoring.score import score
from edge.scoring.withholding import mismatches
from edge.store.folder import EMBEDDINGS
from edge.store.journal import commit, locked
from shared.features import embeddings, sentence_vectors
from shared.interview import Interview, Visit
from shared.model_file import Model
from shared.runtime.errors import InputError
from shared.runtime.storage import read_record
from shared.runtime.threads import one_blas_thread

FORMAT_VERSION = 1
MOST_KEPT = 8  # both families of a file and of its whole visit, each with corrected words and with Whisper's


@dataclass(frozen=True)
class _Kept:
    families: dict[str, dict[str, float | None]]  # by `_key`, the newest last
    format_version: int = FORMAT_VERSION


def record_digest(interview: Interview) -> str:
    """Of all that its features depend on."""
    return hashlib.sha256(msgspec.json.encode(replace(interview, visit=Visit("")))).hexdigest()


def kept_embeddings(folders: Sequence[Path], whole: Interview, families: Sequence[str]) -> dict[str, float] | None:
    """Those of `whole`, which is these folders' recordings in turn, if all were measured before."""
    if not families:
        return {}
    kept, keys = _read(folders[0]), [_key(whole, family) for family in families]
    return _joined(kept, keys) if kept.keys() >= set(keys) else None


def visit_embeddings(
    folders: Sequence[Path], whole: Interview, families: Sequence[str], *, has_lock: bool = False
) -> dict[str, float]:
    """The same, measured and kept if need be."""
    if (found := kept_embeddings(folders, whole, families)) is not None:
        return found
    kept, keys = _read(folders[0]), [_key(whole, family) for family in families]
    for key, family in zip(keys, families, strict=True):
        kept[key] = kept.pop(key) if key in kept else dict(_measured(folders, whole, family))
    with nullcontext() if has_lock else locked(folders[0]):
        commit(folders[0], {EMBEDDINGS: msgspec.json.encode(_Kept(dict(list(kept.items())[-MOST_KEPT:])))})
    return _joined(kept, keys)


def score_stored(
    folders: Sequence[Path],
    whole: Interview,
    features: Mapping[str, float],
    model: Model | None,
    *,
    has_lock: bool = False,
) -> Result:
    """`score`, with any embeddings that the model takes. None is measured for a model of another recipe."""
    if model and (families := embeddings.families_of(model.info.features)):
        whole_now = replace(whole, recipe=replace(whole.recipe, features=whole.recipe.features | embeddings.VERSIONS))
        if not mismatches(whole_now.recipe, model.info):
            features = {**features, **visit_embeddings(folders, whole, families, has_lock=has_lock)}
        whole = whole_now
    return score(whole, features, model)


def _measured(folders: Sequence[Path], whole: Interview, family: str) -> dict[str, float]:
    with one_blas_thread():
        if family == embeddings.WORDS:
            return embeddings.of_words(whole, lambda text: sentence_vectors.embed([text])[0])
        from edge.speech.words import sound_vectors

        whisper = whole.recipe.whisper
        with stored_audio(folders) as read_audio:
            embed = partial(sound_vectors.embed, whisper)
            return embeddings.of_sound(whole, read_audio, embed, sound_vectors.width(whisper))


def _key(whole: Interview, family: str) -> str:
    return f"{family} {embeddings.VERSIONS[family]} {record_digest(whole)}"


def _read(folder: Path) -> dict[str, dict[str, float | None]]:
    with suppress(InputError):
        return read_record(folder / EMBEDDINGS, _Kept, FORMAT_VERSION).families
    return {}


def _joined(kept: Mapping[str, Mapping[str, float | None]], keys: Sequence[str]) -> dict[str, float]:
    return {name: math.nan if value is None else value for key in keys for name, value in kept[key].items()}
