"""What an admin does in the panel, by the labels that they see."""

import re

from playwright.sync_api import expect

from harness.processes import wait_for
from tests.site.browsing import press

ADMIN_LINK = re.compile(r"http://\S+/accounts/join/\S+")


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill("tall green lantern")
    page.get_by_label("Password again").fill("tall green lantern")
    press(page, "Create account")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def become_admin(page, site):
    wait_for(lambda: ADMIN_LINK.search(site.log()), 30, "the first admin's link")
    join(page, ADMIN_LINK.search(site.log())[0], "root")


def train(page, name, text, *, method="clls", preset="tiny"):
    follow(page, "Train a model")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Method").select_option(method)
    page.get_by_label("Preset").select_option(preset)
    page.get_by_label("Text files").set_input_files({"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text})
    page.get_by_role("button", name="Start training").dblclick()
