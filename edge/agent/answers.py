"""The waiting rule at work: how the agent takes one answer, and gives one timed task."""

import numpy as np

from edge.agent.dialogue import Dialogue
from edge.agent.sounds import STOP_TONE, Cue, phrase, reading_s
from shared.interview import SAMPLE_RATE
from shared.interview.waiting import WAITING
from shared.language.agent_phrases import PHRASES

PATIENCE_S = {"more": WAITING.reply_s, "take_time": WAITING.reply_s, "thanks": WAITING.last_word_s}
FRESH_START_S = 20.0  # a patient who asks again within this, with no word said, did not take the task in
LAST_SECONDS = 5.0  # of a task, in which the agent keeps quiet
GAP_S = 1.0  # the agent speaks only into a silence, as words under its voice are lost
AFTER_TIME_UP_S = 2.0


def take_answer(dialogue: Dialogue, cue: Cue) -> None:
    """Ask, and return when the answer is over."""
    _ask(dialogue, cue)
    used: set[str] = set()
    while (wish := dialogue.listen()) != "next":
        if wish in ("repeat", "unmuted"):
            if wish == "repeat" and dialogue.question:
                dialogue.log("repeat")
            _ask(dialogue, cue)
            used = set()
            continue
        if dialogue.replied:
            dialogue.show(remark="")
        patience_s = WAITING.silence_s if dialogue.replied else PATIENCE_S.get(dialogue.nudged or "", WAITING.silence_s)
        if wish == "done" or dialogue.quiet_s >= patience_s:
            if dialogue.nudged == "thanks" and not dialogue.replied:
                return
            nudge = "more" if dialogue.answered else "take_time"
            nudge = "thanks" if wish == "done" or nudge in used else nudge
            if nudge in used:
                return
            used.add(nudge)
            dialogue.nudge(nudge)


def _ask(dialogue: Dialogue, cue: Cue) -> None:
    dialogue.show(remark="")
    dialogue.say_whole(cue.sound)
    if not len(cue.sound):
        dialogue.allow(reading_s(cue.prompt))
    dialogue.asked = True


def give_task(dialogue: Dialogue, cue: Cue, timer_s: float) -> None:
    """The timer runs its whole time, whatever is said, unless the task is skipped."""
    end_s = _run_timer(dialogue, cue, timer_s, FRESH_START_S) or _run_timer(dialogue, cue, timer_s, 0.0)
    dialogue.show(text=PHRASES["time_up"], remark="", activity="time_up", buttons=("next",))
    with dialogue.aside(end_s):  # words after the tone belong to neither the task nor the conversation
        dialogue.say(np.concatenate([STOP_TONE, np.zeros(SAMPLE_RATE // 4, np.float32), phrase("time_up")]))
        while dialogue.listen() != "next" and dialogue.quiet_s < AFTER_TIME_UP_S:
            pass


def _run_timer(dialogue: Dialogue, cue: Cue, timer_s: float, fresh_start_s: float) -> float:
    """Return when the time was up, or 0 if the task is to start afresh."""
    dialogue.asked, dialogue.timer_end_s = False, None
    dialogue.show(remark="")
    dialogue.say_whole(cue.sound, "timer_start")
    dialogue.asked = True
    dialogue.timer_end_s = end_s = dialogue.said_s + timer_s
    try:
        while (left_s := end_s - dialogue.room.position_s) > 0:
            wish = dialogue.listen()
            if wish == "repeat":
                dialogue.log("repeat")
            if wish in ("repeat", "unmuted") and not dialogue.answered and timer_s - left_s < fresh_start_s:
                return 0.0
            if wish == "repeat":
                dialogue.say(cue.reminder[: round(max(left_s - LAST_SECONDS, 0) * SAMPLE_RATE)], "nudge")
            elif wish in ("next", "done") or dialogue.quiet_s >= WAITING.encourage_s:
                dialogue.show(remark=PHRASES["keep_going"])
                if dialogue.quiet_s >= GAP_S and left_s > LAST_SECONDS:
                    dialogue.nudge("keep_going")
        return end_s
    finally:
        dialogue.log("timer_stop", min(end_s, dialogue.room.position_s))
