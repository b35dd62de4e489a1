"""The accurate encoder, which runs in PyTorch on the lower layers of en_core_web_trf."""
