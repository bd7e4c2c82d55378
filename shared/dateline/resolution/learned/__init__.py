"""The default method: one learned ranker over all the evidence."""
