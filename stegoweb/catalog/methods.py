"""The library's methods, as forms and queries need them. The site names none of them itself."""

import stego

MOST_BITS = max(method.most_bits for method in stego.list_methods())


def choices() -> list[tuple[str, str]]:
    return [(method.name, method.name.upper()) for method in stego.list_methods()]


def trainable() -> list[str]:
    """These have bundled models and pools of start strings. The others' models are pretrained, and downloaded."""
    return [method.name for method in stego.list_methods() if method.trainable]


def info(name: str) -> stego.MethodInfo:
    for method in stego.list_methods():
        if method.name == name:
            return method
    raise stego.InputError("This site has no such method. Choose another.", field="method")
