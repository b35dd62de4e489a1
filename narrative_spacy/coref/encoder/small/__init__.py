"""The default encoder, a small student of the transformer encoder that runs in NumPy."""
