"""What is said in the pieces. `recogniser.py` says what a recogniser must do, and `whisper.py` is one."""
