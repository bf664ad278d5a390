"""Where the speech lies, cut into pieces of one voice each."""
