import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.speech.roles.attribution import attribute
from edge.speech.setup import VoiceTurn
from edge.speech.voices.diariser import Diarisation
from edge.speech.words.packing import Spoken
from shared.interview.record import ALIKE_VOICES, ASKS_AND_ANSWERS, MISCOUNTED, SPEAKS_FOR_ANOTHER
from shared.runtime.errors import InputError

ASKED = ("What has brought you here?", "What did you do last weekend?", "Tell me about your school.", "Do you drive?")
TOLD = "I went to the market on Saturday, and then I made a pie for the family."
ABOUT_HIM = "He left the gas on last week, and his brother had to come round."


def heard(*remarks, known=None):
    """The words and turns of (voice, text) in a row, and when the voice "laptop" spoke."""
    spoken, turns, prompts_s, at = [], [], [], 0
    for voice, text in remarks:
        end = at + 30 * len(text.split())
        if voice == "laptop":
            prompts_s.append(at / 100)
        else:
            spoken += [Spoken(word, at + 30 * n, at + 30 * n + 30) for n, word in enumerate(text.split())]
            turns.append(VoiceTurn(at / 100, end / 100, voice))
        at = end + 100
    return spoken, Diarisation(turns, known or {}), prompts_s


def cast(*remarks, known=None):
    spoken, found, prompts_s = heard(*remarks, known=known)
    settled = attribute(spoken, found, prompts_s)
    roles = {t.voice: next(w.role for w in settled.words if w.start_s == t.start_s) for t in found.turns}
    return roles, settled.doubt


def rounds(*replies, asker="a"):
    return [remark for question in ASKED for remark in ((asker, question), *replies)]


@given(st.integers(1, 15), st.booleans())
def test_the_patient_is_whoever_is_asked_however_little_they_say(words, opens):
    talk = [("p", "Good morning.")] * opens + rounds(("p", " ".join(TOLD.split()[-words:])))
    assert cast(*talk) == ({"a": "agent", "p": "patient"}, None)


@pytest.mark.parametrize("asker", ["a", "laptop"])
@pytest.mark.parametrize("added", [TOLD, ABOUT_HIM])
def test_a_companion_who_says_far_more_is_not_the_patient(asker, added):
    roles, doubt = cast(*rounds(("p", "Not a lot."), ("c", added), asker=asker))
    assert (roles["p"], roles["c"], doubt) == ("patient", "companion", None)


@pytest.mark.parametrize("first", [TOLD, ABOUT_HIM])
@pytest.mark.parametrize("own", ["Not a lot.", "I can't remember."])
def test_a_companion_who_answers_first_is_never_taken_for_the_patient_in_silence(first, own):
    roles, doubt = cast(*rounds(("c", first), ("p", own)))
    assert roles["p"] == "patient" or doubt


def test_a_companion_who_gives_every_answer_is_in_doubt():
    assert "for someone else" in cast(*rounds(("c", ABOUT_HIM)), ("a", "Have you slept?"), ("c", ABOUT_HIM))[1]


def test_a_patient_who_speaks_at_length_stays_the_patient_beside_a_companion():
    roles, doubt = cast(*rounds(("p", TOLD), ("c", "He did, yes.")))
    assert (roles["p"], doubt) == ("patient", None)


def test_an_interviewer_who_only_prompts_is_not_the_patient():
    told = "The boy is on a stool. Is that his sister? She is reaching up, and the water is running over."
    talk = ("p", told), ("a", "Mm-hm."), ("p", told), ("a", "Anything else?"), ("p", "No."), ("a", "Okay, well done.")
    assert cast(*talk) == ({"a": "agent", "p": "patient"}, None)


@pytest.mark.parametrize(
    "urging", ["Good, keep them coming.", "There's no hurry.", "They can be from a farm.", "Anything else.", "Super."]
)
def test_whoever_gives_a_list_is_the_patient_though_nobody_asks(urging):
    talk = [("p", "Dog. Cat."), ("a", urging), ("p", "Um, a lion, tiger."), ("a", urging), ("p", "Hen.")]
    assert cast(*talk) == ({"a": "agent", "p": "patient"}, None)


