"""All that is English: fillers, cues, word lists and the tagger."""
