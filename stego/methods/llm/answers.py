"""Prompts for a first sentence that answers a message or keeps to a topic. It carries nothing, so they may change."""

from stego.formats.v2 import prompts
from stego.methods.llm.prose import NAT, Sampling

QUESTION_TOKENS = 200  # the last so many are kept
SAMPLING = Sampling(margin=2 * NAT, inverse_temperature=2 * NAT, repetition_penalty=0)

# The examples are model-written.
REPLIES = """Text messages from my friends, and my replies

Them: Lunch today?
Me: Yes please, I'm free any time after noon.

Them: We finally got the keys yesterday!
Me: That's wonderful, I know how long you've been waiting for this.

Them: What did the garage say?
Me: It turns out it was only a loose belt, so they fixed it while I waited.

Them: I'm so sorry, I don't think I can come tonight
Me: Oh no, don't worry about it at all.

Them: Could you grab our mail while we're away?
Me: Of course, I walk past your door every morning anyway.

Them:"""


def prompt(reply_to: str | None, topic: str | None) -> tuple[str, str]:
    """Examples, which are the same every time, and what follows them."""
    about = f", about {' '.join(topic.split())}" if topic else ""
    if reply_to:
        return REPLIES, f" {' '.join(reply_to.split())}\nMe{about}:"
    return prompts.PROMPT, about + prompts.HEADING_END
