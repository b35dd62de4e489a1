"""Text readers, chain files, shards, and the engines that run them."""
