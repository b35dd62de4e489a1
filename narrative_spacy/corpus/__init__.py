"""The one event schema, and chains in memory, in shards and in other files."""
