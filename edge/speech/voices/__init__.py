"""Whose each phrase is. `diariser.py` says what a diariser must do, and `speakers.py` is ours."""
