"""The one exception for faults that a user can mend."""


class NarrativeError(ValueError):
    """Bad input or set-up. The message is one line: the file or setting, the cause, what to do."""
