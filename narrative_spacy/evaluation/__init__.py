"""The narrative cloze test and its metrics."""
