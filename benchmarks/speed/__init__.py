"""Dateline's speed through each interface, beside the baseline."""
