"""Training the transformer encoder of the resolver: its adapters and its ranker."""
