"""Chooses among the candidate places."""
