"""Every method, under the name that users type. A new one is a `Method` and a line here."""

from collections.abc import Collection

from shared.runtime.errors import InputError
from trainer.data.dataset import Dataset
from trainer.generators import CONTROLS, GENERATORS
from trainer.methods.kinds import GATED, UNAUGMENTED, Baseline, Confound, Experts, Rounds
from trainer.methods.method import Method

_AUGMENTED = [
    Rounds(name + suffix, f"DNN + {source.title}{words}", among=(name + suffix,))
    for name, source in GENERATORS.items()
    for suffix, words in (("", ""), (GATED, ", gated"))
]
AUGMENTED = tuple(method.name for method in _AUGMENTED)

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        Experts("default", "Default", for_scores=True),
        Experts("default-real-only", "Default, no generated rows", generated=False),
        Rounds("paper", "The paper's method", among=AUGMENTED),
        *_AUGMENTED,
        Rounds(UNAUGMENTED, "DNN, no augmentation", among=(UNAUGMENTED,)),
        *(Rounds(name, f"DNN + {source.title}", among=(name,)) for name, source in CONTROLS.items()),
        Baseline("logistic", "Logistic regression", "linear"),
        Baseline("ridge", "Ridge regression", "linear", for_classes=False, for_scores=True),
        Baseline("forest", "Random forest", "forest", for_scores=True),
        Baseline("svm", "RBF SVM", "svm"),
        Baseline("mean", "The mean", "mean", for_classes=False, for_scores=True),
        Confound("age", "Age alone", "linear", Dataset.ages, for_classes=False, for_scores=True),
        Confound("age-sex", "Age and sex alone", "linear", Dataset.age_and_sex),
        Confound("empty-cells", "Which cells are empty, alone", "linear", Dataset.empty_cells, for_scores=True),
        Confound("site", "Site alone", "linear", Dataset.which_site, for_scores=True),
        Experts("default-one-room", "Default, no other rooms", rooms=False, for_scores=True),
        Experts("default-no-mfcc", "Default, no MFCCs", without="mfcc", for_scores=True),
    )
}
EXPORTABLE = tuple(name for name, method in METHODS.items() if method.exportable)
BASELINES = tuple(name for name, method in METHODS.items() if type(method) is Baseline)
CONFOUNDS = tuple(name for name, method in METHODS.items() if isinstance(method, Confound))


def check_method(name: str, known: Collection[str]) -> str:
    """The method's name as it is spelt in `known`."""
    spelt = name.strip().lower().replace("_", "-")
    if spelt not in known:
        raise InputError(f"There is no method {name!r} for this. Choose from {', '.join(known)}.")
    return spelt
