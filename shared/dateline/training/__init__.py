"""Rebuilds the shipped models from labelled files."""
