"""The `edge` command."""

from edge.commands import (
    analyse,
    cohort,
    demo,
    doctor,
    forget,
    listen,
    mend,
    models,
    predict,
    recover,
    site,
    transcript,
)
from shared.runtime.command import new_app, run
from shared.runtime.memory import keep_heap_small

app = new_app("Interview a patient, measure their speech and score it, offline. A research tool, not a medical device.")
for command in (listen, analyse, mend, predict, demo, doctor, recover, transcript, cohort, forget, models, site):
    command.register(app)


def main() -> None:
    keep_heap_small()
    run(app, extra="edge")
