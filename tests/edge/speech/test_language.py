import shutil
import subprocess

import pytest

from edge.speech.audio.files import read_blocks

SPOKEN_LISTS = {
    "en": "Dog. Cat. Horse. Cow. Pig. Lion. Tiger. Mouse.",
    "de": "Hund. Katze. Pferd. Kuh. Löwe. Tiger. Maus.",
}


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.parametrize("language", SPOKEN_LISTS)
def test_a_list_is_english_only_if_it_is(run, tmp_path, language):
    path = tmp_path / "list.wav"
    subprocess.run(
        ["espeak-ng", "-v", language, "-s", "140", "-g", "60", "-w", path, SPOKEN_LISTS[language]], check=True
    )
    assert (run(read_blocks(path)).interview.quality.english_probability > 0.5) == (language == "en")
