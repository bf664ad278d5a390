"""Changes of a site's preferences, carried to every interview that it has stored."""

from pathlib import Path

from edge.interviews.visits import bring_in_step
from edge.site.preferences import change_site
from edge.store.folder import REPORT, store
from edge.store.subjects import by_subject
from shared.runtime.places import places


def hide_scores(hide: bool, out: Path | None = None) -> int:
    """Hide or show scores, also in the stored reports, which are counted. `out` is a further folder of interviews."""
    change_site(hide_scores=hide)
    folders = _folders_of_interviews(out)
    if hide:  # at once, so that no score outlives a run that is cut short
        for folder in (folder for each in folders for own in by_subject(each).values() for folder in own):
            (folder / REPORT).unlink(missing_ok=True)
    return sum(map(bring_in_step, folders))


def set_case_mix(case_mix: dict[str, float] | None, out: Path | None = None) -> int:
    """Score the stored interviews again under this mix, each with its own model, and count them."""
    change_site(case_mix=case_mix)
    return sum(bring_in_step(folder, score_again=True) for folder in _folders_of_interviews(out))


def _folders_of_interviews(out: Path | None) -> list[Path]:
    known = (folder.resolve() for folder in (store(), out or store(), *places()))
    return [folder for folder in dict.fromkeys(known) if folder.is_dir()]
