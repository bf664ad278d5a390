"""What the words of an interview say about who is speaking. The patterns are for lower-case text."""

import re

ASKING = re.compile(r"\?|\b(?:tell me|please|can you|could you|would you|do you|did you|have you|i'd like you)\b")
LISTENER = re.compile(r"\b(?:you|your|you're|you've|yourself)\b")
SELF = re.compile(r"\b(?:i|my|i'm|i've|myself)\b")
SOMEONE_ELSE = re.compile(r"\b(?:he|she|he's|she's|his|her|him|mum|mom|dad)\b")
POLITENESS = re.compile(r"\b(?:thank you|you know|you too|you see|mind you)\b")
