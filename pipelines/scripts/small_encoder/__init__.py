"""Training the small encoder of the resolver on text that the transformer encoder labels."""
