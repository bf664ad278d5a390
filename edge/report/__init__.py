"""The clinician's report: one self-contained page of two A4 sheets, with the transcript after them."""

from edge.report.html import page, preload, render

__all__ = ["page", "preload", "render"]
