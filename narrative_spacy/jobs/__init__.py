"""`extract` as resumable jobs, one for each shard, and the engines that run them."""
