import secrets

import pytest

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


def test_a_worker_without_redis_says_so(tmp_path):
    worker = harness.Worker(tmp_path).launch()
    try:
        assert worker.popen.wait(60) != 0
    finally:
        worker.kill()
    assert "Set REDIS_URL" in worker.log()


def test_a_proxy_that_is_not_trusted_is_told_the_setting(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert "STEGOWEB_PROXIES" in client.get("/", headers={"X-Forwarded-Proto": "https"}).text
