"""Made-up prose with enough choice in it to carry bits."""

import random
import re

GRAMMAR = {
    "sentence": "{when} {who} {did} {what} {where}.|{who} {did} {what} {where}, and {who} {did} {what}.|"
    "{who} said that {who} {did} {what} {when}.|{where} {who} {did} {what}, but {who} {did} {what} {when}.",
    "who": "the {kind} {person}|a {kind} {person}|our {person}|my {person}|every {person}|that {person}|she|he|they|we",
    "what": "the {kind} {thing}|a {kind} {thing}|her {thing}|his {thing}|some {kind} {thing}|one {thing}",
    "where": "near the {place}|behind the {place}|in the {kind} {place}|beside our {place}|beyond the {place}",
    "when": "at dawn|last winter|before supper|on market day|after the storm|later|yesterday|that night|in spring",
    "kind": "quiet|small|tall|grey|busy|tired|gentle|clever|narrow|broken|warm|young|heavy|bright|plain|strange",
    "person": "baker|sailor|teacher|gardener|doctor|miller|cousin|painter|farmer|neighbour|clerk|weaver|pilot|judge",
    "did": "found|carried|painted|mended|lost|sold|borrowed|watched|opened|cleaned|moved|bought|wanted|kept|drew",
    "thing": "basket|ladder|letter|window|boat|kettle|coat|lantern|table|clock|map|bucket|chair|rope|book|wheel",
    "place": "harbour|mill|bridge|school|orchard|market|station|chapel|river|meadow|kitchen|library|quarry|inn",
}


def prose(paragraphs=400):
    chance = random.Random(1)

    def expand(name):
        return re.sub(r"{(\w+)}", lambda match: expand(match[1]), chance.choice(GRAMMAR[name].split("|")))

    return "\n\n".join(" ".join(expand("sentence").capitalize() for _ in range(5)) for _ in range(paragraphs))
