"""Finds toponyms, people, organisations and events in text, and the candidate places for each name."""

from dateline.tagging.tagger import Tagger

__all__ = ["Tagger"]
