"""From a dependency parse to events, and from events and clusters to chains."""
