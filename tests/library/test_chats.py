"""Who wrote each line of a chat, in every app's layout."""

import pytest

from stego.finding.unwrapping import lines
from tests.library.chats import LAYOUTS

every_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)

TALK = [
    ("Ana", "Are you two coming on Saturday? I can't find the tickets & I'm getting worried."),
    ("Mark Lee", "yes"),
    ("Mark Lee", "They're in the blue folder, under the map."),
    ("Zoë", "Which one is that? " + "There are so many folders in that house that I never know. " * 3 + "Tell me."),
    ("Ana", "ok"),
    ("Ana", "Found them"),
    ("Ana", "Thanks, both of you!"),
]
OWN_SENTENCES = [
    "See you at 9:30",
    "See you at  9:30 PM",
    "Let's say — at 9:30",
    "Dinner — 7:30 PM",
    "9:30 suits me: see you there",
    "10:15 - bus: the one from the station",
    "The train is at 18:45, [platform 2]",
    "Note: bring 2.50 for the locker",
    "Today",
]
OWN_IDS = range(len(OWN_SENTENCES))


def said(text):
    """Without WhatsApp's notice about encryption, which is not in anyone's name."""
    return [(line.speaker, line.text) for line in lines(text) if line.text.strip() and "encrypted" not in line.text]


@every_layout
@pytest.mark.parametrize("days", [1, 20])
def test_every_message_and_nothing_else(layout, days):
    assert said(layout(TALK * days)) == TALK * days


@every_layout
def test_where_messages_open(layout):
    found = [line for line in lines(layout(TALK)) if line.text.strip()]
    # Telegram on a phone has only a blank line between one speaker's messages, as between one message's paragraphs.
    expected = found if layout.__name__ != "telegram_phone" else [found[0], found[1], found[3], found[4]]
    assert all(line.opens_message and not line.quoted for line in expected)


@every_layout
@pytest.mark.parametrize("sentence", OWN_SENTENCES, ids=OWN_IDS)
def test_a_senders_own_sentence_is_no_heading(layout, sentence):
    talk = [*TALK[:2], ("Mark Lee", sentence), *TALK[2:4], ("Ana", sentence.replace("Dinner", "Tea")), *TALK[4:]]
    assert said(layout(talk)) == talk


@every_layout
def test_a_message_of_several_lines(layout):
    talk = [*TALK[:3], ("Zoë", "We need three things.\nBread, milk and tea."), *TALK[4:]]
    assert said(layout(talk))[3:5] == [("Zoë", "We need three things."), ("Zoë", "Bread, milk and tea.")]


@pytest.mark.parametrize("sentence", OWN_SENTENCES, ids=OWN_IDS)
def test_own_sentences_without_a_chat(sentence):
    rows = ["Hello there.", sentence, "I will bring the cake.", "Or come at 10:15", "Bye for now."]
    assert said("\n".join(rows)) == [("", row) for row in rows]


@pytest.mark.parametrize(
    "heading",
    [
        "02.01.27, 21:41 - Ana: ",
        "2/1/2027, 9:41 p. m. - Ana: ",
        "[2027-01-02 21:41:07] ~\u202fAna: ",
        "[2.1.2027 21.41.07] Ana: ",
        "21:41 <Ana> ",
        "1/2/27,\xa09:41\xa0PM\xa0-\xa0Ana:\xa0",
        "Ana, [2 Jan 2027 at 21:41:07]:\n",
        "Ana — Yesterday at 21:41\n",
        "Ana\n — 02/01/2027 21:41\n",
        "Ana  9:41 PM\n",
        "Ana\n  Yesterday at 21:41\n",
    ],
)
def test_other_regions_and_versions(heading):
    assert said(heading + "It is raining again.") == [("Ana", "It is raining again.")]


def test_a_transcript_with_names_alone():
    talk = [message for message in TALK if message[0] != "Zoë"]
    assert said("\n".join(f"{speaker}: {text}" for speaker, text in talk)) == talk