@pytest.mark.parametrize(
    "replies",
    [
        [[("p", "Not sure."), ("c", TOLD)], [("c", TOLD), ("p", "Was it?")], [("c", TOLD), ("p", "She does.")]],
        [[("c", TOLD)], [("c", TOLD)], [("p", "I manage.")], [("c", TOLD)]],
        [[("c", TOLD)], [("c", TOLD), ("p", "Did I?")], [("c", TOLD)], [("c", TOLD)]],
        [[("p", "Memory.")], [("c", TOLD)], [("c", TOLD)], [("c", TOLD)]],
        [[("c", f"I'm his wife. {TOLD}")], [("c", TOLD)], [("c", TOLD)]],
    ],
)
def test_a_companion_who_talks_over_the_patient_is_never_taken_for_them_in_silence(replies):
    roles, doubt = cast(
        *(remark for asked, own in zip(ASKED, replies, strict=False) for remark in (("a", asked), *own))
    )
    assert roles["c"] != "patient" or doubt


def test_a_companion_who_agrees_now_and_then_raises_no_doubt():
    talk = [*rounds(("p", TOLD)), ("c", "That's right."), *rounds(("p", TOLD)), ("c", "Yes, on Saturday.")]
    assert cast(*talk) == ({"a": "agent", "p": "patient", "c": "companion"}, None)


def test_a_patient_may_ask_after_the_interviewer():
    chat = ("p", "Not a lot. And how are you, dear? Have you worked here long?"), ("a", "A few years.")
    assert settled_with([*rounds(("p", TOLD)), ("a", ASKED[0]), *chat, ("a", ASKED[1]), *chat]).doubt is None


@pytest.mark.parametrize("opening", [[], [("a", "Here is a drawing.")]])
@pytest.mark.parametrize("closing", ["Good to know.", "There's no rush."])
def test_whoever_describes_a_picture_is_the_patient_though_they_ask_the_only_question(opening, closing):
    told = "The boy is on a stool. What's that there? The girl is reaching up. The water is running over the sink."
    assert cast(*opening, ("p", told), ("a", closing)) == ({"a": "agent", "p": "patient"}, None)


def test_an_interviewer_who_reads_out_a_story_is_not_describing():
    story = "Anna was robbed on the High Street. She had four small children. The rent was due. The police helped her."
    talk = ("a", f"Listen to this story. {story} What can you remember?"), ("p", "A robbery.")
    assert cast(*talk) == ({"a": "agent", "p": "patient"}, None)


def test_an_interviewer_who_sets_a_task_without_asking_is_not_describing():
    setting = "The next task is about farms. There is one minute on the clock, and any beast at all will count."
    roles, doubt = cast(("a", setting), ("p", "Dog. Cat."))
    assert roles["p"] == "patient" or doubt


def test_two_may_interview():
    talk = [*rounds(("p", "Not a lot.")), *rounds(("p", "No."), asker="b")[2:]]
    assert cast(*talk) == ({"a": "agent", "b": "agent", "p": "patient"}, None)


def test_two_who_only_tell_are_in_doubt():
    assert cast(*[("a", TOLD), ("b", TOLD)] * 3)[1]
    assert cast(*[("a", "You get used to it as you age."), ("b", TOLD)] * 3)[1]


def test_a_sample_decides_and_a_latecomer_is_not_measured():
    talk = rounds(("patient", "No."), ("0", TOLD), asker="laptop")
    assert cast(*talk, known={"patient": "patient"}) == ({"patient": "patient", "0": "other"}, None)


def test_a_sample_by_someone_who_never_answers_is_in_doubt():
    assert cast(*rounds(("0", TOLD), asker="laptop"), known={"patient": "patient"})[1]


@pytest.mark.parametrize(("moved", "doubt"), [(slice(1, 4, 2), ALIKE_VOICES), (slice(0, 0), None)])
def test_a_rival_sorting_raises_a_doubt_only_if_it_changes_the_patients_words(moved, doubt):
    spoken, found, _ = heard(*rounds(("p", TOLD)))
    rival = [turn.voice.upper() for turn in found.turns]
    rival[moved] = "A" * len(rival[moved])
    settled = attribute(spoken, replace(found, rivals=[(0.4, rival)]))
    assert settled.doubt == doubt and (settled.sureness < 0.61) == bool(doubt)


def test_one_voice_that_asks_and_answers_is_in_doubt_but_a_patients_own_questions_are_not():
    for remarks, doubt in (
        (rounds(("a", "No.")), ASKS_AND_ANSWERS),
        ([("a", f"{TOLD} What was it called? Did I tell you that? Oh, what is the word?")], None),
    ):
        spoken, found, _ = heard(*remarks)
        assert attribute(spoken, replace(found, rivals=[(1, ["a"] * len(remarks))])).doubt == doubt


def settled_with(remarks, rival=None, chance=1.0, count=None):
    spoken, found, _ = heard(*remarks)
    return attribute(spoken, replace(found, rivals=[(chance, rival or [voice for voice, _ in remarks])], count=count))


