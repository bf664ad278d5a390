import pytest

from edge.transcripts.task_file import read_task_file
from shared.interview.script import read_script
from shared.runtime.errors import InputError


def test_a_task_file_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "tasks.csv"
    path.write_text("Tasks\nQuestion;Start;End\n;(s);(s)\nP words;1:40;2:40\n\nANIMALS;10,5;70,5\n")
    found = [(q.id, q.answer_s, q.end_s, q.timer_s) for q in read_task_file(path, read_script())]
    assert found == [("animals", 10.5, 70.5, 60), ("p_words", 100, 160, 60)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("0,9,fruit", "names no question"),
        ("9,3,news", "not before"),
        ("0,9,news\n5,20,jobs", "overlap"),
        ("", "lists no answers"),
    ],
)
def test_a_bad_task_file_is_refused(tmp_path, rows, cause):
    (tmp_path / "tasks.csv").write_text(f"start,end,question\n{rows}\n")
    with pytest.raises(InputError, match=cause):
        read_task_file(tmp_path / "tasks.csv", read_script())


def test_a_row_can_say_which_picture_was_shown(tmp_path):
    (tmp_path / "tasks.csv").write_text("start,end,question\n0,9,Cookie\n")
    (asked,) = read_task_file(tmp_path / "tasks.csv", read_script())
    assert (asked.task, asked.units) == ("picture", "cookie-theft")
