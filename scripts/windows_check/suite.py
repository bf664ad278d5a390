"""The `edge` and `shared` tests, run by the installed Python on the installed memvoice."""

import shutil
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from scripts.build_windows import runtime
from scripts.windows_check.laptop import Laptop

TEST_S = 600
FAILED = "FAILED"


def run_tests(laptop: Laptop) -> str:
    python, checkout = laptop.program / runtime.FOLDER, laptop.work / "checkout"
    runtime.add_wheels(python, "--requirement", "pyproject.toml", "--extra", "dev", "pytest-timeout")
    (python / "edge.exe").write_bytes(runtime.launcher("python.exe"))  # where the tests look for it
    for part in ("tests", "scripts", "docs"):
        shutil.copytree(runtime.ROOT / part, checkout / part, dirs_exist_ok=True)
    shutil.copy(runtime.ROOT / "pyproject.toml", checkout)
    outcomes: Counter[str] = Counter()
    for part in ("shared", "edge"):
        for file in sorted((checkout / "tests" / part).rglob("test_*.py")):
            outcomes.update(f"{part} {outcome}" for outcome in _run_file(laptop, python, checkout, file))
    summary = "".join(f"\n  {count:4} {outcome}" for outcome, count in sorted(outcomes.items()))
    assert FAILED not in summary, summary
    return summary


def _run_file(laptop: Laptop, python: Path, checkout: Path, file: Path) -> list[str]:
    """A process for each file, as on Windows a test that runs out of time ends its process. What passed is kept."""
    name = file.relative_to(checkout)
    report = laptop.work / "tests" / f"{'.'.join(name.with_suffix('').parts[1:])}.xml"
    if FAILED in _outcomes(report):
        report.parent.mkdir(exist_ok=True)
        report.unlink(missing_ok=True)
        command = (python / "python.exe", "-u", "-m", "pytest", name.as_posix(), "-v", f"--timeout={TEST_S}")
        with (
            laptop.wine.start(*command, "--junitxml", report, cwd=checkout) as testing,
            report.with_suffix(".log").open("w", 1) as log,
        ):
            log.writelines(testing.stdout or ())  # Python under Wine can't start with a file as its output
    return [f"{FAILED} in {name}" if outcome == FAILED else outcome for outcome in _outcomes(report)]


def _outcomes(report: Path) -> list[str]:
    return [*map(_outcome, ElementTree.parse(report).iter("testcase"))] if report.exists() else [FAILED]


def _outcome(case: ElementTree.Element) -> str:
    if (skipped := case.find("skipped")) is not None:
        return f"skipped: {skipped.get('message')}"
    return "passed" if case.find("failure") is None and case.find("error") is None else FAILED
