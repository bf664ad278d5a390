"""The live interview's figures. Linux only; run from the checkout.

python -m scripts.benchmarks.clinic visit    in real time, through the page and a virtual room
python -m scripts.benchmarks.clinic alone    the same, all of it, by a slow patient who presses nothing
python -m scripts.benchmarks.clinic hour     an hour of audio through the spool, at its own pace only in the last minute
"""

import argparse
import os
import resource
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from edge.capture.demo import SAMPLE_AUDIO, read_sample
from edge.interviews.recover import Progress, begin, finish, preload
from edge.site.settings import settings_for
from edge.speech.frames import FRAME
from edge.store.spool import Item
from scripts.simulator import people
from scripts.simulator.sounds import at_level, fan
from scripts.simulator.virtual_room import virtual_room
from scripts.simulator.visit import (
    await_question,
    browser_page,
    choose_passcode,
    lines,
    listening,
    prepare,
    skip_introduction,
)
from scripts.whole_audio import read_whole
from shared.interview import SAMPLE_RATE, read_interview, rounded
from shared.interview.measured import measured_part
from shared.interview.script import read_script
from shared.runtime.memory import keep_heap_small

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


def visit(
    out: Path, model: Path | None, answered: list[str], last_s: float | None, wait_s: float, screenshot: Path | None
) -> None:
    """The patient answers some questions. Enter follows their last sound after `wait_s`."""
    with virtual_room() as room, browser_page() as page:
        lines()
        started_s = time.monotonic()
        with listening(room, "--out", out, *(("--model", model) if model else ())) as (process, link):
            print(f"page ready after {time.monotonic() - started_s:.1f} s")
            page.goto(link)
            choose_passcode(page)
            prepare(page, room, "benchmark")
            page.get_by_role("button", name="Start the interview").click()
            skip_introduction(page)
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
                time.sleep(wait_s * (prompt.task == "picture"))
                answered_s = time.monotonic()
                page.keyboard.press("Enter")  # which a word task ignores
            assert process.stdout
            folder = Path(process.stdout.readline().strip())
            print(f"result and report {time.monotonic() - answered_s:.2f} s after the last Enter")
            recorder = psutil.Process(process.pid)
            family = [recorder, *recorder.children()]
            peaks = [peak_mb(each) for each in family]
            print(f"peak memory {sum(peaks):.0f} MB, of which the recorder has {peaks[0]:.0f} MB")
            print(f"that sum counts {counted_twice_mb(family):.0f} MB of shared libraries twice")
    interview = read_interview(folder / "interview.json")
    print(f"{interview.duration_s:.0f} s, {len(interview.words)} words, {interview.quality.lost_s} s lost")
    print(interview.recipe.whisper)


