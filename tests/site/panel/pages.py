"""Reading a page's form, so that a test sends what a browser would."""

from html.parser import HTMLParser


class _Inputs(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields = {}

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if tag != "input" or "name" not in found or found.get("type") == "file":
            return
        if found.get("type") != "checkbox":
            self.fields[found["name"]] = found.get("value") or ""
        elif "checked" in found:
            self.fields[found["name"]] = "on"


def fields_of(response):
    inputs = _Inputs()
    inputs.feed(response.text)
    return inputs.fields
