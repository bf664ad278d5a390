import pytest

from shared.interview.script import read_script
from shared.runtime.errors import InputError

CLEAN = """name = "short"

[[prompts]]
id = "weekend"
text = "What did you do at the café?"

[[prompts]]
id = "animals"
task = "animals"
timer_s = 60
text = "Name some animals."
audio = "Two  Spaces.WAV"
"""


def read(tmp_path, text):
    (tmp_path / "own.toml").write_text(text, encoding="utf-8")
    return read_script(tmp_path / "own.toml")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("did you do", "did\xa0you  do"),
        (" = ", "\xa0=\xa0"),
        ("é", "e\u0301"),
        ('"animals"', '" Animals "'),
        ("text", "Text"),
        ("[[prompts]]", "[[Prompts]]"),
        ("60", '"60"'),
        ('"Name some animals."', '"""\nName some\n  animals.\n"""'),
    ],
)
def test_a_script_as_people_type_it_keeps_its_identity(tmp_path, old, new):
    script = read(tmp_path, CLEAN.replace(old, new))
    assert script == read(tmp_path, CLEAN)
    assert (script.prompts[0].text, script.prompts[1].audio) == ("What did you do at the café?", "Two  Spaces.WAV")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"weekend"', '"last weekend"', "Prompt 1 .* an id of"),
        ('"Name some animals."', '" "', "Prompt 2 .* a text of"),
        ('text = "Name', 'txt = "Name', "Prompt 2 .* unknown key 'txt'"),
        ("60", '"1:00"', "Prompt 2 .* number of seconds"),
        ('task = "animals"', 'task = "fruit"', "one of conversation, animals"),
        ('"short"', "\u201cshort\u201d", "line 1.*straight"),
        ('name = "short"', "", "needs a name"),
        ('name = "short"', "format_version = 2\nvoice = 1", "Upgrade"),
        (CLEAN, 'name = "short"\n[prompts]\nid = "a"\ntext = "b"', r"under a line \[\[prompts"),
    ],
)
def test_a_fault_is_named_in_the_users_terms(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, CLEAN.replace(old, new))
