"""A batch as the user sees it: progress on stderr, results on stdout."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from edge.batch.find import Found
from edge.batch.recording import readable
from edge.batch.request import Request
from edge.batch.run import Analysed, analyse_all
from edge.commands.printing import show_words
from edge.scoring.result import read_result
from edge.scoring.summary import headline, summary
from edge.store.folder import ORIGINAL, RESULT
from shared.runtime.command import say
from shared.runtime.errors import InputError
from shared.runtime.jobs import Compute


def with_progress(outcomes: Iterable[Analysed], total: int) -> Iterator[Analysed]:
    """A bar on a terminal; in a log, a line for each recording that took work. The caller may print between them."""
    with tqdm(total=total, unit="recording", disable=None, leave=False) as bar:
        for count, outcome in enumerate(outcomes, 1):
            bar.clear()
            if outcome.problem:
                say(f"[{count}/{total}] Failed: {outcome.problem}")
            elif bar.disable and outcome.status == "analysed":
                say(f"[{count}/{total}] {readable(outcome.recording.path.name)}")
            yield outcome
            bar.update()
            bar.refresh()


def say_what_was_found(found: Found) -> None:
    for corpus in found.corpora:
        say(f"Found {len(corpus.recordings)} recordings laid out as {corpus.name}.")
    for notice in found.notices:
        say(notice)


def report_batch(found: Found, request: Request, compute: Compute) -> int:
    """Analyse what was found, print how each fared, and give the exit status."""
    say_what_was_found(found)
    if len(found.recordings) + len(found.damaged) == 1:
        _report_one(found, request, compute)
        return 0
    for problem in found.damaged:
        say(f"Failed: {problem}")
    counts = Counter({"bad": len(found.damaged)})
    parts = []  # of visits, whose one result is known only once all their files are done
    for outcome in with_progress(analyse_all(found.recordings, request, compute), len(found.recordings)):
        counts[outcome.status] += 1
        if outcome.folder and (outcome.recording.task or outcome.recording.part):
            parts.append(outcome.folder)
        elif outcome.folder:
            _print_line(outcome.folder)
    for folder in parts:
        _print_line(folder)
    say(
        f"{counts['analysed']} analysed, {counts['done before']} done before, {counts['bad'] + counts['fault']} failed."
    )
    return 1 if counts["fault"] else 2 if counts["bad"] else 0


def _print_line(folder: Path) -> None:
    print(f"{folder}\t{headline(read_result(folder / RESULT))}", flush=True)


def _report_one(found: Found, request: Request, compute: Compute) -> None:
    if found.damaged:
        raise InputError(found.damaged[0])
    (outcome,) = analyse_all(found.recordings, request, compute, None if request.transcripts else show_words)
    folder = outcome.folder_or_error()
    if outcome.status == "done before":
        say("This was done before, and nothing has changed.")
    elif request.transcripts:
        say(f"Measured from the transcript. What Whisper heard is kept in {ORIGINAL}.")
    print(summary(read_result(folder / RESULT)))
    print(folder)
