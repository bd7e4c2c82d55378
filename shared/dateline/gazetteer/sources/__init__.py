"""Readers that yield records."""
