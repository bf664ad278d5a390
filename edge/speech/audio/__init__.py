"""Files and streams as 16 kHz sound on one clock, with its log and what is missing from it."""