def slowed(answer: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With up to three of its own silences drawn out, one of them to 10 s."""
    levels = answer[: len(answer) // FRAME * FRAME].reshape(-1, FRAME).std(axis=1)
    loud = np.flatnonzero(levels > 0.1 * levels.max())
    gaps = rng.permutation(np.flatnonzero(np.diff(loud) > 25))[:3]
    parts, first = [np.zeros(round(rng.uniform(1, 8) * SAMPLE_RATE))], 0
    for gap, pause_s in sorted(zip(gaps, (10.0, *rng.uniform(3, 10, 2)), strict=False)):
        middle, own = (loud[gap] + loud[gap + 1]) // 2 * FRAME, (loud[gap + 1] - loud[gap]) * FRAME
        parts += [answer[first:middle], np.zeros(max(round(pause_s * SAMPLE_RATE) - own, 0))]
        first = middle
    return np.concatenate([*parts, answer[first : (loud[-1] + 15) * FRAME]])


def alone(out: Path, model: Path | None, whisper: str | None) -> None:
    """Every third answer ends with "That's all", and one question is asked for again."""
    rng, voice, cut = np.random.default_rng(0), people.sample().voices["patient"], []
    thats_all, again = (np.pad(voice.say(text), (2 * SAMPLE_RATE, 0)) for text in ("That's all.", "Say that again."))
    options = ["--out", out, *(("--model", model) if model else ()), *(("--whisper", whisper) if whisper else ())]
    with virtual_room() as room, browser_page() as page, listening(room, *options) as (process, link):
        page.goto(link)
        choose_passcode(page)
        with room.humming(np.tile(at_level(fan(MINUTE, rng), -60), 30)):
            prepare(page, room, "benchmark")
            page.get_by_role("button", name="Start the interview").click()
            page.get_by_text("for practice").wait_for()
            page.get_by_text("I am listening").wait_for()
            room.say(voice.say("I like porridge for breakfast."))
            for number, prompt in enumerate(read_script().prompts, 1):
                await_question(page, number)
                if number == 2:
                    room.say(again)
                    page.get_by_text("I am speaking").wait_for()
                    await_question(page, number)
                room.say(slowed(lines().answers[prompt.id], rng))
                cut.append(not page.get_by_text(f"Question {number} of").is_visible())
                print(f"{prompt.id}: {'CUT SHORT' if cut[-1] else 'whole'}", flush=True)
                if number % 3 == 1:
                    room.say(thats_all)
            assert process.stdout
            interview = read_interview(Path(process.stdout.readline().strip()) / "interview.json")
    measured = measured_part(interview)
    print(f"{sum(cut)} of {len(cut)} answers cut short, in {interview.duration_s / 60:.1f} minutes")
    print(f"{interview.quality.lost_s} s lost")
    print("not measured:", " ".join(word.text for word in interview.words if word not in measured.words))
    print("longest pauses:", sorted(round(pause.end_s - pause.start_s, 1) for pause in measured.pauses)[-15:])
    print("word tasks:", [rounded(each.end_s - each.answer_s) for each in interview.questions if each.timer_s])
    print("log:", dict(Counter(event.kind for event in interview.log)))


def long_interview(minutes: int) -> Iterator[Item]:
    """The demo interview again and again, with the room's noise alone for six minutes in the middle."""
    audio, log = read_whole(SAMPLE_AUDIO), read_sample().log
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
    keep_heap_small()  # as `edge` does
    settings = settings_for(model)
    claim, spool = begin(out, "hour", read_sample().visit, settings)
    for item in long_interview(minutes):
        spool.write(item)
    spool.end()
    preload(settings)
    marks_s, last_s = [time.process_time()], [60.0 * (minutes - 1), 0.0]  # in the sound, and on the clock
    print(f"{settings.recipe.whisper}\nminute,processor_s,memory_mb")

    def note(progress: Progress) -> None:
        if progress.reached_s > last_s[0]:
            time.sleep(progress.reached_s - last_s[0])
            last_s[:] = progress.reached_s, time.monotonic()
        if progress.reached_s >= 60 * len(marks_s) - 0.6:
            marks_s.append(time.process_time())
            memory_mb = psutil.Process().memory_info().rss / 1e6
            print(f"{len(marks_s) - 1},{marks_s[-1] - marks_s[-2]:.1f},{memory_mb:.0f}", flush=True)

    finish(claim.folder, None, False, note)
    claim.release()
    print(f"result and report {time.monotonic() - last_s[1]:.2f} s after the last sample")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
    words = read_interview(claim.folder / "interview.json").words
    print("words in each minute:", np.bincount([int(word.start_s // 60) for word in words]).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("visit", "alone", "hour"))
    parser.add_argument("--answer", nargs="+", default=["p_words"], help="The questions answered before the picture.")
    parser.add_argument("--model", type=Path, help="Score with this model, and so use its Whisper.")
    parser.add_argument("--whisper", help="For `alone`.")
    parser.add_argument("--last-s", type=float, help="Repeat the last answer until it is this long.")
    parser.add_argument("--wait-s", type=float, default=0, help="Stay silent so long after the last answer.")
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--screenshot", type=Path, help="Save the patient's screen as a PNG.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryDirectory() as home:
        os.environ["MEMVOICE_HOME"] = home  # a visit sets a passcode
        if arguments.what == "visit":
            answered = [*arguments.answer, "picture"]
            visit(Path(out), arguments.model, answered, arguments.last_s, arguments.wait_s, arguments.screenshot)
        elif arguments.what == "alone":
            alone(Path(out), arguments.model, arguments.whisper)
        else:
            hour(Path(out), arguments.model, arguments.minutes)


if __name__ == "__main__":
    main()
