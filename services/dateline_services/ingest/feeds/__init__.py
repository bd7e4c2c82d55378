"""Polling RSS and Atom feeds."""
