"""Failures that a user can mend. Each message gives the cause and, where there is one, the remedy."""


class DatelineError(Exception):
    """Shown to the user as one line, without a traceback."""


class DocumentError(DatelineError):
    """One document cannot be read. The others are unaffected."""


class FormatError(DatelineError):
    """A stored gazetteer, network or model is missing, damaged or of an unknown version."""
