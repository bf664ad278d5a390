"""Score the edge pipeline on reference recordings, beside stock faster-whisper."""
