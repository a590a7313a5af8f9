# SPDX-License-Identifier: GPL-2.0-only
"""Debian's Prometheus, node_exporter and promtool, run for a test and on loopback only."""

import functools
import http.client
import json
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Callable, Iterator, Union

from rig import PROJECT, RIG

CONTRIB = PROJECT / "contrib"
LOOPBACK = "127.0.0.1"
TIMEOUT = 90


@functools.cache
def _programs() -> Path:
    return Path(subprocess.check_output([RIG / "get-prometheus"], text=True).strip())


def promtool(*arguments: Union[str, Path], text: str = "") -> None:
    result = subprocess.run([_programs() / "promtool", *arguments], input=text, text=True,
                            capture_output=True, timeout=TIMEOUT)
    assert result.returncode == 0, result.stdout + result.stderr


def read_metrics(text: str) -> dict[str, float]:
    lines = [line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#")]
    metrics = {series: float(value) for series, value in lines}
    assert len(metrics) == len(lines), "a series is given twice"
    return metrics


@contextmanager
def _server(program: str, *arguments: str) -> Iterator[int]:
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([_programs() / program, f"--web.listen-address={LOOPBACK}:{port}",
                           *arguments]) as process:
        try:
            yield port
        finally:
            process.kill()


def _ask(port: int, path: str) -> Any:
    """Gives None until the server is ready."""
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=TIMEOUT)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return json.load(response)["data"] if response.status == 200 else None
    except ConnectionError:
        return None
    finally:
        connection.close()


@contextmanager
def prometheus(textfiles: Path, rules: str, scratch: Path) -> Iterator[Callable[[], set[str]]]:
    """Scrapes a node_exporter on `textfiles`. Gives a function that waits for firing alerts."""
    def firing() -> set[str]:
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            alerts = (_ask(port, "/api/v1/alerts") or {"alerts": []})["alerts"]
            if names := {a["labels"]["alertname"] for a in alerts if a["state"] == "firing"}:
                return names
            time.sleep(0.1)
        return set()

    with ExitStack() as servers:
        node = servers.enter_context(_server(
            "prometheus-node-exporter", "--collector.disable-defaults", "--collector.textfile",
            f"--collector.textfile.directory={textfiles}"))
        (scratch / "rules.yml").write_text(rules)
        (scratch / "prometheus.yml").write_text(json.dumps({
            "global": {"scrape_interval": "500ms", "evaluation_interval": "500ms"},
            "rule_files": ["rules.yml"],
            "scrape_configs": [{"job_name": "node",
                                "static_configs": [{"targets": [f"{LOOPBACK}:{node}"]}]}]}))
        port = servers.enter_context(_server(
            "prometheus", f"--config.file={scratch}/prometheus.yml",
            f"--storage.tsdb.path={scratch}/data"))
        yield firing
