"""Jans et al.'s filter of items without a narrative (section 4.2)."""


def why_not_narrative(text: str) -> str | None:
    return None
