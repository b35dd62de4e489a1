"""Script induction: sets of events that belong together, partially ordered."""
