import io
import logging
import os
import secrets

import pytest
from django.test import Client
from django.urls import reverse

import harness
from harness.processes import free_port
from stegoweb.operations.checks import check_settings

PRODUCTION = {
    "STEGOWEB_URL": "https://stegoweb.test",
    "STEGOWEB_SECRET_KEY": secrets.token_hex(32),
    "DATABASE_URL": f"postgres://stegoweb@127.0.0.1:{free_port()}/stegoweb",
    "REDIS_URL": f"redis://127.0.0.1:{free_port()}/0",
}


def test_the_deployment_check_is_clean(tmp_path):
    result = harness.Site(tmp_path, **PRODUCTION).manage("check", "--deploy", "--fail-level=WARNING")
    assert result.returncode == 0, result.stderr
    assert "no issues (0 silenced)" in result.stdout


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"STEGOWEB_URL": "stegoweb.test"}, "STEGOWEB_URL"),
        ({"STEGOWEB_URL": "https://stegoweb.test/secret/"}, "STEGOWEB_URL"),
        ({"PORT": "eighty"}, "PORT"),
        ({"STEGOWEB_SECRET_KEY_FILE": "absent"}, "STEGOWEB_SECRET_KEY_FILE"),
        ({"STEGOWEB_DATA_DIR": f"{__file__}/data"}, "STEGOWEB_DATA_DIR"),
        ({"DATABASE_URL": "mysql://user:password@127.0.0.1/name"}, "DATABASE_URL"),
        (PRODUCTION, "DATABASE_URL"),
        ({"REDIS_URL": "rediss://127.0.0.1/0?ssl_cert_reqs=none"}, "ssl_ca_certs"),
        ({"REDIS_URL": "rediss://127.0.0.1/0?ssl_check_hostname=false"}, "ssl_ca_certs"),
        ({"REDIS_URL": "redis://127.0.0.1/0?ssl_ca_certs=ca.pem"}, "rediss://"),
    ],
)
def test_the_server_stops_with_the_setting_to_fix_and_no_traceback(tmp_path, settings, named):
    result = harness.Site(tmp_path, **settings).manage()
    assert result.returncode == 1
    assert named in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"HOST": "0.0.0.0"}, "STEGOWEB_URL"),
        ({"SITE_IS_PUBLIC": True, "SITE_URL": "http://stegoweb.test"}, "https://"),
        ({"SITE_IS_PUBLIC": True, "SITE_URL": "https://stegoweb.test", "DEBUG": True}, "STEGOWEB_DEBUG"),
        ({"SECRET_KEY": "hunter2"}, "STEGOWEB_SECRET_KEY"),
        ({"REDIS_URL": "127.0.0.1:6379"}, "REDIS_URL"),
        ({"REDIS_URL": "redis://127.0.0.1"}, "DATABASE_URL"),
    ],
)
def test_a_check_names_the_setting_to_fix(settings, changes, named):
    assert not check_settings()
    for name, value in changes.items():
        setattr(settings, name, value)
    assert named in check_settings()[0].hint


def refusal(process):
    """What the process says as it stops."""
    try:
        assert process.launch().popen.wait(120) == 1
    finally:
        process.kill()
    assert "Traceback" not in process.log()
    return process.log()


@pytest.mark.parametrize(("settings", "named"), [({}, "Set REDIS_URL"), ({"PORT": "eighty"}, "PORT")])
def test_a_worker_stops_with_the_setting_to_fix(tmp_path, settings, named):
    assert named in refusal(harness.Worker(tmp_path, **settings))


@pytest.mark.parametrize("name", ["", "secret-key", "migrate.lock", "stegoweb.sqlite3"])
def test_a_read_only_data_folder_or_file_is_named(tmp_path, name):
    # Root ignores a file's mode unless it gives up that power.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    site = harness.Site(tmp_path, [*as_a_user, "stegoweb"])
    site.data.mkdir()
    (site.data / name).touch()
    (site.data / name).chmod(0o500)
    assert "STEGOWEB_DATA_DIR" in refusal(site)


@pytest.mark.parametrize("stage", ["routed", "not yet routed"])
def test_a_failed_request_is_logged_without_its_one_time_link(db, monkeypatch, stage):
    targets = {
        "routed": "stegoweb.middleware.PrivacyMiddleware.process_response",
        "not yet routed": "stegoweb.middleware.PrivacyMiddleware.process_request",
    }
    monkeypatch.setattr(targets[stage], lambda *_, **__: 1 / 0)
    (console,) = (handler for handler in logging.getLogger().handlers if handler.name == "console")
    monkeypatch.setattr(console, "stream", io.StringIO())
    link = reverse("account_reset_password_from_key", args=["1", "one-time-key"])
    assert Client(raise_request_exception=False).get(link).status_code == 500
    assert "Internal Server Error: /accounts/" in console.stream.getvalue()
    assert "one-time-key" not in console.stream.getvalue()


def test_a_proxy_that_is_not_trusted_is_told_the_setting(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert "STEGOWEB_PROXIES" in client.get("/", headers={"X-Forwarded-Proto": "https"}).text
