"""What `trainer combine` writes and says. None of it describes one person."""

from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from shared.model_file import Results, SiteCheck
from shared.model_file.combination import Contributor
from shared.model_file.standing import track_record, why_no_score
from shared.runtime.storage import as_json
from trainer.sites.together.combining import Combined
from trainer.study import outputs
from trainer.study.points import points, span

FORMAT_VERSION = 1


@dataclass(frozen=True)
class CombinedSummary:
    """`results.json`. Its figures are None while the model is untested."""

    status: str  # "tested" or "untested"
    macro_f1: float | None
    interval: tuple[float, float] | None
    chance: float
    simulated: bool
    people: dict[str, int]
    sites: tuple[Contributor, ...]
    awaited: tuple[str, ...]
    results: Results | None
    site_check: SiteCheck | None
    format_version: int = FORMAT_VERSION


def files(combined: Combined) -> dict[str, bytes | str]:
    info = combined.model.info
    assert info.combination and info.results
    results = None if info.untested else info.results
    summary = CombinedSummary(
        "tested" if results else "untested",
        results.macro_f1 if results else None,
        results.interval if results else None,
        info.results.chance,
        info.simulated,
        info.cohort.people,
        info.combination.sites,
        combined.awaited,
        results,
        info.sites,
    )
    pages = Environment(
        loader=PackageLoader("trainer.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters.update(points=points, span=span)
    return {
        outputs.MODEL: combined.model.content,
        outputs.RESULTS: as_json(summary),
        outputs.REPORT: pages.get_template("combined.html").render(summary=summary, findings=findings(combined)),
        **{f"{trial.name}.onnx": trial.content for trial in combined.trials.values()},
    }


def findings(combined: Combined) -> list[str]:
    """Where the model stands, and what comes next."""
    info = combined.model.info
    assert info.combination
    names = ", ".join(site.name for site in info.combination.sites)
    lines = [f"A model of {sum(info.cohort.people.values())} people from {names}: {track_record(info)}."]
    if info.simulated:
        lines.append("SIMULATED: some of its data was simulated, so its figures are no evidence of accuracy.")
    if combined.awaited:
        lines.append("It scores no patient until each site has tested the model made of the others.")
        lines += [
            f"Send {site} for-{site}.onnx. They run `trainer validate for-{site}.onnx TABLE`, and return {site}.result."
            for site in combined.awaited
        ]
        lines.append("Then combine the same files again, on this machine, with those results among them.")
    elif info.untested:
        lines.append("It scores no patient: a combined model is tested across sites, so it needs a second.")
    else:
        lines.append(
            why_no_score(info) or "Each site was tested on the model of the others. `trainer export` signs it."
        )
    return lines
