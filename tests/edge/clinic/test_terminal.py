"""`edge listen --no-agent` at a real terminal."""

import os
import select
import subprocess
import time

import pytest

from scripts.simulator.visit import EDGE, lines
from shared.interview import SAMPLE_RATE, read_interview

SCRIPT = """
name = "short"
prompts = [
    {id = "weekend", text = "Your weekend?"},
    {id = "news", text = "The news?"},
    {id = "animals", text = "Animals?", task = "animals", timer_s = 1},
]
"""


class Keyboard:
    def __init__(self, terminal):
        self.terminal, self.unread = terminal, ""

    def see(self, text):
        deadline = time.monotonic() + 120
        while text not in self.unread:
            assert time.monotonic() < deadline, f"{text!r} never came after {self.unread[-300:]!r}"
            if select.select([self.terminal], [], [], 1)[0]:
                self.unread += os.read(self.terminal, 4096).decode(errors="replace")
        self.unread = self.unread.partition(text)[2]

    def answer(self, text, keys):
        self.see(text)
        os.write(self.terminal, keys.encode())


def test_a_person_interviews_and_marks_the_questions(room, tmp_path):
    pty, termios = map(pytest.importorskip, ("pty", "termios"))
    (tmp_path / "script.toml").write_text(SCRIPT)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (24, 100))
    options = ["--whisper", "base.en", "--script", tmp_path / "script.toml", "--out", tmp_path / "out", "--sex", "f"]
    environment = os.environ | room.environment | {"TERM": "xterm"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([EDGE, "listen", "--no-agent", *options], env=environment, **streams) as process:
        try:
            keyboard = Keyboard(ours)
            keyboard.answer("Subject code", "007\n")
            keyboard.answer("Age", "seventy\n")
            keyboard.answer("must be a number", "70\n\nEnglish\ny\nn\nn\ny\ny\n")
            keyboard.answer("let the patient talk", "\n")
            room.say(lines().voices["patient"])
            keyboard.answer("let the interviewer talk", "\n")
            room.say(lines().voices["other"])
            keyboard.answer("Enter: first question", "\n")
            keyboard.see("Your weekend?")
            room.say(lines().answers["weekend"][: 4 * SAMPLE_RATE])
            keyboard.see("patient: ")  # while the interview is still going on
            keyboard.answer("lag ", "\n")
            keyboard.answer("question 2 of 3", "s")
            keyboard.answer("question 3 of 3", "t")
            keyboard.answer("Time is up", "p")
            keyboard.answer("PAUSED", "q")
            keyboard.see("report.html")
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert termios.tcgetattr(theirs)[3] & termios.ECHO
    (folder,) = (tmp_path / "out").iterdir()
    interview = read_interview(folder / "interview.json")
    visit = interview.visit
    assert (visit.subject, visit.age, visit.sex, visit.education, visit.hearing_problem) == ("007", 70, "F", None, True)
    assert visit.consented == ("patient", "agent")
    assert [question.id for question in interview.questions] == ["weekend", "animals"]
    assert 1 <= interview.questions[1].end_s - interview.questions[1].answer_s < 3
