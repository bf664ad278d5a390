"""Learning across sites, and the default method. Finished draws wait under --out, so a run resumes."""

import json
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from scripts.benchmarks.sites import carriers
from scripts.benchmarks.sites.cohorts import MIXES, PARTS, draw_sites, load
from trainer.data.metrics import macro_f1
from trainer.data.repeatable import repeatable
from trainer.data.rows import Rows
from trainer.data.splits import assign_folds, seeded
from trainer.generators import GENERATORS
from trainer.methods.baselines import fit_baseline
from trainer.sites.together.averages import take_averages
from trainer.sites.together.exposure import measure_exposure, ordinary_averages
from trainer.sites.together.learning import learn_network
from trainer.sites.together.population import pool

app = typer.Typer(add_completion=False, help=__doc__)
Names = Annotated[list[str] | None, typer.Argument(help=f"Tables, or {', '.join(PARTS)}. Default: aside.")]
OUT = Path(".cache/benchmark-sites")
Figures = dict[str, float]


def tabulate(title: str, measure: Callable[[str, int], Figures], names: Names, draws: int, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    found: dict[str, dict[str, list[float]]] = {}
    for name in (table for each in names or ["aside"] for table in PARTS.get(each, [each])):
        for draw in range(draws):
            path = out / f"{title}-{name}-{draw}.json"
            if not path.exists():
                with repeatable():
                    path.write_text(json.dumps(measure(name, draw)))
            for line, value in json.loads(path.read_text()).items():
                found.setdefault(line, {}).setdefault(name, []).append(100 * value)
    print("\n|", " | ".join([title, *next(iter(found.values()), ()), "mean"]), "|")
    for line, by_table in found.items():
        means = [np.mean(values) for values in by_table.values()]
        print("|", " | ".join([line, *(f"{mean:.1f}" for mean in (*means, np.mean(means)))]), "|", flush=True)


def across(tables: Path, setting: str, name: str, draw: int) -> Figures:
    rng = seeded(name, setting, draw)
    if not (drawn := draw_sites(load(tables, name), setting, rng)):
        return {}
    sites, test = drawn
    averages = [take_averages(site, f"site-{at}") for at, site in enumerate(sites)]
    models = {
        "combined": learn_network(pool(averages).generate(rng)),
        "pooled": carriers.default(reduce(Rows.join, sites)),
    }
    exposed = {}
    if setting in ("even", "uneven"):
        models["alone"] = carriers.default(sites[1])  # the one that has every class
        for generator in GENERATORS:
            made = carriers.generated_at_sites(sites, generator, rng)
            models[generator], exposed[generator] = learn_network(reduce(Rows.join, made)), made[1]
    # Each class counts the same, whatever is left of it.
    found = {
        line: macro_f1(test.labels, each.predict(test.values), test.balanced_weights) for line, each in models.items()
    }
    if setting == "even":
        exposed["contribution"] = pool(averages[1:2]).generate(rng)
        exposed["ordinary model"] = pool([ordinary_averages(sites[1])]).generate(rng)
        for line, rows in exposed.items():
            found[f"membership, {line}"], found[f"nearness, {line}"] = carriers.exposure_of_rows(rows, sites[1], test)
        found["membership, ordinary model's outputs"] = carriers.exposure_of_model(models["alone"], sites[1], test)
        stated = measure_exposure(sites[1], partial(take_averages, site="site-1"))
        found |= {"membership, on the card": stated.membership, "nearness, on the card": stated.nearness}
    return found


def against_baselines(tables: Path, people: int, name: str, draw: int) -> Figures:
    """Trained on that many people, but at most two thirds, and tested on the rest."""
    rows, rng = load(tables, name), seeded(name, people, draw)
    parts = max(3, rows.headcount // 8)
    learning = assign_folds(rows, parts, rng) < min(round(parts * people / rows.headcount), 2 * parts // 3)
    train, test = rows.take(learning), rows.take(~learning)
    models = {kind: fit_baseline(kind, train, rng) for kind in ("linear", "forest", "svm")}
    default, real_only = carriers.with_and_without_generators(train)
    return {
        line: macro_f1(test.labels, each.predict(test.values), test.weights)
        for line, each in ({"default": default, "default-real-only": real_only} | models).items()
    } | {"default, on its own people": macro_f1(train.labels, default.predict(train.values), train.weights)}


@app.command()
def together(tables: Path, names: Names = None, draws: int = 3, out: Path = OUT) -> None:
    """A site alone, each carrier and the pooled rows, with and without shifts; and what each carrier gives away."""
    for setting in MIXES:
        tabulate(setting, partial(across, tables, setting), names, draws, out)


@app.command()
def default(tables: Path, names: Names = None, people: int = 48, draws: int = 6, out: Path = OUT) -> None:
    """The default method beside scikit-learn's baselines."""
    tabulate(f"{people} people", partial(against_baselines, tables, people), names, draws, out)


if __name__ == "__main__":
    app()
