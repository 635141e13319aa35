def test_the_page_needs_a_sign_in_where_guests_are_barred_but_can_still_be_installed(guest, person, settings):
    settings.ALLOW_GUESTS = False
    assert guest.get("/conversation/").url.startswith("/accounts/")
    assert person("ana").get("/conversation/").status_code == 200
    assert [guest.get(f"/conversation/{name}").status_code for name in ("manifest.json", "service-worker.js")] == [
        200,
        200,
    ]
