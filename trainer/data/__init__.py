"""Rows of numbers, who goes where, and the averages that may be taken of them."""
