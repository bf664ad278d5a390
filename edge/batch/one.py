"""One recording, for a notebook or a script."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from edge.batch.find import find_recordings
from edge.batch.request import Request
from edge.batch.run import analyse_all
from edge.scoring.stored import StoredInterview, open_interview
from edge.site.settings import settings_for
from edge.store.folder import store
from shared.runtime.errors import InputError

AnyPath = str | PathLike[str]


def analyse(
    path: AnyPath,
    *,
    whisper: str | None = None,
    model: AnyPath | None = None,
    out: AnyPath | None = None,
    subject: str | None = None,
    date: str | None = None,
    speakers: int | None = None,
    roles: str | Sequence[str] | None = None,
    voice_model: AnyPath | None = None,
    diariser: str | None = None,
    script: AnyPath | None = None,
    rttm: AnyPath | None = None,
    tasks: AnyPath | None = None,
    transcript: AnyPath | None = None,
    trust_transcript: bool = False,
) -> StoredInterview:
    """Transcribe, measure and score a recording or a saved interview, as `edge analyse` does with these options.

    What is already done is not done again. Bad input raises `InputError`.
    """
    settings = settings_for(_path(model), whisper, diariser, _path(script), speakers, str(voice_model or "") or None)
    found = find_recordings([Path(path)], _path(out) or store())
    if found.damaged or len(found.recordings) != 1:
        raise InputError(next(iter(found.damaged), f"{path} holds several recordings. Name one at a time."))
    request = Request(
        settings,
        _path(out),
        keep_recipe=not (whisper or model or diariser or voice_model or script),
        roles=roles if isinstance(roles, str | None) else ",".join(roles),
        rttm=_path(rttm),
        tasks=_path(tasks),
        transcripts=(Path(transcript),) if transcript else (),
        trust_transcript=trust_transcript,
        subject=subject,
        date=date,
    )
    (outcome,) = analyse_all(found.recordings, request)
    return open_interview(outcome.folder_or_error())


def _path(given: AnyPath | None) -> Path | None:
    return None if given is None else Path(given)
