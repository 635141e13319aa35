"""What the LLM sees before a message, and how boldly it chooses its words."""

DOCUMENT_TOKEN = 0

# The examples are model-written. They have few details, because those turn up in covers.
PROMPT = """Text messages that I sent this year

To my sister, about a visit: I checked with work and I can take that Friday off after all. If I leave early I should \
be at your place by lunchtime. Is there anything you want me to bring from here?

To my dad, about the car: I took the car in this morning like you said. It turns out it was only a loose belt, so \
they fixed it while I waited. It's so quiet now that I keep thinking it has stalled.

To a friend, about the commute: It took me almost two hours to get home tonight. First the train just sat there, and \
then they made us all get off and wait for the next one. I'm going to eat some toast and go straight to bed.

To a friend"""
HEADING_END = ":"  # apart from the prompt, so that a topic can go before it
PROMPT_TOKENS = 560  # at most, in a converted model's own prompt; the other positions are for the message

# In 256ths of a nat.
MARGIN = 880
REPETITION_PENALTY = 128
BREVITY_PENALTY = 56  # each sentence costs four bits, so short ones make a cover longer
INVERSE_TEMPERATURE = 204
# A smaller model is less sure of itself, and carries as much at a lower temperature. By the model's id.
INVERSE_TEMPERATURES = {"5a40dac7ff50438a242e757bf109810c": 244, "52adb215ef92f847abe1793f2c14ad76": 224}

# Every model drifts after three or four sentences, so the context starts afresh once a message is this long.
MESSAGE_CHARACTERS = 170
MESSAGE_TOKENS = 200
SENTENCE_TOKENS = 120  # a longer sentence is cut to this, and carries nothing
