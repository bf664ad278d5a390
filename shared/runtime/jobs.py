"""Independent jobs, on this machine's cores or on a Dask cluster that the user names."""

import ipaddress
import logging
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from shared.runtime.errors import InputError, SetupError, how_to_install
from shared.runtime.pool import Pool
from shared.runtime.threads import cores

Job = TypeVar("Job")
Result = TypeVar("Result")

TLS_FILES = ("ca.pem", "cert.pem", "key.pem")
MOST_WORKERS = 8  # unless more are asked for, as each takes about a gigabyte
CONNECT_S = 10
FIRST_WORKER_S = 60


@dataclass(frozen=True)
class Compute:
    """Where jobs run. A bad choice is refused here, before any data is read or sent."""

    scheduler: str | None = None
    tls: Path | None = None  # a folder that holds TLS_FILES
    workers: int | None = None  # local processes; by default one for each core, and 1 runs in this process

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise InputError(f"`workers=` must be 1 or more, not {self.workers}.")
        if self.scheduler is None:
            if self.tls:
                raise InputError("`tls=` is for a cluster. Name one with `scheduler=`, or leave `tls=` out.")
        elif not is_private(self.address):
            raise InputError(
                f"{self.scheduler} is beyond this machine, and patient data only travels over TLS. "
                "Use `scheduler=tls://HOST:PORT` with `tls=FOLDER`."
            )
        elif self.address.startswith("tls://") != bool(self.tls):
            raise InputError(f"A tls:// scheduler and `tls=`, a folder with {', '.join(TLS_FILES)}, go together.")
        elif self.tls and (absent := [name for name in TLS_FILES if not (self.tls / name).is_file()]):
            raise InputError(f"{self.tls} lacks {', '.join(absent)}. Ask whoever runs the cluster for them.")

    @property
    def address(self) -> str:
        named = self.scheduler or ""
        return named if "://" in named else f"{'tls' if self.tls else 'tcp'}://{named}"


def is_private(address: str) -> bool:
    """Whether what is sent to a Dask address is encrypted or stays on this machine."""
    try:
        parts = urlsplit(address)
        if parts.scheme not in ("tcp", "tls") or not parts.hostname or not parts.port or "@" in parts.netloc:
            raise ValueError(address)
    except ValueError:
        raise InputError(f"{address} is not a scheduler's address. Write it as tls://HOST:PORT.") from None
    if parts.scheme == "tls" or parts.hostname == "localhost":
        return True
    try:
        return ipaddress.ip_address(parts.hostname).is_loopback
    except ValueError:
        return False


def run_jobs(
    function: Callable[[Job], Result], jobs: Iterable[Job], compute: Compute | None = None
) -> Generator[tuple[int, Result], None, None]:
    """Yield (the job's index, its result) as each finishes. `function` must be importable by its name.

    Jobs are drawn only as workers come free, so memory does not grow with their number. A job's error is raised here.
    """
    compute = compute or Compute()
    if compute.scheduler:
        yield from _on_cluster(function, jobs, compute)
        return
    waiting = iter(jobs)
    first = list(islice(waiting, compute.workers or min(cores(), MOST_WORKERS)))
    if len(first) > 1:
        yield from _on_cores(function, chain(first, waiting), len(first))
    else:
        yield from enumerate(map(function, chain(first, waiting)))


def _drain(
    submit: Callable[[Job], Future], jobs: Iterable[Job], width: Callable[[], int]
) -> Generator[tuple[int, Any], None, None]:
    waiting = enumerate(jobs)
    running: dict[Future, int] = {}
    while True:
        running |= {submit(job): index for index, job in islice(waiting, max(0, width() - len(running)))}
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def _on_cores(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[tuple[int, Result], None, None]:
    pool = Pool(workers)
    try:
        yield from _drain(lambda job: pool.submit(function, job), jobs, lambda: workers + 1)
    except BrokenProcessPool:
        raise SetupError("A worker stopped, perhaps for lack of memory. Run again with `workers=1`.") from None
    finally:
        pool.kill()


def _on_cluster(
    function: Callable[[Job], Result], jobs: Iterable[Job], compute: Compute
) -> Generator[tuple[int, Result], None, None]:
    try:
        from distributed import Client, KilledWorker, Security
    except ModuleNotFoundError:
        raise SetupError(f"`scheduler=` needs Dask. {how_to_install('cluster')}") from None

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    security = None
    if compute.tls:
        authority, certificate, key = (str(compute.tls / name) for name in TLS_FILES)
        security = Security(
            tls_ca_file=authority, tls_client_cert=certificate, tls_client_key=key, require_encryption=True
        )
    try:
        client = Client(compute.address, security=security, timeout=CONNECT_S, set_as_default=False)
    except OSError:
        raise InputError(f"No Dask scheduler answers at {compute.address}. Check the address and `tls=`.") from None

    def width() -> int:
        threads = client.nthreads()
        if not all(map(is_private, threads)):
            raise InputError("The cluster has a worker beyond this machine without TLS. Start it with tls://.")
        return 2 * max(1, sum(threads.values()))

    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_S)
        except TimeoutError:
            raise InputError(f"The scheduler at {compute.address} has no workers. Start `dask worker`.") from None
        executor = client.get_executor(pure=False)
        try:
            for index, (result, error) in _drain(lambda job: executor.submit(_Sealed(function, job)), jobs, width):
                if error is not None:
                    raise error
                yield index, result
        except KilledWorker:
            raise SetupError("A job stopped several workers, perhaps for lack of memory. Give them more.") from None


class _Sealed:
    """Keeps a job and its error from Dask, which would quote both in its logs."""

    def __init__(self, function: Callable[[Any], Any], job: object) -> None:
        self.function, self.job = function, job

    def __call__(self) -> tuple[Any, Exception | None]:
        try:
            return self.function(self.job), None
        except Exception as error:
            return None, error
