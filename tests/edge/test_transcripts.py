from dataclasses import replace

import parselmouth
import pylangacq
import pytest
import webvtt
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

from edge.transcripts.align import timed_words
from edge.transcripts.formats import MAX_BYTES, read_transcript, read_turns, write_transcript
from edge.transcripts.passage import Passage, spoken_words
from edge.transcripts.speakers import parse_roles, with_heard_roles, with_stated_roles
from shared.interview import UNINTELLIGIBLE, Interview, Segment, Visit, Word
from shared.interview.recipe import Recipe
from shared.language.fillers import is_filler
from shared.runtime.errors import InputError

TWO_WAY = ["TextGrid", "cha", "tsv", "vtt"]
VOCABULARY = ["I", "don't", "know.", "Um,", "uh", "café", "well,", "what?", "so...", "25", "wake-up", "-ish", "NA"]
VOCABULARY += [UNINTELLIGIBLE]


def interview_of(words):
    return Interview(Visit("007"), Recipe({}, "w", "d", "s", "q"), max(word.end_s for word in words) + 1, tuple(words))


def talk(*turns):
    words, at_s = [], 0.5
    for role, text in turns:
        for token in text.split():
            words.append(Word(token, at_s, at_s + 0.25, role, is_filler(token)))
            at_s += 0.5
    return interview_of(words)


SAMPLE = talk(("agent", "Where did you go?"), ("patient", "Um, to the café. I don't know"), ("companion", "We did."))


def read_back(path, interview):
    return timed_words(with_stated_roles(read_transcript(path)), interview.words)


@st.composite
def interviews(draw):
    steps = st.tuples(
        st.sampled_from(VOCABULARY),
        st.sampled_from(["patient", "patient", "companion", "agent", "other"]),
        st.integers(0, 1500),
        st.integers(1, 900),
    )
    words, at_ms = [], 0
    for text, role, gap_ms, length_ms in draw(st.lists(steps, min_size=1, max_size=30)):
        words.append(Word(text, (at_ms + gap_ms) / 1000, (at_ms + gap_ms + length_ms) / 1000, role, is_filler(text)))
        at_ms += gap_ms + length_ms
    return interview_of(words)


@pytest.mark.parametrize("suffix", TWO_WAY)
@given(interviews())
def test_exports_come_back_with_the_same_words_times_and_roles(tmp_path_factory, suffix, interview):
    path = tmp_path_factory.mktemp("trip") / f"t.{suffix}"
    write_transcript(path, interview)
    assert read_back(path, interview) == interview.words


@pytest.mark.parametrize("suffix", TWO_WAY)
def test_people_talking_at_once_come_back(tmp_path, suffix):
    interview = interview_of(
        [Word("I", 1, 2, "patient"), Word("yes", 1.5, 2.5, "companion"), Word("yes", 2, 3, "patient")]
    )
    write_transcript(tmp_path / f"t.{suffix}", interview)
    assert read_back(tmp_path / f"t.{suffix}", interview) == interview.words


def test_our_chat_passes_the_strict_parser(tmp_path):
    write_transcript(tmp_path / "audio.cha", SAMPLE)
    chat = pylangacq.CHAT.from_files([tmp_path / "audio.cha"], strict=True)
    assert [utterance.participant for utterance in chat.utterances()] == ["INV", "PAR", "PAR", "COM"]
    assert chat.utterances()[1].annotated.startswith("&-um , to the café .")


def test_captions_name_the_voice_and_keep_text_as_text(tmp_path):
    write_transcript(tmp_path / "t.vtt", interview_of([Word("<b>R&D-->", 3661.5, 3662, "patient")]))
    (caption,) = webvtt.read(str(tmp_path / "t.vtt"))
    assert (caption.start, caption.end, caption.voice) == ("01:01:01.500", "01:01:02.000", "patient")
    assert caption.raw_text.endswith("&lt;b&gt;R&amp;D--&gt;")


def test_a_word_never_becomes_a_formula(tmp_path):
    interview = talk(("patient", "=SUM(A1)"))
    write_transcript(tmp_path / "t.tsv", interview)
    assert "\t'=SUM" in (tmp_path / "t.tsv").read_text("utf-8")
    assert read_back(tmp_path / "t.tsv", interview) == interview.words


@pytest.mark.parametrize("way", ["text file", "short text file", "binary file", "chronological text file"])
def test_a_textgrid_is_read_however_praat_saves_it(tmp_path, way):
    write_transcript(tmp_path / "t.TextGrid", SAMPLE)
    assert (tmp_path / "t.TextGrid").read_bytes()[:2] in (b"\xfe\xff", b"\xff\xfe")  # the é makes Praat use UTF-16
    call(parselmouth.read(str(tmp_path / "t.TextGrid")), f"Save as {way}", str(tmp_path / "again.textgrid"))
    assert read_back(tmp_path / "again.textgrid", SAMPLE) == SAMPLE.words


