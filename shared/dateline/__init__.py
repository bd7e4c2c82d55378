"""Dateline finds the place names in text and says which place each one means."""
