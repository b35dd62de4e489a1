"""Read coreference labels, and train the built-in resolver's networks on them."""
