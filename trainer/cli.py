"""The `trainer` command."""

import atexit
import gc

from shared.runtime.command import new_app, run
from trainer.commands import adapt, combine, contribute, evaluate, export, fit, keygen, paper, validate
from trainer.commands.options import grouped
from trainer.study.garbage import NEW_OBJECTS

app = new_app("Train, evaluate and exchange models. A research tool, not a medical device.")
for command in (
    fit.fit,
    evaluate.evaluate,
    paper.paper,
    keygen.keygen,
    export.export,
    validate.validate,
    adapt.adapt,
    contribute.contribute,
    combine.combine,
):
    app.command()(grouped(command))


def main() -> None:
    gc.set_threshold(NEW_OBJECTS)
    atexit.register(gc.freeze)  # or Python spends its last half second collecting the libraries' objects
    run(app, extra="trainer")