@pytest.mark.parametrize("back", ["Can you say that again?", "What do you mean?", "Are you sure about that?"])
def test_a_patient_who_asks_back_is_no_interviewer(back):
    talk = [remark for question in ASKED for remark in (("a", question), ("p", back), ("a", question), ("p", "No."))]
    settled = settled_with(talk)
    assert settled.doubt is None
    assert [word.text for word in settled.words if word.role == "patient"] == [*back.split(), "No."] * 4


def test_a_patient_who_guesses_is_not_the_one_who_asks():
    test = {"Name the year.": "Nineteen ninety?", "And the month?": "Is it March?", "Repeat this word.": "Apple?"}
    talk = [remark for question, guess in test.items() for remark in (("a", question), ("p", guess))]
    assert cast(*talk) == ({"a": "agent", "p": "patient"}, None)


def test_whoever_answers_questions_about_him_is_not_the_patient():
    history = [("a", "Does he still drive?"), ("c", "No, I hid the keys in the end, and I sold the car.")] * 6
    talk = [*history, *rounds(("p", "Not a lot."))[:4]]
    assert cast(*talk) == ({"a": "agent", "c": "companion", "p": "patient"}, None)


@pytest.mark.parametrize(("asker", "known"), [("a", None), ("laptop", {"p": "patient"})])
@pytest.mark.parametrize(
    ("added", "doubt"),
    [
        ("He has been getting muddled, and he asks the same thing.", SPEAKS_FOR_ANOTHER),
        ("My son came with me. He has a new car, and he likes to drive it.", None),
        ("He rode to the castle, and he knocked on the door.", None),
        ("She's drying the dishes. She doesn't see the water on the floor.", None),
    ],
)
def test_a_companion_with_the_patients_own_voice_shows_in_the_words(asker, known, added, doubt):
    talk = [*rounds(("p", TOLD), asker=asker)[:4], *rounds(("p", f"{TOLD} {added}"), asker=asker)[4:]]
    assert cast(*talk, known=known)[1] == doubt


@pytest.mark.parametrize(
    "added", [ABOUT_HIM, "You didn't touch your breakfast today.", "You came to Scotland with us."]
)
def test_two_remarks_of_a_companions_are_a_doubt_unless_the_talk_is_long_but_one_is_not(added):
    last = ("a", ASKED[0]), ("p", f"Not a lot. {added}")
    assert cast(*rounds(("p", TOLD)) * 2, *last * 2)[1] == SPEAKS_FOR_ANOTHER
    assert cast(*rounds(("p", TOLD)) * 12, *last * 2)[1] is None
    assert cast(*rounds(("p", TOLD)), *last)[1] is None


def test_one_voice_is_in_doubt_though_only_some_of_its_questions_were_heard_as_questions():
    unmarked = [("a", "Which tablets do take."), ("a", TOLD), ("a", "Any hobbies."), ("a", TOLD)]
    talk = [*unmarked, ("a", ASKED[0]), ("a", TOLD), *unmarked, ("a", ASKED[1]), ("a", TOLD)]
    assert settled_with(talk).doubt == ASKS_AND_ANSWERS


def test_a_count_that_hides_a_voice_is_in_doubt():
    three = rounds(("p", "Not a lot."), ("c", TOLD))
    two = [(voice.replace("c", "p"), text) for voice, text in three]
    assert settled_with(two, [voice for voice, _ in three], 0.5, count=2).doubt == MISCOUNTED


def test_an_interviewer_alone_is_not_taken_for_the_patient_in_silence():
    talk = [("a", "Hello. We open at nine. Is there anything else I can help you with? Have a good day.")]
    assert settled_with(talk).doubt == ASKS_AND_ANSWERS


def test_roles_for_the_wrong_number_of_voices_are_refused():
    with pytest.raises(InputError, match="names 1 voices, but 2"):
        attribute(*heard(*rounds(("p", TOLD))), roles=["patient"])


def test_in_real_consultations_the_doctor_asks_and_the_patient_is_found(public_data):
    doctors = sorted((public_data / "transcripts" / "consultations").glob("*_doctor.TextGrid"))
    assert doctors
    for doctor in doctors:
        said = [
            (float(start_s), who, text)
            for who in ("doctor", "patient")
            for start_s, marked in re.findall(
                r'xmin = (\S+)\s+xmax = \S+\s+text = "(.+)"',
                doctor.with_name(doctor.name.replace("doctor", who)).read_text(),
            )
            if (text := re.sub("<.*?>", "", marked).strip())
        ]
        assert cast(*(remark[1:] for remark in sorted(said))) == ({"doctor": "agent", "patient": "patient"}, None)
