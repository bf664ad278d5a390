"""How an answer is ended. It bounds the pauses that can be measured, so it is part of the recipe."""

BY_HAND = "by-hand"  # someone presses a key or a button
ANSWER_ENDING = BY_HAND
