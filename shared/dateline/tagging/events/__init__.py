"""Finds events, verbs and event nouns, with the toponyms, people and organisations that take part in them."""

from dateline.tagging.events.finder import EventFinder
from dateline.tagging.events.participants import Spans

__all__ = ["EventFinder", "Spans"]
