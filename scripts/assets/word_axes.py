"""Build the axes of the word-vector features: python -m scripts.assets.word_axes

Each of the commonest English words (from wordfreq) gets its all-MiniLM-L6-v2 vector. The axes are the first principal
components of those vectors, so they depend on no patient and are the same at every site.
"""

import numpy as np
from wordfreq import top_n_list

from shared.features.families.word_vector import AXES
from shared.features.sentence_vectors import embed
from shared.language.text import tokens_of
from shared.language.word_lists import AXES as AXES_FILE

VOCABULARY = 15_000
BATCH = 100


def main() -> None:
    words = [word for word in top_n_list("en", VOCABULARY) if tokens_of(word) == [word] and word.isascii()]
    words = sorted((word for word in words if word[0].isalpha()), key=lambda word: (len(word), word))
    vectors = np.vstack([embed(words[start : start + BATCH]) for start in range(0, len(words), BATCH)])
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, :AXES]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), range(AXES)])  # an eigenvector's sign is arbitrary
    places = vectors @ axes
    places /= places.std(axis=0)
    np.savez_compressed(AXES_FILE, words=np.array(words), places=places.astype(np.float16))
    for axis, order in enumerate(np.argsort(places, axis=0).T, 1):
        print(axis, "from", *(words[i] for i in order[:12]), "| to", *(words[i] for i in order[-12:]))


if __name__ == "__main__":
    main()
