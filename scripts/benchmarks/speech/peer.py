"""The peer: batched faster-whisper as it comes, on the same int8 weights and cores. It imports nothing of ours.

python scripts/benchmarks/speech/peer.py WEIGHTS AUDIO THREADS
"""

import sys
from collections.abc import Callable
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel


def load(weights: Path, threads: int) -> Callable[[Path], str]:
    batched = BatchedInferencePipeline(WhisperModel(str(weights), "cpu", compute_type="int8", cpu_threads=threads))
    return lambda audio: "".join(part.text for part in batched.transcribe(str(audio), "en")[0])


if __name__ == "__main__":
    print(load(Path(sys.argv[1]), int(sys.argv[3]))(Path(sys.argv[2])))