def test_an_aligners_tiers_are_not_taken_for_speakers(tmp_path):
    grid = call("Create TextGrid", 0, 1, "a b c", "")
    for tier, name in enumerate(["Speaker 1 - words", "Speaker 1 - phones", "Speaker 2"], 1):
        call(grid, "Set tier name", tier, name)
        call(grid, "Set interval text", tier, 1, "no")
    grid.save(str(tmp_path / "t.TextGrid"))
    assert [said.speaker for said in read_transcript(tmp_path / "t.TextGrid")] == ["Speaker 1", "Speaker 2"]
    call(grid, "Set tier name", 3, "Speaker 1")
    grid.save(str(tmp_path / "t.TextGrid"))
    with pytest.raises(InputError, match="would count twice"):
        read_transcript(tmp_path / "t.TextGrid")


def test_an_export_never_replaces_a_corrected_file(tmp_path):
    write_transcript(tmp_path / "t.tsv", SAMPLE)
    write_transcript(tmp_path / "t.tsv", SAMPLE)
    (tmp_path / "t.tsv").write_text("an hour's work")
    with pytest.raises(InputError, match="may hold corrections"):
        write_transcript(tmp_path / "t.tsv", SAMPLE)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["an hour's work"]


@pytest.mark.parametrize(
    "content",
    [
        "start\tend\tspeaker\ttext\n61.5\t62.25\tpatient\tgood morning\n",
        "Visit one\n\nText;Speaker;End;Start\ngood morning;patient;62,250;61,500\n",
        "tmin\ttier\ttext\ttmax\n61.5\tpatient\tgood morning\t62.25\n",
        "Tier,Begin Time - ss.msec,End Time - ss.msec,Annotation\npatient,00:01:01.500,1:02.25,good morning\n",
    ],
)
def test_tables_from_spreadsheets_praat_and_elan(tmp_path, content):
    (tmp_path / "t.txt").write_text(content, "utf-16")
    assert read_transcript(tmp_path / "t.txt") == [Passage("patient", 61.5, 62.25, "good morning")]


def test_chat_coding_is_not_taken_for_words(tmp_path):
    (tmp_path / "t.cha").write_text(
        "@Begin\n@Participants:\tPAR Participant, SON Relative\n"
        "*PAR:\t&uh (be)cause <the b> [//] gonna [: going to] &=laughs xxx &*SON:mhm (.) "
        "ice+cream no: +/. \x151_900\x15\n"
        "*SON:\tyes . \x151000_1500\x15\n\tit is . \x151600_2000\x15\n*PAR:\ttyped in .\n@End\n"
    )
    assert read_transcript(tmp_path / "t.cha") == [
        Passage("patient", 0.001, 0.9, f"uh cause the b gonna {UNINTELLIGIBLE} ice cream no"),
        Passage("companion", 1.0, 2.0, "yes. it is."),
        Passage("patient", 2.0, 2.6, "typed in."),
    ]


def test_notes_are_not_words():
    assert spoken_words("<UNSURE>Oh</UNSURE>, [noise] (laughs) <UNIN/> yes .") == ["Oh,", UNINTELLIGIBLE, "yes."]
    assert spoken_words("sil &+gl &-um {LG} SP www silk") == ["um", "silk"]


@pytest.mark.parametrize("mark", ["xxx", "XXX.", "yyy", "spn", "<unk>", "(inaudible 01:02)", "<INAUDIBLE_SPEECH/>"])
def test_every_mark_for_unclear_speech_becomes_ours(mark):
    assert spoken_words(f"so, {mark}") == ["so,", UNINTELLIGIBLE]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.tsv", "start\tend\tspeaker\ttext\n2\t1\tpatient\thi\n", "Line 2 .* Mend its times"),
        ("t.tsv", "start\tend\tspeaker\ttext\nsoon\t1\tpatient\thi\n", "line 2, column 'start' is not a time"),
        ("t.tsv", "start\tend\tspeaker\ttext\n0\t1\t\thi\n", "names no speaker"),
        ("t.tsv", "speaker\ttext\npatient\thi\n", "no `start` column"),
        ("t.cha", "@Begin\n*PAR:\thi .\n@End\n", "no times"),
        ("t.cha", "@Begin\n*PAR:\thi . \x151_2\x15\n", "cut short"),
        ("t.rttm", "SPEAKER a 1 0 1 <NA> <NA> x <NA> <NA>\n", "holds no words"),
        ("t.cha", "@Begin\n*PAR:\t<no [x 999]> [x 999] . \x151_2\x15\n@End\n", "repeated too often"),
        pytest.param("t.tsv", "start\tend\tspeaker\ttext\n0\t9\tpatient\t" + "a " * 5001, "Split it", id="long"),
        ("t.rttm", "SPEAKER a 1 0 nan <NA> <NA> x\n", "Mend its times"),
        ("t.rttm", "SPEAKER a 1 0 1 <NA> <NA> x\nSPEAKER b 1 0 1 <NA> <NA> x\n", "covers 2 recordings"),
        ("t.TextGrid", "hello", "can't read"),
        ("t.docx", "hello", "not a kind of transcript"),
        pytest.param("t.tsv", "x" * (MAX_BYTES + 1), "too large", id="large"),
    ],
)
def test_refusals_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_transcript(tmp_path / name)


