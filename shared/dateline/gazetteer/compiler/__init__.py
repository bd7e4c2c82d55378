"""Turns records into a stored gazetteer, in memory that grows with the places and not with their names."""
