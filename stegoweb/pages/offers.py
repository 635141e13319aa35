"""What the hide form offers: the library's methods, and the site's models for each."""

from typing import Any

import stego
from stegoweb.catalog import services as catalog
from stegoweb.catalog.methods import info as method_info

# A model's `characters_per_byte` is measured on payloads of this size: 80 characters of English.
EVERYDAY_BYTES = 42
SERIAL_BYTES = 10  # of a payload, which travel in the serial and not in the text

Offer = dict[str, Any]


def models() -> list[Offer]:
    """Each method's default first, with what the page's scripts need to know of it."""
    offers = []
    for entry in catalog.offered_models():
        info = method_info(entry.method)
        serial_bytes = SERIAL_BYTES if info.has_serial else 0
        everyday_length = EVERYDAY_BYTES * entry.characters_per_byte
        offers.append(
            {
                "name": entry.name,
                "method": info.name,
                "title": info.title,
                "options": sorted(info.options),
                "secretLimit": info.secret_limit,
                "mostBits": info.most_bits,
                "serialBytes": serial_bytes,
                "charactersPerByte": everyday_length / (EVERYDAY_BYTES - serial_bytes),
                "everydayLength": round(int(everyday_length), -1),
                "download": 0 if entry.installed else entry.size,
                "pools": [pool.name for pool in entry.pools.all()],
            }
        )
    return offers


def methods(offered: list[Offer]) -> list[Offer]:
    """The methods that have a model here, in the library's order, each with its default model."""
    defaults = {model["method"]: model for model in reversed(offered)}
    return [{"info": info, "model": model} for info in stego.list_methods() if (model := defaults.get(info.name))]


def chosen_method(offered: list[Offer], method: str | None, model: str | None) -> str:
    """The one that was asked for, or else the asked-for model's, or else the first."""
    names = [each["info"].name for each in methods(offered)]
    wanted = method or next((each["method"] for each in offered if each["name"] == model), "")
    return wanted if wanted in names else next(iter(names), "")