@pytest.mark.parametrize("suffix", TWO_WAY)
@given(st.floats(0, 1), st.binary(max_size=6), st.booleans())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, suffix, where, junk, cut):
    path = tmp_path_factory.mktemp("damage") / f"t.{suffix}"
    write_transcript(path, SAMPLE)
    content = path.read_bytes()
    at = int(where * len(content))
    path.write_bytes(content[:at] + junk + (b"" if cut else content[at + len(junk) :]))
    try:
        assert all(0 <= passage.start_s <= passage.end_s for passage in read_transcript(path))
    except InputError as error:
        assert "\n" not in str(error) and "café" not in str(error)


def test_a_textgrid_that_is_cut_short_is_refused(tmp_path):
    write_transcript(tmp_path / "t.TextGrid", SAMPLE)
    (tmp_path / "t.TextGrid").write_bytes((tmp_path / "t.TextGrid").read_bytes()[:-400])
    with pytest.raises(InputError, match="cut short"):
        read_transcript(tmp_path / "t.TextGrid")


def test_a_word_that_was_left_out_shares_its_neighbours_time():
    heard = [Word("the", 1, 1.25, "patient"), Word("cat", 1.25, 2.25, "patient")]
    words = timed_words([Passage("patient", 1, 2.25, "the um cat")], heard)
    assert words == (heard[0], Word("um", 1.25, 1.679, "patient", True), replace(heard[1], start_s=1.679))


@given(st.lists(st.sampled_from([*VOCABULARY, "to", "the"]), min_size=1, max_size=40))
def test_any_correction_stays_in_order_inside_its_passage(texts):
    words = timed_words([Passage("patient", 2.4, 6.1, " ".join(texts))], SAMPLE.words)
    assert [word.text for word in words] == texts
    times = [2.4, *(time_s for word in words for time_s in (word.start_s, word.end_s)), 6.1]
    assert times == sorted(times)


@pytest.mark.parametrize(
    ("names", "roles", "expected"),
    [
        (["Doctor", "PAR", "wife"], None, ["agent", "patient", "companion"]),
        (["agent", "caller"], None, ["agent", "patient"]),
        (["Patient", "pt"], None, ["patient", "patient"]),
        (["Subject", "Client"], None, ["speaker 1", "speaker 2"]),
        (["Pat", "Mary Jones"], None, ["speaker 1", "speaker 2"]),
        (["PAR0", "PAR1"], None, ["speaker 1", "speaker 2"]),
        (["A", "patient"], parse_roles("Patient, nurse"), ["patient", "agent"]),
    ],
)
def test_roles_from_names(names, roles, expected):
    assert [said.speaker for said in with_stated_roles([Passage(name, 0, 1) for name in names], roles)] == expected


def test_unnamed_speakers_take_the_roles_that_were_heard():
    heard = [Segment(0, 2, "agent"), Segment(2, 9, "patient")]
    passages = [Passage("A", 0, 2.5), Passage("B", 2.5, 8)]
    assert [said.speaker for said in with_heard_roles(passages, heard)] == ["agent", "patient"]
    with pytest.raises(InputError, match=r"C is.*`roles=`"):
        with_heard_roles([*passages, Passage("C", 8, 9)], heard)


def test_public_transcripts_are_read_or_refused_for_having_no_times(public_data):
    for path in (public_data / "transcripts" / "consultations").glob("*.TextGrid"):
        passages = with_stated_roles(read_transcript(path))
        assert {said.speaker for said in passages} == {"agent" if "doctor" in path.name else "patient"}
        words = timed_words(passages, [])
        assert len(words) > 200 and not any("<" in word.text for word in words)
    for path in (public_data / "transcripts" / "chat").glob("*.cha"):
        if path.name != "timed.cha":
            with pytest.raises(InputError, match="no times"):
                read_transcript(path)
    words = timed_words(with_stated_roles(read_transcript(public_data / "transcripts" / "chat" / "timed.cha")), [])
    assert next(word for word in words if word.filler) == Word("um", 17.455, 17.675, "patient", True)
    assert read_turns(public_data / "calls" / "call1.rttm")[0] == Passage("agent", 3.72, 6.39)
