"""A validation in plain words. Scores are in points, from 0 to 100."""

from shared.model_file import FEWEST_PEOPLE, Figure
from trainer.report import words
from trainer.report.scale import POINTS, Scale
from trainer.report.sheets import aligned, by_class
from trainer.sites.validating import Checked, TargetValidation, Validation

LISTED_SHIFTS = 10
USUAL_NOVELTY = 0.1  # a model flags about 1% of people like its own


def for_terminal(found: Validation | TargetValidation) -> str:
    seen = "NOT A VALIDATION: the model learnt from these people, or most of them, so these figures are far too good."
    first = [*[seen] * found.own_training_table, *[words.SIMULATED] * found.simulated]
    first += [f"This model scores no one. {found.scores_no_one}"] * bool(found.scores_no_one)
    if isinstance(found, TargetValidation):
        parts = [first + _errors(found)]
    else:
        parts = [first + _headline(found), aligned(by_class(found.score)), _calibration(found)]
    return "\n\n".join("\n".join(lines) for lines in (*parts, _shifts(found), _cautions(found)) if lines)


def _errors(found: TargetValidation) -> list[str]:
    scale, score = Scale.for_rmse(found.rmse), found.score
    return [
        f"{found.model}: {found.target} with RMSE {scale.number(found.rmse)} "
        f"(95% interval {scale.span(found.interval)}) on {sum(found.people.values())} people. "
        f"Their own mean gives {scale.number(found.mean_rmse)}.",
        f"At the site that made it: {scale.figure(found.at_the_sender)}.",
        f"MAE {scale.figure(Figure(score.mae, score.mae_interval))}. "
        f"Estimates are off by {scale.number(score.bias, '+')} on average.",
        f"A person's 90% interval, ± {scale.number(found.reach)}, held their score for {found.coverage:.0%} of them.",
        *["It is not shown to beat the mean here."] * (not found.beats_mean),
    ]


def _headline(found: Validation) -> list[str]:
    sender, absent = found.at_the_sender, [name for name, people in found.people.items() if not people]
    return [
        f"{found.model}: macro-F1 {POINTS.number(found.macro_f1)} (95% interval {POINTS.span(found.interval)}) on "
        f"{sum(map(sum, found.score.confusion)):.0f} people. Guessing scores {POINTS.number(found.chance)}.",
        "At the site that made it: "
        f"{POINTS.figure(Figure(sender.macro_f1, sender.interval)) if sender else 'untested'}.",
        *([words.screen(found.screening)] if found.screening else []),
        *["The interval reaches down to guessing, so the model is not shown to work here."]
        * (found.interval[0] <= found.chance),
        *[f"Nobody here is in {', '.join(absent)}, so macro-F1 covers only the other classes."] * bool(absent),
    ]


def _calibration(found: Validation) -> list[str]:
    curve, sizes = found.score.calibration, [sum(line) for line in found.score.confusion]
    return [
        f"Calibration: the likeliest class's probability was off by {POINTS.number(curve.error)} points on average "
        f"(Brier score {found.score.brier:.2f}).",
        "  Stated    " + "".join(f"{each:>6.0%}" for each in curve.stated),
        "  Came true " + "".join(f"{each:>6.0%}" for each in curve.observed),
        "  Of scores " + "".join(f"{each:>6.0%}" for each in curve.shares),
        *(
            f"  {name}: {stated:.0%} expected, {size / sum(sizes):.0%} seen."
            for (name, stated), size in zip(found.mean_probability.items(), sizes, strict=True)
        ),
    ]


def _shifts(found: Checked) -> list[str]:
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
        *[f"  and {len(found.shifts) - len(listed)} more, which `out=` saves."] * (len(found.shifts) > len(listed)),
    ]


def _cautions(found: Checked) -> list[str]:
    cautions = {
        "The table has no recipe, so it may not be measured as the model's own was.": not found.recipe_checked,
        f"{found.novel:.0%} of these people are unlike the training data, and would get no score in an interview.": (
            found.novel > USUAL_NOVELTY
        ),
        "`trainer adapt` can fit the model to this site.": isinstance(found, Validation)
        and (found.shifts or found.novel > USUAL_NOVELTY),
    }
    return [caution for caution, applies in cautions.items() if applies]
