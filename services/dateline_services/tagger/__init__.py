"""The tagger service: a Faust agent from documents to tagged documents, at least once and in order."""
