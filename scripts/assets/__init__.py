"""Builders of the word lists, prompts and pages that ship with memvoice."""
