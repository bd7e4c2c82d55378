"""Finds toponyms, people, organisations and events in text, and the candidate places for each name."""
