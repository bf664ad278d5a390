"""The `edge` and `shared` tests, run by the installed Python on the installed memvoice."""

import re
import shutil
from collections import Counter
from xml.etree import ElementTree

from scripts.build_windows import runtime
from scripts.windows_check.laptop import Laptop

_POSIX_ONLY = re.compile(r"No module named '(fcntl|pty|resource|termios)'")
TEST_S = 600


def run_tests(laptop: Laptop) -> str:
    """A file at a time, as on Windows a test that runs out of time ends the process."""
    python, checkout = laptop.program / runtime.FOLDER, laptop.work / "checkout"
    runtime.add_wheels(python, "--requirement", "pyproject.toml", "--extra", "dev", "pytest-timeout")
    (python / "edge.exe").write_bytes(runtime.launcher("python.exe"))  # where the tests look for it
    for part in ("tests", "scripts", "docs"):
        shutil.copytree(runtime.ROOT / part, checkout / part, dirs_exist_ok=True)
    shutil.copy(runtime.ROOT / "pyproject.toml", checkout)
    outcomes: Counter[str] = Counter()
    for file in [path for part in ("shared", "edge") for path in sorted(checkout.glob(f"tests/{part}/**/test_*.py"))]:
        report = laptop.work / f"{file.parent.name}-{file.stem}.xml"
        options = (f"--timeout={TEST_S}", "--junitxml", report)
        testing = laptop.wine.start(python / "python.exe", "-m", "pytest", file, *options, cwd=checkout)
        report.with_suffix(".log").write_text(testing.communicate()[0])
        if not report.exists():
            outcomes[f"FAILED to finish: {file.name}"] += 1
            continue
        outcomes.update(_outcome(case, file.name) for case in ElementTree.parse(report).iter("testcase"))
    summary = "".join(f"\n  {count:4} {outcome}" for outcome, count in outcomes.most_common())
    assert "FAILED" not in summary, summary
    return summary


def _outcome(case: ElementTree.Element, file: str) -> str:
    if (skipped := case.find("skipped")) is not None:
        return f"skipped: {skipped.get('message')}"
    if posix := _POSIX_ONLY.search(case.findtext("error", "")):
        return f"not run: {file} needs {posix[1]}, which Windows lacks"
    return "passed" if case.find("failure") is None and case.find("error") is None else f"FAILED in {file}"
