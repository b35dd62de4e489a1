"""The document view, graphs of scripts, and the output in a terminal."""
