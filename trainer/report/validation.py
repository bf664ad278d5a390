"""A validation in plain words. Scores are in points, from 0 to 100."""

from shared.model_file import FEWEST_PEOPLE
from trainer.report.words import SIMULATED
from trainer.sites.validating import Validation
from trainer.study.points import points, span

LISTED_SHIFTS = 10
USUAL_NOVELTY = 0.1  # a model flags about 1% of people like its own


def for_terminal(found: Validation) -> str:
    parts = [_headline(found), _classes(found), _calibration(found), _shifts(found), _cautions(found)]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _headline(found: Validation) -> list[str]:
    own = "NOT A VALIDATION: this is the model's own training table, so these figures are far too good."
    sender = found.at_the_sender
    return [
        *[own] * found.own_training_table,
        *[SIMULATED] * found.simulated,
        f"{found.model}: macro-F1 {points(found.macro_f1)} (95% interval {span(found.interval)}) on "
        f"{sum(map(sum, found.score.confusion)):.0f} people. Guessing scores {points(found.chance)}.",
        f"At the site that made it: {points(sender.macro_f1)} ({span(sender.interval)}).",
    ]


def _classes(found: Validation) -> list[str]:
    width = max(len("Class"), *map(len, found.people))
    lines = [f"{'Class':<{width}}  People  {'Sensitivity':<23}{'Specificity':<23}In the plausible set"]
    for name, each in found.score.by_class.items():
        sensitivity = f"{points(each.sensitivity)} ({span(each.sensitivity_interval)})"
        specificity = f"{points(each.specificity)} ({span(each.specificity_interval)})"
        lines.append(
            f"{name:<{width}}  {found.people[name]:>6}  {sensitivity:<23}"
            f"{specificity if len(found.score.by_class) > 1 else '-':<23}{points(each.coverage or 0)}"
        )
    return lines


def _calibration(found: Validation) -> list[str]:
    curve, sizes = found.score.calibration, [sum(line) for line in found.score.confusion]
    return [
        f"Calibration: the likeliest class's probability was off by {points(curve.error)} points on average "
        f"(Brier score {found.score.brier:.2f}).",
        "  Stated    " + "".join(f"{each:>6.0%}" for each in curve.stated),
        "  Came true " + "".join(f"{each:>6.0%}" for each in curve.observed),
        "  Of scores " + "".join(f"{each:>6.0%}" for each in curve.shares),
        *(
            f"  {name}: {stated:.0%} expected, {size / sum(sizes):.0%} seen."
            for (name, stated), size in zip(found.mean_probability.items(), sizes, strict=True)
        ),
    ]


def _shifts(found: Validation) -> list[str]:
    if sum(found.people.values()) < FEWEST_PEOPLE:
        return [f"Shifts in the features cannot be tested on fewer than {FEWEST_PEOPLE} people."]
    if not found.shifts:
        return [f"None of the {found.features} features has clearly shifted. With few people, only large shifts show."]
    listed = found.shifts[:LISTED_SHIFTS]
    width = max(len(each.feature) for each in listed)
    return [
        f"{len(found.shifts)} of the {found.features} features have shifted, allowing for your mix of classes. "
        f"They carry {sum(each.importance for each in found.shifts):.0%} of the model's reliance.",
        *(
            f"  {each.feature:<{width}}  " + (f"{each.sds:+.1f} SD" if each.sds else f"missing in {each.empty:.0%}")
            for each in listed
        ),
        *[f"  and {len(found.shifts) - len(listed)} more, which --out saves."] * (len(found.shifts) > len(listed)),
    ]


def _cautions(found: Validation) -> list[str]:
    absent = [name for name, people in found.people.items() if not people]
    cautions = {
        "The interval reaches down to guessing, so the model is not shown to work here.": (
            found.interval[0] <= found.chance
        ),
        f"Nobody here is in {', '.join(absent)}, so macro-F1 covers only the other classes.": absent,
        "The table has no recipe, so it may not be measured as the model's own was.": not found.recipe_checked,
        f"{found.novel:.0%} of these people are unlike the training data, and would get no score in an interview.": (
            found.novel > USUAL_NOVELTY
        ),
        "`trainer adapt` can fit the model to this site.": found.shifts or found.novel > USUAL_NOVELTY,
    }
    return [caution for caution, applies in cautions.items() if applies]
