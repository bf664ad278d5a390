import csv

import numpy as np
import pytest
import soundfile

from edge.speech.roles.background import background_talk_s
from shared.interview import Segment, Word
from tests.edge.speech.test_segmenter import pieces_of, reader


@pytest.fixture(scope="module")
def slow(public_data):
    rows = list(csv.DictReader((public_data / "cases" / "slow.tsv").read_text().splitlines(), delimiter="\t"))
    words = [Word(row["text"], float(row["start"]) + 0.2, float(row["end"]), row["speaker"]) for row in rows]
    return soundfile.read(public_data / "cases" / "slow.flac")[0], words


def heard_s(audio, words):
    pieces = pieces_of(audio)
    roles = [next((w.role for w in words if w.start_s - 0.2 < p.middle / 100 < w.end_s), "other") for p in pieces]
    segments = [Segment(piece.start_s, piece.end_s, role) for piece, role in zip(pieces, roles, strict=True)]
    return background_talk_s(pieces, words, segments, reader(audio))


@pytest.mark.parametrize(("reader_id", "below_db"), [("1688", 2), ("3005", 9), ("2033", 16), ("1998", 28)])
def test_a_television_is_noticed_however_loud(slow, public_data, reader_id, below_db):
    audio, words = slow
    clips = sorted((public_data / "read" / reader_id).glob("*.flac"))
    talk = np.resize(np.concatenate([soundfile.read(clip)[0] for clip in clips]), len(audio))
    assert heard_s(audio + talk / talk.std() * 10 ** ((-26 - below_db) / 20), words) > 5


@pytest.mark.parametrize("role", ["patient", "agent"])
@pytest.mark.parametrize("below_db", [0, 10, 20])
def test_someone_far_from_the_microphone_is_not_a_television(slow, role, below_db):
    audio, words = slow[0].copy(), slow[1]
    for word in words:
        if word.role == role:
            audio[round((word.start_s - 0.3) * 16000) : round((word.end_s + 0.1) * 16000)] *= 10 ** (-below_db / 20)
    assert heard_s(audio, words) == 0
