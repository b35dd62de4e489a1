"""`ScriptModel`, the reader, and the predictions that the two make together."""
