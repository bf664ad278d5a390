"""Transcripts as CLAN, aligners, ELAN, Zoom and Teams write them."""

import wave

import numpy as np
import pylangacq
import pytest

from edge.speech.audio.files import flac_writer
from edge.store.folder import AUDIO, INTERVIEW
from edge.transcripts.align import timed_words
from edge.transcripts.export import export_transcripts
from edge.transcripts.formats import read_transcript, read_turns
from edge.transcripts.passage import NAMELESS, Passage
from edge.transcripts.speakers import with_heard_roles, with_stated_roles
from shared.interview import Segment
from shared.runtime.errors import InputError
from shared.runtime.places import places
from shared.runtime.storage import write_record
from tests.edge.test_transcripts import SAMPLE

ASKED, ANSWERED = "What did you do?", '"Shopping," I think: 25'
TALK = [Passage("agent", 1.0, 2.09, ASKED), Passage("patient", 61.5, 63.0, ANSWERED)]
HEARD = [Segment(1, 2, "agent"), Segment(61.5, 63, "patient")]
MEDIA = '"#file:///C:/a.wav -- offset: 0, duration: 00:01:03.000 / 63.000 / 63000, ms per sample: 1.0"\n\n'
CLOCKS = "Begin Time - hh:mm:ss.ms\tBegin Time - ss.msec\tEnd Time - hh:mm:ss.ms\tEnd Time - ss.msec"

LAYOUTS = {
    "ELAN's default.txt": f"Doctor\t\t00:00:01.000\t1.0\t00:00:02.090\t2.09\t00:00:01.090\t1.09\t{ASKED}\n"
    f"Patient\t\t00:01:01.500\t61.5\t00:01:03.000\t63.0\t00:00:01.500\t1.5\t{ANSWERED}\n",
    "ELAN, participants and notes.txt": f"{MEDIA}A\tINV\t1.0\t2.09\t{ASKED}\nB\tPAR\t61.5\t63.0\t{ANSWERED}\n"
    "B-notes\tPAR\t61.5\t63.0\ttired\nB\tPAR\t64.0\t65.0\t\n",
    "ELAN, milliseconds.txt": f"tx@B\t61500\t63000\t1500\t{ANSWERED}\ta.eaf\ntx@A\t1000\t2090\t1090\t{ASKED}\ta.eaf\n",
    "ELAN, columns.txt": f"{MEDIA}{CLOCKS}\tDuration - ss.msec\tInterviewer\tParticipant\tcomments\n"
    f"00:00:01.000\t1.0\t00:00:02.090\t2.09\t1.09\t{ASKED}\t\t\n"
    f"00:01:01.500\t61.5\t00:01:03.000\t63.0\t1.5\t\t{ANSWERED}\tslow\n",
    "ELAN, columns that repeat.txt": "Begin Time - msec\tEnd Time - msec\tAnn\tBob\tBob gaze\n"
    f"1000\t2090\t{ASKED}\n61500\t62000\t\t{ANSWERED}\tup\n62000\t63000\t\t{ANSWERED}\tdown\n",
    "Zoom.vtt": f"WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.090\nAnn Lee (she/her): {ASKED}\n\n"
    f"2\n00:01:01.500 --> 00:01:03.000\nBob's iPad: {ANSWERED}\n",
    "Teams.vtt": f"WEBVTT\n\n0f8fad5b-d9cb/9-0\n00:01:01.500 --> 00:01:03.000\n<v Dr Bob Ray>&quot;Shopping,&quot;\n"
    f"I think: 25</v>\n\n0f8fad5b-d9cb/7-0\n00:00:01.000 --> 00:00:02.090\n<v LEE, Ann (A TRUST)>{ASKED}</v>\n",
    "older Teams.vtt": f"WEBVTT\n \n0:0:1.0 --> 0:0:2.90\n<v Ann>{ASKED}</v>\n\n"
    f"0:1:1.500 --> 0:1:3.0\n<v Bob>{ANSWERED}</v>",
    "no names.vtt": f"WEBVTT\n\nNOTE language:en-GB\n\n00:01.000 --> 00:02.090\n{ASKED}\n\n"
    f"01:01.500 --> 01:03.000\n{ANSWERED}",
}


