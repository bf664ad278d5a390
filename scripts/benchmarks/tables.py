"""CPU time and peak memory of reading a table, as it grows tenfold and past the limits. Needs the dev extra."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl
import psutil

from shared.table.sheet import write_csv

FEATURES = 324
READ = """
import sys, time
from shared.runtime.errors import InputError
from shared.table import read_table
start = time.process_time()
try:
    outcome = read_table(sys.argv[1]).values.shape
except InputError:
    outcome = "refused"
print(outcome, f"{time.process_time() - start:.2f} s", sep=" | ", end="")
"""


def save(folder: Path, form: str, people: int) -> Path:
    values = np.random.default_rng(0).normal(size=(min(people, 6000), FEATURES)).round(6).tolist()
    header = ["subject", "label", *(f"f{column}" for column in range(FEATURES))]
    rows = [[f"P{row}", "ABCD"[row % 4], *cells] for row, cells in enumerate(values)]
    path = folder / f"{form}-{people}"
    if form == "xlsx":
        book = openpyxl.Workbook(write_only=True)
        page = book.create_sheet()
        for row in (header, *rows):
            page.append(row)
        book.save(path)
    else:
        top, body = write_csv(header, rows).split("\n", 1)
        text = f"{top}\n{body * (people // len(rows))}"
        path.write_text(text.replace(",", ";").replace(".", ",") if form == "decimal commas" else text)
    return path


def measure(path: Path) -> str:
    child, peak = psutil.Popen([sys.executable, "-c", READ, path], stdout=subprocess.PIPE, text=True), 0
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.01)
    return f"{child.stdout.read()} | {peak / 1e6:.0f} MB"


def main() -> None:
    sizes = {"csv": (60, 600, 6000, 30_000, 36_000), "decimal commas": (600, 6000), "xlsx": (600, 6000)}
    with tempfile.TemporaryDirectory() as folder:
        for form, counts in sizes.items():
            for people in counts:
                print(f"{form} | {people} | {measure(save(Path(folder), form, people))}", flush=True)


if __name__ == "__main__":
    main()
