"""The document view, graphs of scripts, and the terminal."""
