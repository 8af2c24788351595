"""The local cluster, and what happens when its processes die."""

import json
import signal
import threading
from pathlib import Path

import psutil
import pytest

from support import CLIENT_ERRORS, PATIENCE, cases_in, finish, run_fleet, start_fleet, timed_out
from web import Web

NAMES = [f"{number}.log" for number in range(6)]
FILES = {f"/{name}": timed_out() for name in NAMES}


def kill_caller(fleet: int, port: int) -> None:
    for worker in psutil.Process(fleet).children():
        if any(connection.laddr and connection.laddr.port == port for connection in worker.net_connections()):
            worker.kill()


def test_a_bundle_that_kills_every_worker_fails_alone(tmp_path: Path) -> None:
    with Web({"/poison.log": timed_out(), **FILES}) as web:
        arguments = [*(f"http://{web.host}{path}" for path in web.files), "--out", tmp_path, "--workers", 1]
        fleet = start_fleet(*arguments)
        web.on_download = lambda path, port: kill_caller(fleet.pid, port) if path == "/poison.log" else None
        finished = finish(fleet)
        web.on_download = lambda path, port: None
        again = run_fleet(*arguments)

    assert (finished.status, finished.names) == (3, [*NAMES, "poison.log"])
    cases = cases_in((tmp_path / "index.json").read_bytes())
    poison = cases.pop("poison.log")
    assert poison["status"] == "unreadable"
    assert "killed its worker" in poison["title"]
    assert [case["rule"] for case in cases.values()] == [CLIENT_ERRORS] * len(NAMES)
    assert (again.status, again.names) == (3, [])


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_run_is_finished_by_the_next(stop: signal.Signals, status: int, tmp_path: Path) -> None:
    downloads: list[str] = []
    halfway, stopped = threading.Event(), threading.Event()

    def hold_the_fourth(path: str, port: int) -> None:
        downloads.append(path)
        if len(set(downloads)) == 4:
            halfway.set()
            stopped.wait(PATIENCE)

    with Web(FILES) as web:
        web.on_download = hold_the_fourth
        arguments = [*(f"http://{web.host}{path}" for path in FILES), "--out", tmp_path, "--workers", 1]
        fleet = start_fleet(*arguments)
        assert halfway.wait(PATIENCE)
        processes = [psutil.Process(fleet.pid), *psutil.Process(fleet.pid).children()]
        listening = {it.laddr.ip for each in processes for it in each.net_connections() if it.status == "LISTEN"}
        fleet.send_signal(stop)
        stopped.set()
        assert finish(fleet).status == status
        assert all(json.loads(file.read_bytes()) for file in tmp_path.glob("*.json"))
        assert run_fleet(*arguments).status == 0

    assert listening == {"127.0.0.1"}
    assert list(cases_in((tmp_path / "index.json").read_bytes())) == NAMES
