"""An extraction as resumable jobs, one a shard, and the engines that run them."""
