"""The methods' names, as typed after --method, and their titles."""

from collections.abc import Collection

from shared.runtime.errors import InputError

GENERATORS = {"vae": "VAE", "cgan": "CGAN", "vae-sgan": "VAE-SGAN"}
CONTROLS = {"copies": "plain copies", "noise": "Gaussian noise", "smote": "SMOTE"}
GATED = "-gated"
INNER_FOLDS = 6
DEFAULT_STAGES = len(GENERATORS) + INNER_FOLDS + 1  # the stacks that the default trains

# The paper's method picks among these.
AUGMENTED = {
    name + suffix: f"DNN + {title}{words}"
    for name, title in GENERATORS.items()
    for suffix, words in (("", ""), (GATED, ", gated"))
}
ROUND_METHODS = {
    "paper": "The paper's method",
    **AUGMENTED,
    "dnn": "DNN, no augmentation",
    **{name: f"DNN + {title}" for name, title in CONTROLS.items()},
}
DEFAULTS = {"default": "Default", "default-real-only": "Default, no generated rows"}
EXPORTABLE = DEFAULTS | ROUND_METHODS
CLASSIFIERS = {"logistic": "Logistic regression", "forest": "Random forest", "svm": "RBF SVM"}
CONFOUNDS = {"age-sex": "Age and sex alone", "empty-cells": "Which cells are empty, alone"}
NO_MFCC = "default-no-mfcc"
COMPARED = EXPORTABLE | CLASSIFIERS | CONFOUNDS | {NO_MFCC: "Default, no MFCCs"}
ADAPTATIONS = {
    "adapt": "Choosing among the three",
    "adapted": "Adapted to this site",
    "imported": "Imported, unchanged",
    "local-only": "Local people only",
}
TITLES = COMPARED | ADAPTATIONS


def sources_for(methods: Collection[str]) -> list[str]:
    """The generators and controls that Algorithm 1 must run for these methods."""
    needed = {method.removesuffix(GATED) for method in methods} | (set(GENERATORS) if "paper" in methods else set())
    return [source for source in GENERATORS | CONTROLS if source in needed]


def check_method(name: str, known: dict[str, str]) -> str:
    """The method's name as it is spelt in `known`."""
    spelt = name.strip().lower().replace("_", "-")
    if spelt not in known:
        raise InputError(f"There is no method {name!r}. Choose from {', '.join(known)}.")
    return spelt
