import pytest

from tests.coref.passages import completed, marked_groups, resolved

PAUSE = "Somebody sang and nobody listened. " * 12

APART = [
    "Ann shook her head1. Tom nodded his head2.",
    f"Ann shook her head1. {PAUSE}Tom nodded his head2.",
    "Tom raised his hand1. Bill raised his hand2.",
    "The king drew his sword1. The cook laughed. The cook drew his sword2.",
    "Mr. Holt's hat1 was wet. Mrs. Holt's hat2 was dry.",
    f"John Smith's horse1 won. {PAUSE}Mary Smith's horse2 lost.",
    "Tom's horse1 was lame. Ann saddled her horse2.",
    "Ann hurt her hand1. The hand1 bled. Tom hurt his hand2.",
    '"My head1 aches," said Ann. "My head2 aches too," said Tom.',
    '"My boat1 is fast," said Ann. "Your boat2 is slow," she told Tom.',
    "The soldiers raised their flag1. The king raised his flag2.",
    "Ann kissed her mother1. Tom wrote to his mother2.",
    "Ann called her friend1. The friend1 came, and she sang. Tom called his friend2.",
    "The horse1 of the king fell. The horse2 of the queen ran on.",
    "The king1 of France sailed. The king2 of Spain waited.",
]
TOGETHER = [
    "Ann shook her head1. Then she lifted her head1.",
    "Tom's horse1 was lame. Tom sold his horse1.",
    "The horse1 of the king fell. Then the horse1 of the king rose.",
]


@pytest.mark.parametrize("resolver", [resolved, completed])
@pytest.mark.parametrize("passage", APART + TOGETHER, ids=lambda passage: passage[:40])
def test_a_noun_goes_with_its_owner(nlp, passage, resolver):
    found, wanted = marked_groups(nlp, passage, resolver)
    assert found == wanted


def test_two_of_one_family_may_share_a_relative(nlp):
    passage = "Ann Holt kissed her mother1. Then Tom Holt kissed his mother1."
    found, wanted = marked_groups(nlp, passage, resolved)
    assert found == wanted
