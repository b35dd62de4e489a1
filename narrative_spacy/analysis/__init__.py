"""What a corpus or a model holds, for people to read: scripts, search, rules and tables."""
