"""`ScriptModel`: counts and rankers together, and the predictions that they give."""
