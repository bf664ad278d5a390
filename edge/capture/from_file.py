"""A recording in place of the microphone. It goes through the spool too, so `edge recover` can finish it."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from edge.capture.live import left_unfinished
from edge.interviews.recover import begin, finish, preload
from edge.scoring.result import Result
from edge.site.settings import Settings
from edge.speech.audio.files import read_channels, read_recording
from edge.store.spool import Item, Spool, wait_for_recorder
from shared.interview import SAMPLE_RATE, Visit, Word
from shared.runtime.errors import InputError

REAL_TIME_BLOCK = SAMPLE_RATE // 10


def listen_to_file(
    path: Path,
    visit: Visit,
    settings: Settings,
    out: Path,
    *,
    real_time: bool = False,
    on_words: Callable[[Sequence[Word]], None] = lambda words: None,
) -> tuple[Path, Result]:
    """Return the interview's folder and its result."""
    for _ in read_channels(path):  # a damaged file is refused before anything is written
        pass
    preload(settings)
    claim, spool = begin(out, path.stem, visit, settings, path.name)
    stop = threading.Event()
    try:
        with ThreadPoolExecutor(1) as beside:
            feeding = beside.submit(
                _feed, paced(read_recording(path)) if real_time else read_recording(path), spool, stop
            )

            def wait() -> None:
                if feeding.done():
                    feeding.result()  # raises what stopped it short
                wait_for_recorder()

            try:
                result = finish(claim.folder, wait, real_time, lambda progress: on_words(progress.words))
            finally:
                stop.set()
        return claim.folder, result
    except InputError:
        claim.delete()
        raise
    except (Exception, KeyboardInterrupt) as error:
        raise left_unfinished(claim.folder, error) from None
    finally:
        claim.release()


def paced(blocks: Iterable[Item]) -> Iterator[Item]:
    """The same audio in small blocks, each when a microphone would have delivered it."""
    due_s = time.monotonic()
    for block in blocks:
        if not isinstance(block, np.ndarray):
            yield block
            continue
        for start in range(0, len(block), REAL_TIME_BLOCK):
            part = block[start : start + REAL_TIME_BLOCK]
            due_s += len(part) / SAMPLE_RATE
            time.sleep(max(due_s - time.monotonic(), 0))
            yield part


def _feed(blocks: Iterable[Item], spool: Spool, stop: threading.Event) -> None:
    with closing(spool):
        for block in blocks:
            if stop.is_set():
                return
            spool.write(block)
        spool.end()
