import json

from playwright.sync_api import expect

import harness
from tests.site.browsing import clipboard, cover, press, reveal, start_hide
from tests.site.panel.browsing import become_admin, follow, join, train
from tests.site.panel.corpora import prose

SECRET = "The key is under the third step."
START = "At dawn the tired baker"


def watch_training(admin):
    frames = []
    admin.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(json.loads(frame))))
    train(admin, "village", prose().encode())
    expect(admin.get_by_role("link", name="Open the model")).to_be_visible(timeout=300_000)
    assert any(frame["state"] == "running" and frame["losses"] for frame in frames)
    expect(admin.get_by_role("img", name="after epoch")).to_be_visible()
    expect(admin.locator("#samples .prose")).to_have_count(3)
    follow(admin, "Open the model")


def edit_pool(admin):
    follow(admin, "New pool")
    admin.get_by_label("Name").fill("Mornings")
    admin.get_by_label("Add start strings").fill("At dawn the baker\n- ?")
    press(admin, "Save")
    expect(admin.get_by_text("Line 2")).to_be_visible()
    admin.get_by_label("Add start strings").fill("At dawn the baker")
    press(admin, "Save")
    admin.get_by_label("Start string").fill(START)
    admin.get_by_label("Start string").press("Enter")
    expect(admin.get_by_text("changed successfully")).to_be_visible()


def invite(admin):
    follow(admin, "Overview")
    follow(admin, "Invite someone")
    admin.get_by_label("Who is it for?").fill("Ada")
    press(admin, "Make the link")
    return admin.get_by_label("Invitation link").input_value()


def test_from_the_first_admin_to_a_disabled_model(tmp_path, new_page):
    admin, ada = new_page(), new_page()
    with harness.Site(tmp_path, STEGOWEB_SIGNUP="off", STEGOWEB_GUESTS="off") as site:
        become_admin(admin, site)
        watch_training(admin)
        model_page = admin.url
        edit_pool(admin)
        join(ada, invite(admin), "ada")

        start_hide(ada, site.url, SECRET, method="CLLS")
        ada.get_by_label("Model").select_option("village")
        ada.get_by_label("Start strings").select_option("Mornings")
        press(ada, "Hide")
        text = cover(ada)
        assert text.startswith(START)
        follow(ada, "History")
        press(ada, "Copy text")
        expect(ada.get_by_role("button", name="Copied")).to_be_visible()
        assert clipboard(ada) == text

        admin.goto(model_page)
        expect(admin.get_by_text("1 string, 1 use")).to_be_visible()
        expect(admin.get_by_role("button", name="Delete")).to_have_count(0)
        press(admin, "Disable")
        expect(admin.get_by_text("village is off the hide form")).to_be_visible()

        ada.goto(site.url)
        assert "village" not in ada.content()
        reveal(ada, site.url, text)
        expect(ada.get_by_label("Revealed message")).to_have_value(SECRET)
