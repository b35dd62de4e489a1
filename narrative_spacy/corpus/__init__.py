"""The fields of an event, and chains in memory, in Parquet shards and in other files."""
