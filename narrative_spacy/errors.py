"""The one exception for errors that a user can fix."""


class NarrativeError(ValueError):
    """Bad input or set-up. The message is one line: the file or setting, the cause, what to do."""
