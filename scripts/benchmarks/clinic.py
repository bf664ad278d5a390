"""The live interview's figures in docs/clinic.md. Linux only; run from the checkout.

python -m scripts.benchmarks.clinic visit    in real time, through the page and a virtual room
python -m scripts.benchmarks.clinic hour     an hour of audio through the spool, as fast as it will go
"""

import argparse
import resource
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from edge.capture.demo import SAMPLE_AUDIO, read_sample
from edge.interviews.recover import Progress, begin, finish, preload
from edge.site.settings import settings_for
from edge.speech.audio import read_blocks
from edge.store.spool import Item
from scripts.simulator.virtual_room import virtual_room
from scripts.simulator.visit import await_question, browser_page, lines, listening, prepare
from shared.interview import SAMPLE_RATE, read_interview, rounded
from shared.interview.script import read_script

MINUTE = 60 * SAMPLE_RATE
SILENT_MINUTES = 6


def peak_mb(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def counted_twice_mb(family: list[psutil.Process]) -> float:
    mapped: defaultdict[str, list[int]] = defaultdict(list)
    for part in (part for process in family for part in process.memory_maps() if part.path.startswith("/")):
        mapped[part.path].append(part.shared_clean)
    return sum(sum(sizes) - max(sizes) for sizes in mapped.values()) / 1e6


def visit(out: Path, model: Path | None, answered: list[str], last_s: float | None, screenshot: Path | None) -> None:
    """The patient answers some questions, and Enter follows their last sound at once."""
    with virtual_room() as room, browser_page() as page:
        lines()
        started_s = time.monotonic()
        with listening(room, "--out", out, *(("--model", model) if model else ())) as (process, link):
            print(f"page ready after {time.monotonic() - started_s:.1f} s")
            page.goto(link)
            prepare(page, room, "benchmark")
            page.get_by_role("button", name="Start the interview").click()
            for number, prompt in enumerate(read_script().prompts, 1):
                if prompt.id not in answered:
                    page.get_by_text(f"Question {number} of").wait_for()
                    page.get_by_role("button", name="Skip").click()
                    continue
                await_question(page, number)
                if screenshot and prompt.task == "picture":
                    page.screenshot(path=screenshot)
                answer = lines().answers[prompt.id]
                if last_s and prompt.task == "picture":
                    answer = np.resize(answer, round(last_s * SAMPLE_RATE))
                print(f"{prompt.id}: an answer of {len(answer) / SAMPLE_RATE:.0f} s", flush=True)
                room.say(answer[: np.flatnonzero(np.abs(answer) > 0.1 * np.abs(answer).max())[-1] + SAMPLE_RATE // 5])
                answered_s = time.monotonic()
                page.keyboard.press("Enter")
            assert process.stdout
            folder = Path(process.stdout.readline().strip())
            print(f"result and report {time.monotonic() - answered_s:.2f} s after the last answer")
            recorder = psutil.Process(process.pid)
            family = [recorder, *recorder.children()]
            peaks = [peak_mb(each) for each in family]
            print(f"peak memory {sum(peaks):.0f} MB, of which the recorder has {peaks[0]:.0f} MB")
            print(f"that sum counts {counted_twice_mb(family):.0f} MB of shared libraries twice")
    interview = read_interview(folder / "interview.json")
    print(f"{interview.duration_s:.0f} s, {len(interview.words)} words, {interview.quality.lost_s} s lost")
    print(interview.recipe.whisper)


def long_interview(minutes: int) -> Iterator[Item]:
    """The demo interview again and again, with the room's noise alone for six minutes in the middle."""
    audio, log = np.concatenate(list(read_blocks(SAMPLE_AUDIO))), read_sample().log
    opening = round(next(event.at_s for event in log if event.kind == "question") * SAMPLE_RATE)
    seconds = audio[: len(audio) // 4000 * 4000].reshape(-1, 4000)
    noise = np.random.default_rng(0).normal(0, np.percentile(seconds.std(axis=1), 10), SILENT_MINUTES * MINUTE)
    samples, silent = 0, False
    while samples < minutes * MINUTE:
        if not silent and samples > (minutes / 2 - SILENT_MINUTES) * MINUTE > 0:
            part, silent = noise.astype(np.float32), True
            print(f"silence from minute {samples / MINUTE:.1f}")
        else:
            first = opening if samples else 0
            part = audio[first:][: minutes * MINUTE - samples]
            for event in log:
                if first <= round(event.at_s * SAMPLE_RATE) < first + len(part):
                    yield replace(event, at_s=rounded(event.at_s + (samples - first) / SAMPLE_RATE))
        yield from np.array_split(part, len(part) // 800 + 1)
        samples += len(part)


def hour(out: Path, model: Path | None, minutes: int) -> None:
    """Processor time is reported, not the clock's, so that other work on the machine counts for little."""
    settings = settings_for(model)
    claim, spool = begin(out, "hour", read_sample().visit, settings)
    for item in long_interview(minutes):
        spool.write(item)
    spool.end()
    preload(settings)
    marks_s = [time.process_time()]
    print(f"{settings.recipe.whisper}\nminute,processor_s,memory_mb")

    def note(progress: Progress) -> None:
        if progress.reached_s >= 60 * len(marks_s) - 0.6:
            marks_s.append(time.process_time())
            memory_mb = psutil.Process().memory_info().rss / 1e6
            print(f"{len(marks_s) - 1},{marks_s[-1] - marks_s[-2]:.1f},{memory_mb:.0f}", flush=True)

    finish(claim.folder, None, False, note)
    claim.release()
    print(f"after the last sample: {time.process_time() - marks_s[-1]:.1f} s of processor time")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
    words = read_interview(claim.folder / "interview.json").words
    print("words in each minute:", np.bincount([int(word.start_s // 60) for word in words]).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("visit", "hour"))
    parser.add_argument("--answer", nargs="+", default=["p_words"], help="The questions answered before the picture.")
    parser.add_argument("--model", type=Path, help="Score with this model, and so use its Whisper.")
    parser.add_argument("--last-s", type=float, help="Repeat the last answer until it is this long.")
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--screenshot", type=Path, help="Save the patient's screen as a PNG.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        if arguments.what == "visit":
            visit(Path(out), arguments.model, [*arguments.answer, "picture"], arguments.last_s, arguments.screenshot)
        else:
            hour(Path(out), arguments.model, arguments.minutes)


if __name__ == "__main__":
    main()
