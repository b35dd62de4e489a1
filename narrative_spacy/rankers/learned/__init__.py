"""The `learned` ranker: a small attention model over event and word embeddings."""
