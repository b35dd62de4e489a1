"""The NumPy layers that the resolver's small encoder and the reader share."""
