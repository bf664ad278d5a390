"""MNIST-1500: 150 training images of each digit, and the standard test set."""

import gzip
import hashlib
import logging
import math
import struct
import zlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from shared.runtime.errors import InputError, SetupError
from shared.runtime.storage import private_folder, write_file
from trainer.data.dataset import Dataset
from trainer.data.rows import Rows
from trainer.data.splits import people_by_class, sample_people, seeded
from trainer.study.plan import Split

MIRROR = "https://storage.googleapis.com/cvdf-datasets/mnist/"
MD5 = {
    "train-images-idx3-ubyte": "f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte": "d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte": "9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte": "ec29112dd5afa0611ce80d1b7f02629c",
}
MAX_BYTES = 64 * 2**20
PER_DIGIT = 150
UNSIGNED_BYTES = 8


def download() -> Path:
    """The folder of MNIST's four files, which are fetched once."""
    folder = private_folder(user_cache_path("memvoice", appauthor=False) / "mnist")
    for name, checksum in MD5.items():
        if not (folder / f"{name}.gz").is_file():
            logging.getLogger("memvoice").info(f"Downloading {name}, once.")
            try:
                with urlopen(f"{MIRROR}{name}.gz", timeout=30) as response:
                    content = response.read(MAX_BYTES)
            except (OSError, HTTPException):
                content = b""
            if hashlib.md5(content, usedforsecurity=False).hexdigest() != checksum:
                raise SetupError("MNIST could not be downloaded intact. Go online, or name a folder of its idx files.")
            write_file(folder / f"{name}.gz", content)
    return folder


def read_idx(folder: Path, name: str, dimensions: int) -> NDArray[np.uint8]:
    spellings = {each + suffix for each in (name, name.replace("-idx", ".idx")) for suffix in ("", ".gz")}
    path = next((each for each in sorted(folder.iterdir()) if each.name.lower() in spellings and each.is_file()), None)
    if path is None:
        raise InputError(f"{folder} has no {name} or {name}.gz. Name a table, or the folder of MNIST's four idx files.")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            magic, *shape = struct.unpack(f">{dimensions + 1}I", file.read(4 * (dimensions + 1)))
            content = file.read(MAX_BYTES)
        if magic == UNSIGNED_BYTES << 8 | dimensions and 0 < math.prod(shape) == len(content):
            return np.frombuffer(content, np.uint8).reshape(shape)
    except (gzip.BadGzipFile, EOFError, zlib.error, struct.error):
        pass
    raise InputError(f"{path} is damaged, or not one of MNIST's idx files. Use an intact copy.")


def mnist_1500(folder: Path, seed: int) -> tuple[Dataset, Split]:
    """The images as a table, in which each pixel is a column like any other."""
    train, train_labels, test, test_labels = (read_idx(folder, name, 3 if "images" in name else 1) for name in MD5)
    if (len(train), len(test), train.shape[1:]) != (len(train_labels), len(test_labels), test.shape[1:]):
        raise InputError(f"The images and labels in {folder} do not belong together. Use MNIST's own four files.")
    digits = tuple(map(str, np.unique(train_labels)))
    pool = Rows.of(np.empty((len(train), 0)), train_labels)
    if len(digits) < 2 or min(people_by_class(pool)) < PER_DIGIT or not np.isin(test_labels, train_labels).all():
        raise InputError(f"{folder} needs {PER_DIGIT} training images of each digit. Use MNIST's own four files.")
    chosen = sample_people(pool, digits, PER_DIGIT * len(digits), seeded(seed, "mnist"))
    pixels = np.concatenate([train[chosen], test]).reshape(len(chosen) + len(test), -1)
    rows = Rows.of(pixels, np.concatenate([train_labels[chosen], test_labels]))
    dataset = Dataset(rows, digits, tuple(f"pixel_{index:03}" for index in range(pixels.shape[1])))
    return dataset, Split(np.arange(len(chosen)), np.arange(len(chosen), len(rows)), (seed, 0, 0))
