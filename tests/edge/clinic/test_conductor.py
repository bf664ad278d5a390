"""The agent on a simulated clock, hearing recorded speech with its real detector."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from edge.agent.hearing import words_in
from edge.agent.sounds import load_cues, phrase
from edge.speech.audio import log
from edge.speech.timeline import with_pauses
from scripts.simulator.rehearsal import Rehearsal
from scripts.simulator.visit import lines
from shared.features.turns import find_turns
from shared.interview import SAMPLE_RATE, Interview, Segment, Visit, Word
from shared.interview.events import question_numbers, spans
from shared.interview.measured import measured_part
from shared.interview.script import DEFAULT_SCRIPT, read_script
from shared.language.spoken_commands import command_in

SCRIPT = read_script()
CUES = {cue.prompt.id: cue for cue in load_cues(SCRIPT, DEFAULT_SCRIPT.parent)}
WORDS = 0.1 * phrase("more")  # 1.3 s of speech, which is taken for whatever `heard` says
THATS_ALL = 0.1 * phrase("commands")[-round(0.85 * SAMPLE_RATE) :]


def rehearsal(*ids, heard=(), introduced=False, **replies):
    options = {name: replies.pop(name) for name in ("noise_db", "echo", "read") if name in replies}
    texts = iter(heard)
    room = Rehearsal([CUES[name] for name in ids], replies, **{"read": lambda sound: next(texts, "words")} | options)
    if not introduced:
        room.press("skip", 2.6)
    return room


def keys(room):
    return [(event.kind, event.question) for event in room.events if event.kind in ("question", "repeat", "skip")]


def nudges(room):
    return [name for name, _ in room.nudges]


def asides(room):
    return [(start.at_s, stop_s) for start, stop_s in spans(room.events, "aside_start", "aside_stop", room.now_s)][1:]


def placed(room, words=()):
    return log.questions(room.events, SCRIPT, room.now_s, words)


def test_it_greets_practises_and_moves_on_with_no_key():
    room = rehearsal("news", "jobs", introduced=True, news=lambda room: room.speak(WORDS))
    room.replies[None] = lambda room: room.speak(WORDS)
    room.run()
    assert nudges(room) == ["more", "thanks", "more", "thanks", "take_time", "thanks"]
    assert keys(room) == [("question", "news"), ("question", "jobs")]
    ((start, stop_s),) = spans(room.events, "aside_start", "aside_stop", room.now_s)
    assert start.at_s == 0
    assert 40 < stop_s <= placed(room)[0].start_s


@trials(max_examples=4)
@given(pauses_s=st.lists(st.floats(1, 11), min_size=1, max_size=2), gain=st.sampled_from([1, 0.03]))
def test_an_answer_with_long_pauses_is_neither_cut_nor_interrupted(pauses_s, gain):
    speech = gain * lines().voices["patient"][SAMPLE_RATE : 2 * SAMPLE_RATE]
    answer = np.concatenate([part for pause_s in pauses_s for part in (np.zeros(int(pause_s * SAMPLE_RATE)), speech)])
    ends_s = []
    room = rehearsal("news", news=lambda room: ends_s.append(room.speak(answer, 0)), noise_db=-72).run()
    assert room.nudges[0][0] == "more"
    assert room.nudges[0][1] > ends_s[0] + 11


@pytest.mark.parametrize("nudge", ["more", "thanks"])
def test_an_answer_that_resumes_after_a_nudge_goes_on(nudge):
    room, ends_s = rehearsal("news", news=lambda room: room.speak(WORDS)), []
    room.on_nudge[nudge] = lambda: ends_s.append(room.speak(np.tile(WORDS, 5), 0.5))
    assert room.run().now_s > ends_s[0] + 11
    assert nudges(room) == ["more", "thanks"]


def test_a_real_command_is_obeyed_and_set_aside():
    ends_s = []
    room = rehearsal(
        "news",
        news=lambda room: ends_s.extend([room.speak(np.tile(WORDS, 2)), room.speak(THATS_ALL, 5)]),
        read=words_in,
    )
    room.run()
    assert nudges(room) == ["thanks"]
    ((start_s, stop_s),) = asides(room)
    assert ends_s[0] < start_s < ends_s[1] - 0.7 < ends_s[1] - 0.1 < stop_s


def test_saying_it_again_is_asked_for_by_voice():
    room = rehearsal("news", heard=["Pardon?"], news=lambda room: room.speak(WORDS)).run()
    assert keys(room) == [("question", "news"), ("repeat", "news")]
    assert nudges(room) == ["take_time", "thanks"]  # a command is no answer
    assert len(asides(room)) == 1


def test_a_command_that_the_patient_goes_on_from_is_part_of_the_answer():
    def answer(room):
        return [room.speak(WORDS, after_s) for after_s in (1, 4, 7.5)]

    room = rehearsal("news", heard=["I watched the rugby and", "that's all", "I saw."], news=answer).run()
    assert (nudges(room), asides(room)) == (["more", "thanks"], [])


def test_no_is_an_answer_to_a_question_and_a_command_after_anything_more():
    room = rehearsal("money", heard=["No.", "No."], money=lambda room: room.speak(WORDS))
    room.on_nudge["more"] = lambda: room.speak(WORDS)
    room.run()
    ((start_s, _),) = asides(room)
    assert room.nudges[0][1] < start_s < room.nudges[1][1] < start_s + 6


@pytest.mark.parametrize(
    ("said", "command"),
    [
        ("Um, could you say that again, please?", "repeat"),
        ("Sorry, what was the question?", "repeat"),
        ("That\u2019s all. That's all.", "done"),
        ("I think that's about it, thank you.", "done"),
        ("That's all I did on Sunday.", None),
        ("I went shopping and that's all.", None),
        ("My wife has to say that again and again.", None),
        ("I don't know.", None),
        ("Nothing.", None),
        ("", None),
    ],
)
def test_only_a_whole_utterance_is_a_command(said, command):
    assert command_in(said) == command


def test_pardon_is_a_word_that_begins_with_p():
    room = rehearsal(
        "p_words", heard=["Pardon."], p_words=lambda room: (room.speak(WORDS), room.press("stop", 6))
    ).run()
    assert (keys(room), asides(room)) == ([("question", "p_words")], [])


def test_the_wait_before_a_nudge_is_no_pause_and_a_command_is_no_word(settings):
    said = {}

    def say(room, text, after_s):
        end_s = room.speak(WORDS, after_s)
        said[text] = Word(text, end_s - 1.3, end_s, "patient")

    room = rehearsal(
        "news",
        heard=["one", "two", "three", "That's all."],
        news=lambda room: (say(room, "one", 1), say(room, "two", 11.3)),
    )
    room.on_nudge["more"] = lambda: (say(room, "three", 1), say(room, "all", 4))
    room.run()
    segments = [Segment(word.start_s, word.end_s, "patient") for word in said.values()]
    segments += [
        Segment(start.at_s, stop_s, "agent") for start, stop_s in spans(room.events, "agent_start", "agent_stop", 999)
    ]
    segments = tuple(sorted(segments, key=lambda part: part.start_s))
    whole = Interview(Visit("P1"), settings.recipe, room.now_s, tuple(said.values()), segments)
    measured = measured_part(with_pauses(replace(whole, questions=placed(room), log=tuple(room.events))))
    assert [turn.tokens for turn in find_turns(measured, "patient")] == [["one", "two"], ["three"]]
    assert [pause.end_s - pause.start_s for pause in measured.pauses] == [pytest.approx(9, abs=0.1)]
    assert [part.role for part in measured.segments].count("agent") == 1


@pytest.mark.parametrize(("button", "gap_s"), [("skip", 0.25), ("skip", 2.0), ("next", 1.3), ("next", 3.0)])
def test_two_taps_pass_one_question(button, gap_s):
    def tap_twice(room):
        room.press(button, 1)
        room.press(button, 1 + gap_s)

    room = rehearsal("news", "reason", "jobs", news=tap_twice, reason=lambda room: room.press("stop", 1)).run()
    assert [key for key in keys(room) if key[1] != "news"] == [("question", "reason")]


def test_an_answer_is_kept_when_skip_follows_it_and_numbers_hold():
    skip = partial(Rehearsal.press, button="skip", after_s=4)
    room = rehearsal("news", "jobs", "money", news=skip, jobs=skip, money=skip).run()
    jobs_s = next(event.at_s for event in room.events if event.kind == "skip" and event.question == "jobs")
    (kept,) = placed(room, [Word("Baker.", jobs_s - 2, jobs_s - 1, "patient")])
    assert (kept.id, question_numbers(room.events)[kept.id]) == ("jobs", 2)


def test_back_returns_to_a_question_but_not_to_a_task_that_was_begun():
    def go_back(room):
        room.press("back", 1)
        room.press("next", 8)
        room.press("next", 16)

    room = rehearsal(
        "news",
        "animals",
        "jobs",
        news=lambda room: room.press("next", 1),
        animals=lambda room: room.press("skip", 3),
        jobs=go_back,
    ).run()
    assert [question for kind, question in keys(room) if kind == "question"] == [
        "news",
        "animals",
        "jobs",
        "news",
        "jobs",
    ]
    assert [question.id for question in placed(room)] == ["news", "news", "jobs"]


def test_a_word_task_lasts_its_minute_whatever_is_pressed_or_said():
    screens = []

    def name_animals(room):
        room.speak(WORDS, 2)
        room.speak(WORDS, 6)
        room.press("repeat", 20)
        room.press("next", 32)
        room.after(61, lambda: screens.append(room.conductor.dialogue.screen()))

    room = rehearsal("animals", heard=["Cat.", "That's all."], animals=name_animals).run()
    (task,) = placed(room)
    assert task.end_s - task.answer_s == pytest.approx(60, abs=0.002)
    assert [round(at_s - task.answer_s, -1) for _, at_s in room.nudges] == [10, 40, 50]
    assert set(nudges(room)) == {"keep_going"}
    assert screens[0].text == "Time is up. Thank you."
    assert asides(room)[-1] == (task.end_s, pytest.approx(room.now_s, abs=0.1))


def test_a_word_task_that_was_not_taken_in_starts_afresh_once():
    room = rehearsal("animals", animals=lambda room: [room.press("repeat", after_s) for after_s in (3, 16)]).run()
    (task,) = placed(room)
    assert [event.kind for event in room.events].count("timer_start") == 2
    assert task.end_s - task.answer_s == pytest.approx(60, abs=0.002)


@pytest.mark.parametrize(
    ("microphone", "gain", "within_s"),
    [({}, 0, 3), ({"noise_db": None}, 0, 16), ({"noise_db": -40}, 0.02, 16)],
    ids=["plain", "suppresses noise", "hisses when muted"],
)
def test_a_muted_microphone_pauses_the_visit_and_the_question_is_asked_again(microphone, gain, within_s):
    muted_s = []

    def mute(room):
        room.after(4, lambda: (setattr(room, "gain", gain), muted_s.append(room.now_s)))
        room.speak(WORDS, 3)

    room = rehearsal("news", introduced=True, news=mute, **microphone)
    room.replies[None] = lambda room: room.press("skip")
    room.run()
    (paused,) = [event for event in room.events if event.kind == "pause"]
    assert "muted" in room.problem
    assert 0 < paused.at_s - muted_s[0] < within_s
    assert any(event.kind == "agent_start" and 0 <= event.at_s - paused.at_s < 1 for event in room.events)


def test_a_microphone_that_suppresses_noise_is_not_taken_for_a_muted_one():
    room = rehearsal("news", "jobs", news=lambda room: room.speak(WORDS), noise_db=None).run()
    assert not room.problem


def test_a_question_in_which_nothing_at_all_is_heard_is_not_passed_over():
    room = rehearsal("news", "jobs", noise_db=None, echo=0)
    room.on_pause = lambda: room.conductor.dialogue.press("stop")
    assert keys(room.run()) == [("question", "news")]
    assert "muted" in room.problem
