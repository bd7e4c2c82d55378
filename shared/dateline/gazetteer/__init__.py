"""The places and their names: compiled once, then memory-mapped."""
