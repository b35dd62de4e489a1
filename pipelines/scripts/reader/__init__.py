"""Training the reader. Only this folder needs PyTorch."""
