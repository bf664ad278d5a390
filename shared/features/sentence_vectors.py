"""What a sentence means, as a vector from all-MiniLM-L6-v2."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from shared.runtime.hub import SENTENCE_VECTORS
from shared.runtime.threads import threads

LONGEST = 64  # word pieces


@cache
def load() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    from shared.runtime.networks import open_network

    folder = SENTENCE_VECTORS.fetch()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(LONGEST)
    tokenizer.no_padding()
    return tokenizer, open_network(folder / "onnx" / "model.onnx", threads())


def embed(texts: Sequence[str]) -> np.ndarray:
    """Unit vectors, (texts, 384). The last digits depend on which texts come together."""
    tokenizer, session = load()
    encoded = [tokenizer.encode(text) for text in texts]
    longest = max(map(len, encoded))
    for encoding in encoded:
        encoding.pad(longest)
    ids = np.array([encoding.ids for encoding in encoded], dtype=np.int64)
    mask = np.array([encoding.attention_mask for encoding in encoded], dtype=np.int64)
    states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
    vectors = (states * mask[..., None]).sum(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
