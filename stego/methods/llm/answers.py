"""What the model sees before a message, and before a first sentence that answers one or keeps to a topic.

Such a first sentence carries nothing, so its prompts may change.
"""

from stego.formats.v2 import prompts
from stego.methods.llm.prose import NAT, Sampling
from stego.methods.llm.tokeniser import Tokeniser
from stego.store.file import ModelFile, invalid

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


class Prompter:
    """Gives a prompt in two parts: examples, which are the same every time, and the heading that follows them."""

    def __init__(self, file: ModelFile, tokeniser: Tokeniser) -> None:
        self._tokeniser = tokeniser
        self._document_token, self._text = prompts.DOCUMENT_TOKEN, prompts.PROMPT + prompts.HEADING_END
        if "prompt" in file.settings:
            self._document_token = file.setting("document_token", int, 0, len(tokeniser.pieces) - 1)
            self._text = file.setting("prompt", str)
            if not 0 < len(self._encode(self._text)) <= prompts.PROMPT_TOKENS:
                raise invalid("setting 'prompt'")

    def for_message(self) -> tuple[tuple[int, ...], list[int]]:
        tokens = self._encode(self._text)
        return (self._document_token, *tokens[:-1]), tokens[-1:]

    def for_answer(self, reply_to: str | None, topic: str | None) -> tuple[tuple[int, ...], list[int]]:
        examples, question = self._answer_text(" ".join((reply_to or "").split()), " ".join((topic or "").split()))
        return (self._document_token, *self._encode(examples)), self._encode(question)[-QUESTION_TOKENS:]

    def _answer_text(self, reply_to: str, topic: str) -> tuple[str, str]:
        about = f", about {topic}" if topic else ""
        if reply_to:
            return REPLIES, f" {reply_to}\nMe{about}:"
        if self._text == prompts.PROMPT + prompts.HEADING_END:
            return prompts.PROMPT, about + prompts.HEADING_END
        # A prompt of the user's own may be in any language, so no word is added to it.
        if self._text.endswith(prompts.HEADING_END):
            return self._text.removesuffix(prompts.HEADING_END), f" ({topic}){prompts.HEADING_END}"
        return self._text, f"\n\n{topic}{prompts.HEADING_END}"

    def _encode(self, text: str) -> list[int]:
        return self._tokeniser.encode(text.encode(errors="replace"))
