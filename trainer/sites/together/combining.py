"""`trainer combine`: one model from the sites' contributions, tested once each site has returned its result."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from shared.model_file import Model
from shared.runtime.errors import InputError
from shared.table import Table
from trainer.data.repeatable import repeatable
from trainer.sites.together import joining
from trainer.sites.together.consortium import Consortium, line_up
from trainer.sites.together.contribution import contribute
from trainer.sites.together.files import Signed, read_signed
from trainer.sites.together.results import SiteResult, site_result


@dataclass(frozen=True)
class Combined:
    model: Model
    trials: dict[str, Model]  # for each site that contributed a file, the model made of the others
    awaited: tuple[str, ...]  # the sites whose results are still to come


@repeatable()
def combine(paths: Sequence[Path], table: Table | None = None, name: str = "local") -> Combined:
    """`paths` are contributions and results. This site's own `table` joins them under `name`, and is tested at once."""
    contributions, returned = read_signed(paths)
    own = contribute(table, name) if table else None
    consortium = line_up([*contributions, *([Signed(own, "")] if own else [])])

    from trainer.sites.together.learning import learn  # TensorFlow loads only once the files have passed

    others = consortium.sites if len(consortium.sites) > 1 else {}
    trials = {site: learn(consortium, site).model(f"for-{site}") for site in others}
    results = _current(returned, trials, consortium)
    if table and own and trials:
        results[own.name] = site_result(trials.pop(own.name), _lined_up(table, consortium))
    awaited = tuple(site for site in trials if site not in results)
    learnt = learn(consortium)
    info = joining.with_site_scores(learnt.info, results)
    if results and not awaited:
        joined = [results[site] for site in consortium.sites]
        sharpness = joining.best_sharpness(joined)
        learnt, info = learnt.sharpened(sharpness), joining.as_tested(info, joined, sharpness)
    return Combined(replace(learnt, info=info).model("model"), trials, awaited)


def _current(
    returned: Sequence[Signed[SiteResult]], trials: Mapping[str, Model], consortium: Consortium
) -> dict[str, SiteResult]:
    """The results that are of these very models. Any change to a contribution outdates them all."""
    results: dict[str, SiteResult] = {}
    for each in returned:
        result, trial = each.record, trials.get(each.record.name)
        if trial is None or result.model_sha256 != hashlib.sha256(trial.content).hexdigest():
            logging.getLogger("memvoice").warning(
                f"A result from {result.name} is left out: it is of a model made from other contributions, on "
                "another machine or by another release."
            )
        elif each.signer != consortium.sites[result.name].signer or len(result.confusion) != len(consortium.classes):
            raise InputError(
                f"The result for {result.name} was not made by the site that signed its contribution. "
                f"Delete it, and ask {result.name} to test {trial.name}.onnx."
            )
        elif results.setdefault(result.name, result) != result:
            raise InputError(f"There are two different results from {result.name}. Delete the older.")
    return results


def _lined_up(table: Table, consortium: Consortium) -> Table:
    places = {name: at for at, name in enumerate(table.features)}
    spellings = {name.casefold(): name for name in consortium.classes}
    return replace(
        table,
        labels=np.array([spellings[label.casefold()] for label in table.labels.tolist()]),
        features=consortium.features,
        values=table.values[:, [places[name] for name in consortium.features]],
    )