@pytest.fixture
def read(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_text(content, "utf-8-sig", newline="\r\n")
        return with_stated_roles(read_transcript(tmp_path / name))

    return saved


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_talk_and_keeps_no_name(read, name):
    passages = read(name, LAYOUTS[name])
    assert {said.speaker for said in passages} <= {"agent", "patient", "speaker 1", "speaker 2", NAMELESS}
    found = with_heard_roles(passages, HEARD)
    assert [(said.speaker, said.start_s, said.end_s) for said in found] == [("agent", 1, 2.09), ("patient", 61.5, 63)]
    assert [said.text.replace('"', "") for said in found] == [said.text.replace('"', "") for said in TALK]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.txt", "Begin Time - msec\tEnd Time - msec\tA\tB\n0\t900\ta long story\tmm\n", "Repeat values"),
        ("t.txt", "one\tPAR\t0.0\t1.0\thi\ntwo\tPAR\t0.0\t1.0\thi\n", "count twice"),
        ("t.txt", "PAR\t0.0\t1.0\thi\nPAR\tsoon\t2.0\tho\n", "line 2.* not a time"),
        ("t.txt", "Begin Time - msec\tEnd Time - msec\tA\n#REF!\t900\thi\n", "line 2.* not a time"),
        ("t.cha", "@Begin\n*PAR:\thi . \x151_2\x15\nPAR:\tho . \x153_4\x15\n@End\n", "Line 3 .* not CHAT"),
        ("t.vtt", "1\n00:00:01,000 --> 00:00:02,000\nhi\n", "not WebVTT"),
        ("t.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nhi\n\n00:03.000 --> soon\nho\n", "can't be read"),
    ],
)
def test_what_would_be_misread_is_refused(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_captions_without_names_do_not_say_who_spoke(tmp_path):
    (tmp_path / "t.vtt").write_text(LAYOUTS["no names.vtt"])
    with pytest.raises(InputError, match="does not say who speaks"):
        read_turns(tmp_path / "t.vtt")


def chat(participants, *lines):
    said = "".join(f"*{line} \x15{at}000_{at}900\x15\n" for at, line in enumerate(lines, 1))
    return f"@Begin\n@Participants:\t{participants}\n{said}@End\n"


@pytest.mark.parametrize(
    ("participants", "expected"),
    [
        ("PAR1 Participant, PAR0 Participant", ["speaker 1", "speaker 2"]),
        ("PAR1 Unidentified, PAR0 Unidentified", ["speaker 1", "speaker 2"]),
        ("PAR1 Investigator, PAR0 Unidentified", ["agent", "patient"]),
        ("PAR1 Unidentified, PAR0 Participant", ["other", "patient"]),
        ("ANN Participant, PAR Participant", ["speaker 1", "patient"]),
    ],
)
def test_a_chat_role_that_two_people_share_says_nothing(read, participants, expected):
    first, second = (person.split()[0] for person in participants.split(","))
    passages = read("t.cha", chat(participants, f"{first}:\twhy ?", f"{second}:\tbecause ."))
    assert [said.speaker for said in passages] == expected


def test_chat_whose_tabs_became_spaces_loses_no_word(read):
    assert read("t.cha", chat("PAR Participant", "PAR:  one\n    two ."))[0].text == "one two."


def test_chat_fragments_old_and_new_are_no_words_but_fillers_stay(read):
    line = "PAR:\tmy &+gl [x 2] &gl <&+g glasses> [/] &~gaga &-um &u:h &{l=laughs glasses &}l=laughs ."
    assert read("t.cha", chat("PAR Participant", line))[0].text == "my glasses um uh glasses."


@pytest.mark.parametrize("roles", [["patient"] * 4, ["patient", "agent"] * 2], ids=["as one", "reversed"])
def test_voices_that_were_misheard_are_told_apart_by_who_asks(roles):
    texts = ["What brings you here?", "Memory.", "Tell me more.", "No."]
    passages = [Passage("AB"[at % 2], at, at + 1, text) for at, text in enumerate(texts)]
    found = with_heard_roles(passages, [Segment(at, at + 1, role) for at, role in enumerate(roles)])
    assert [said.speaker for said in found] == ["agent", "patient"] * 2


def test_two_people_at_one_device_are_not_both_the_patient():
    passages = with_stated_roles([Passage("Bob's iPad", 0, 30, "words")])
    assert with_heard_roles(passages, [Segment(0, 27, "patient"), Segment(27, 30, "other")])[0].speaker == "patient"
    with pytest.raises(InputError, match="two people"):
        with_heard_roles(passages, [Segment(0, 20, "patient"), Segment(20, 30, "companion")])


@pytest.mark.parametrize("name", ["slow-two-participants.cha", "slow-fragments.cha", "slow-aligned.TextGrid"])
def test_the_shared_cases_give_the_patient_54_words(public_data, name):
    heard = [Segment(said.start_s, said.end_s, said.speaker) for said in read_turns(public_data / "cases" / "slow.tsv")]
    passages = with_heard_roles(with_stated_roles(read_transcript(public_data / "cases" / name)), heard)
    assert sum(word.role == "patient" for word in timed_words(passages, [])) == 54


def test_a_chat_export_comes_with_the_wav_that_it_names_and_replaces_no_other(tmp_path):
    folder, sound = tmp_path / "visit", np.arange(-9000, 9000, dtype=np.int16)
    folder.mkdir()
    write_record(folder / INTERVIEW, SAMPLE)
    with flac_writer(folder / AUDIO) as write:
        write(sound)
    for _ in range(2):
        assert list(export_transcripts([folder], out=tmp_path / "P1.cha")) == [tmp_path / "P1.cha"]
    assert "@Media:\tP1, audio" in pylangacq.CHAT.from_files([tmp_path / "P1.cha"], strict=True).to_strs()[0]
    with wave.open(str(tmp_path / "P1.wav")) as wav:
        assert (wav.getframerate(), wav.readframes(10**6)) == (16_000, sound.tobytes())
    (tmp_path / "P2.wav").write_bytes(b"the only copy")
    with pytest.raises(InputError, match="already exists"):
        list(export_transcripts([folder], out=tmp_path / "P2.cha"))
    assert (tmp_path / "P2.wav").read_bytes() == b"the only copy"
    assert [path.name for path in places()] == ["P1.cha", "P1.wav", "P2.cha"]  # what forgetting the person removes
