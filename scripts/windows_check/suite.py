"""The `edge` and `shared` tests, run by the installed Python on the installed memvoice."""

import shutil
from collections import Counter
from xml.etree import ElementTree

from scripts.build_windows import runtime
from scripts.windows_check.laptop import Laptop

TEST_S = 600


def run_tests(laptop: Laptop) -> str:
    python, checkout = laptop.program / runtime.FOLDER, laptop.work / "checkout"
    runtime.add_wheels(python, "--requirement", "pyproject.toml", "--extra", "dev", "pytest-timeout", "pytest-xdist")
    (python / "edge.exe").write_bytes(runtime.launcher("python.exe"))  # where the tests look for it
    for part in ("tests", "scripts", "docs"):
        shutil.copytree(runtime.ROOT / part, checkout / part, dirs_exist_ok=True)
    shutil.copy(runtime.ROOT / "pyproject.toml", checkout)
    report = laptop.work / "tests.xml"
    # In a worker, as on Windows a test that runs out of time ends its process.
    options = ("-v", "-n1", "--max-worker-restart=20", f"--timeout={TEST_S}", "--continue-on-collection-errors")
    command = (python / "python.exe", "-u", "-m", "pytest", "tests/shared", "tests/edge", "--junitxml", report)
    with laptop.wine.start(*command, *options, cwd=checkout) as testing, report.with_suffix(".log").open("w", 1) as log:
        log.writelines(testing.stdout or ())  # Python under Wine can't start with a file as its output
    outcomes = Counter(map(_outcome, ElementTree.parse(report).iter("testcase")))
    summary = "".join(f"\n  {count:4} {outcome}" for outcome, count in outcomes.most_common())
    assert "FAILED" not in summary, summary
    return summary


def _outcome(case: ElementTree.Element) -> str:
    file = case.get("classname") or case.get("name")
    if (skipped := case.find("skipped")) is not None:
        return f"skipped: {skipped.get('message')}"
    return "passed" if case.find("failure") is None and case.find("error") is None else f"FAILED in {file}"
