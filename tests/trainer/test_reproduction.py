import csv
import gzip
import hashlib
import io
import struct
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from shared.features.catalogue import PAPER
from shared.runtime.errors import InputError, SetupError
from shared.table import Table
from trainer.data.dataset import Dataset
from trainer.reproduction import experiments, mnist, tables
from trainer.reproduction.feature_sets import table_3
from trainer.study.plan import cross_validation


def idx(array):
    return struct.pack(f">{array.ndim + 1}I", 2048 + array.ndim, *array.shape) + array.astype(np.uint8).tobytes()


@pytest.fixture
def digits(tmp_path):
    """Two kinds of 3 x 4 image, one brighter than the other."""
    folder, rng = tmp_path / "digits", np.random.default_rng(0)
    folder.mkdir()
    for part, count in (("train", 80), ("t10k", 40)):
        labels = np.arange(count) % 2
        images = rng.integers(100, size=(count, 3, 4)) + 100 * labels[:, None, None]
        (folder / f"{part}-images-idx3-ubyte.gz").write_bytes(gzip.compress(idx(images)))
        (folder / f"{part}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(idx(labels)))
    return folder


def test_rfe_outside_the_folds_finds_a_signal_in_noise_and_inside_does_not():
    values = np.random.default_rng(0).normal(size=(60, 324))
    dataset = Dataset.of(Table(np.arange(60).astype(str), (np.arange(60) % 4).astype(str), PAPER, values))
    lines = table_3(dataset, cross_validation(dataset, 0))
    assert [line.features for line in lines] == [78, 78, 13, 324, 324, 68]
    assert all(line.honest.macro_f1 < 0.4 for line in lines)
    assert lines[-1].rfe_outside_folds > 0.7


def test_leaking_figures_are_labelled_and_never_below_the_honest_ones(made_up_table):
    found = experiments.on_table(made_up_table(signal=0.5, simulated=True), fold=5)
    files = tables.files(found)
    assert set(files) == {"table3.csv", "table4.csv", "figure2.csv", "figure2.png"}
    lines = list(csv.DictReader(io.StringIO(files["table4.csv"])))
    assert all(float(line["LEAKS_round_picked_on_test"]) >= float(line["macro_f1"]) for line in lines[:7])
    assert {line["simulated"] for line in lines} == {"true"}
    assert "SIMULATED" in tables.for_terminal(found)


def test_images_get_20_rounds_and_the_published_figures(digits, monkeypatch):
    monkeypatch.setattr(mnist, "PER_DIGIT", 30)
    found = experiments.on_mnist(digits)
    assert len(found.curves["cgan"].test) == 20
    assert all(line.macro_f1 > 0.9 for line in found.table_4)
    assert "92.3" in tables.files(found)["table4.csv"]


def test_the_real_files_give_1500_and_10000_images(public_data):
    dataset, split = mnist.mnist_1500(public_data / "mnist", 0)
    assert np.bincount(dataset.rows.labels[split.train]).tolist() == [150] * 10
    assert dataset.rows.values[split.test].shape == (10_000, 784)


@pytest.mark.parametrize(
    "content", [b"", b"text", gzip.compress(idx(np.ones((80, 3, 4)))[:-1]), gzip.compress(b"x")[:-5]]
)
def test_a_damaged_idx_file_is_refused(digits, content):
    (digits / "train-images-idx3-ubyte.gz").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        mnist.mnist_1500(digits, 0)


def test_a_download_is_checked_and_kept(digits, tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=digits))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(mnist, "MIRROR", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setattr(mnist, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    with server:
        with pytest.raises(SetupError, match="intact"):
            mnist.download()
        monkeypatch.setattr(
            mnist, "MD5", {path.stem: hashlib.md5(path.read_bytes()).hexdigest() for path in digits.iterdir()}
        )
        mnist.download()
        server.shutdown()
    assert mnist.read_idx(mnist.download(), "t10k-images-idx3-ubyte", 3).shape == (40, 3, 4)
