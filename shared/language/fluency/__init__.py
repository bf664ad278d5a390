"""What counts as a response in a fluency task. docs/features.md states the rules."""
