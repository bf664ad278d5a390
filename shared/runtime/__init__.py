"""Plumbing: files, pretrained models, jobs and errors."""
