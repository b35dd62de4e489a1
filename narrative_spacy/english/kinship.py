"""Nouns for relatives, and how they relate to each other."""

KIN = {
    noun: relation
    for relation, nouns in {
        "parent": "father mother stepfather stepmother",
        "spouse": "husband wife bride bridegroom boyfriend girlfriend",
        "child": "son daughter stepson stepdaughter",
        "sibling": "brother sister stepbrother stepsister",
        "grandparent": "grandfather grandmother",
        "uncle": "uncle aunt",
        "nephew": "nephew niece grandson granddaughter",
        "master": "master mistress",
    }.items()
    for noun in nouns.split()
}
"""The relation that each noun for a relative names."""
INVERSE_RELATIONS = {"parent": "child", "child": "parent", "spouse": "spouse", "sibling": "sibling"}

SOLE_RELATIVES = {
    "wife": ("husband",),
    "husband": ("wife",),
    "father": ("son", "daughter", "child"),
    "mother": ("son", "daughter", "child"),
    "stepmother": ("stepson", "stepdaughter"),
    "grandfather": ("grandson", "granddaughter", "grandchild"),
    "grandmother": ("grandson", "granddaughter", "grandchild"),
    "uncle": ("nephew", "niece"),
    "aunt": ("nephew", "niece"),
    "boyfriend": ("girlfriend",),
    "girlfriend": ("boyfriend",),
    "master": ("servant",),
    "mistress": ("servant", "maid"),
}
"""Relatives of whom a character mostly has one, each with what that character is to them."""
