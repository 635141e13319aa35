"""Runs the very commands and health checks in docker/, outside a container."""

import json
import re
import subprocess
import tomllib
from contextlib import ExitStack
from pathlib import Path

import yaml

import harness
from tests.site import faults

DOCKER = Path(__file__).parents[2] / "docker"
DOCKERFILE = (DOCKER / "Dockerfile").read_text()
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
IMAGE_HEALTH, IMAGE_COMMAND = map(json.loads, re.findall(r"CMD (\[.*\])", DOCKERFILE))


def healthy(command, env=None):
    return subprocess.run(command, env=env, capture_output=True, check=False).returncode == 0


def health_check(service):
    return [str(word) for word in SERVICES[service]["healthcheck"]["test"][1:]]


def test_the_services_start_report_their_health_and_keep_their_queues_apart(tmp_path):
    with harness.Cluster(tmp_path, webs=0, workers=0) as cluster, ExitStack() as stack:
        redis_check = health_check("redis")
        assert healthy([redis_check[0], "-p", str(cluster.redis.port), *redis_check[1:]])
        postgres_path = f"{cluster.postgres.programs}"
        assert healthy(health_check("postgres"), {"PATH": postgres_path, "PGPORT": str(cluster.postgres.port)})

        def start_worker(name):
            return stack.enter_context(harness.Worker(tmp_path / name, SERVICES[name]["command"], **cluster.settings))

        web = harness.Site(tmp_path / "web", IMAGE_COMMAND, **cluster.settings)
        assert not healthy(IMAGE_HEALTH, web.env)
        stack.enter_context(web)
        assert healthy(IMAGE_HEALTH, web.env)
        assert not healthy(health_check("worker"), web.env)
        trainer = start_worker("trainer")
        assert healthy(health_check("trainer"), trainer.env)

        visitor = harness.Visitor(web)
        llm, clls = (faults.submit(visitor, method=method, candidates=1) for method in ("llm", "clls"))
        start_worker("gpu-worker")
        assert visitor.wait(llm)["state"] == "succeeded"
        assert visitor.status(clls)["stage"].startswith("No worker is running")
        start_worker("worker")
        assert visitor.wait(clls)["state"] == "succeeded"


def test_no_secret_has_a_default_and_no_image_ends_as_root():
    assert not re.search(r"\$\{\w+_(KEY|PASSWORD)(?!:\?)", (DOCKER / "compose.yaml").read_text())
    assert not re.search(r"^\w+=.", (DOCKER / "env.example").read_text(), re.M)
    for stage in DOCKERFILE.split("\nFROM ")[2:]:
        assert re.findall(r"^USER (\S+)", stage, re.M)[-1:] in ([], ["10001"])
    assert "\nUSER 10001" in DOCKERFILE


def test_the_compose_file_overrides_no_setting_from_the_env_file():
    for name, value in SERVICES["web"]["environment"].items():
        assert value.startswith(f"${{{name}:")


def test_the_image_is_built_from_all_that_the_wheel_carries():
    project = tomllib.loads((DOCKER.parent / "pyproject.toml").read_text())
    folders = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    copied = " ".join(re.findall(r"^COPY (.*) \S+$", DOCKERFILE, re.M)).split()
    for name in (*folders, *project["project"]["license-files"], project["project"]["readme"]):
        assert name in copied
        assert f"!{name}" in (DOCKER / "Dockerfile.dockerignore").read_text().split()
