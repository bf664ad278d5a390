"""One interview from the microphone: recorded here, and measured in the worker's process as it goes."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path

import numpy as np

from edge.capture.intake import voice_stream
from edge.capture.recorder import Recorder
from edge.capture.worker import Worker
from edge.interviews.recover import Progress, begin, finish
from edge.scoring.result import Result
from edge.site.settings import Settings
from edge.store import plan
from edge.store.spool import wait_for_recorder
from shared.interview import Role, Visit, Word
from shared.runtime.errors import InputError, SetupError, describe


def left_unfinished(folder: Path, error: BaseException) -> SetupError:
    cause = "Interrupted." if isinstance(error, KeyboardInterrupt) else f"{describe(error).rstrip('.')}."
    return SetupError(f'{cause} The recording is safe. Finish it with: edge recover "{folder}"')


class LiveInterview:
    """Recording starts as soon as this is made."""

    def __init__(
        self,
        recorder: Recorder,
        worker: Worker,
        settings: Settings,
        out: Path,
        visit: Visit,
        voices: Mapping[Role, np.ndarray],
        on_words: Callable[[Sequence[Word]], None] | None = None,
    ) -> None:
        if recorder.problem:
            raise SetupError(recorder.problem)
        plan.check_space(out)
        self._recorder, self._worker, self._on_words = recorder, worker, on_words
        self._reached_s = self._shown_s = 0.0
        # The name holds no subject code, which may be mended later and is not for folder listings.
        self._claim, spool = begin(out, f"{datetime.now():%Y-%m-%d_%H%M%S}", visit, settings)
        self.folder = self._claim.folder
        for item in voice_stream(voices):
            spool.write(item)
        recorder.begin(spool)
        self._measure()

    @property
    def lag_s(self) -> float:
        return max(self._recorder.position_s - self._reached_s, 0.0)

    def resume(self) -> None:
        self._recorder.resume()
        if self._job.done():  # the fault that stopped the recorder stopped the analysis too
            self._measure()

    def stop(self) -> None:
        """Stop recording. The recorder is then free for the next interview."""
        self._failed_early = self._job.done()
        try:
            self._recorder.end()
        except OSError:  # the spool has no last frame, for which the analysis would wait
            self._worker.abandon(self._job)
            self._failed_early = True
        lost_s = self._recorder.lost_s
        lost = f" The microphone lost {lost_s:.2f} s of sound." if lost_s else ""
        logging.getLogger("memvoice").info("Recording has stopped.%s", lost)

    def finish(self) -> Result:
        """Wait for the result, after `stop`. Whatever goes wrong, the spool stays for `edge recover`."""
        try:
            if self._failed_early:
                self._measure(wait=None)
            return self._job.result()
        except (InputError, SetupError, KeyboardInterrupt) as error:
            raise left_unfinished(self.folder, error) from None
        finally:
            self._worker.abandon(self._job)
            self._claim.release()

    def delete(self) -> None:
        self._worker.abandon(self._job)
        self.stop()
        self._claim.delete()

    def _measure(self, wait: Callable[[], None] | None = wait_for_recorder) -> None:
        self._job: Future[Result] = self._worker.submit(
            finish, self.folder, wait, bool(self._on_words), on_progress=self._note
        )

    def _note(self, progress: Progress) -> None:
        self._reached_s = progress.reached_s or self._reached_s
        # An analysis that had to start again goes over old ground.
        if self._on_words and (fresh := [word for word in progress.words if word.start_s >= self._shown_s]):
            self._shown_s = fresh[-1].start_s + 0.001
            self._on_words(fresh)
