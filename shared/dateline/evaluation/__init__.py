"""Scores resolutions against labelled corpora."""
