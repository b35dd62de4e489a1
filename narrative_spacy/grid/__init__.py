"""Both papers' experiments on any chains, and which of their findings hold there."""
