"""A fleet on a real S3-compatible server: SeaweedFS, whose `weed` must be on the path."""

import json
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import fsspec
import psutil
import pytest

import whydown
from support import BROKEN, HEALTHY, ORPHANED, PATIENCE, cases_in, finish, packed, put, run_fleet, start_fleet

pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed")

KEY, SECRET = "whydown-test", "not-a-real-secret"
PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
JOBS = 24


def free_ports() -> dict[str, int]:
    with ExitStack() as stack:
        sockets = {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))) for name in PORTS}
        return {name: it.getsockname()[1] for name, it in sockets.items()}


def start_server(folder: Path, ports: dict[str, int]) -> subprocess.Popen[bytes]:
    user = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    settings = {
        **ports,
        **dict.fromkeys(["ip", "ip.bind", "s3.ip.bind"], "127.0.0.1"),
        "dir": folder,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 64,
        "volume.max": 64,
        "volume.minFreeSpace": "100MiB",
        "s3": "true",
        "s3.port.iceberg": 0,
        "s3.config": put(folder / "users.json", json.dumps({"identities": [user]}).encode()),
    }
    with (folder / "log").open("wb") as log:
        flags = [f"-{name}={value}" for name, value in settings.items()]
        return subprocess.Popen(["weed", "server", *flags], cwd=folder, stdout=log, stderr=log)


def wait_for(server: subprocess.Popen[bytes], port: int) -> bool:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(0.2)
    return False


@pytest.fixture
def s3(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[fsspec.AbstractFileSystem]:
    ports = free_ports()
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    monkeypatch.setenv("FSSPEC_S3_ENDPOINT_URL", endpoint)
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    server = start_server(tmp_path, ports)
    try:
        assert wait_for(server, ports["s3.port"]), (tmp_path / "log").read_text()
        storage = fsspec.filesystem("s3", endpoint_url=endpoint, key=KEY, secret=SECRET, use_listings_cache=False)
        storage.mkdir("fleet")
        # The first write makes the volumes, and any that come meanwhile fail.
        storage.pipe("fleet/first", b"1")
        yield storage
    finally:
        server.kill()
        server.wait()
        for port in ports.values():
            for left_behind in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                left_behind.unlink()


def test_a_killed_worker_loses_and_doubles_nothing(s3: fsspec.AbstractFileSystem) -> None:
    s3.pipe({f"fleet/jobs/{job:02}/gather.tar.gz": packed(BROKEN if job % 2 else HEALTHY) for job in range(JOBS)})
    s3.pipe("fleet/jobs/bad/gather.tar.gz", packed(BROKEN)[:20])
    s3.put(str(BROKEN), "fleet/unpacked/prefix", recursive=True)
    s3.pipe("fleet/unpacked/prefix/large.txt", b"nothing of note\n" * 100_000)
    arguments = ["s3://fleet/jobs/*/gather.tar.gz", "s3://fleet/unpacked/*", "--out", "s3://fleet/out", "--workers", 2]

    fleet = start_fleet(*arguments)
    while not s3.glob("fleet/out/*.json"):
        assert fleet.poll() is None, fleet.communicate()
        time.sleep(0.05)
    next(it for it in psutil.Process(fleet.pid).children() if "spawn_main" in " ".join(it.cmdline())).kill()
    assert len(s3.glob("fleet/out/*.json")) < JOBS, "the kill came too late to show anything"
    finished = finish(fleet)

    expected = {f"{job:02}_gather.tar.gz": "diagnosed" if job % 2 else "healthy" for job in range(JOBS)}
    expected |= {"bad_gather.tar.gz": "unreadable", "prefix": "diagnosed"}
    assert (finished.status, finished.names) == (3, list(expected))
    cases = cases_in(s3.cat("fleet/out/index.json"))
    assert {name: case["status"] for name, case in cases.items()} == expected
    files = {f"fleet/out/{name}.{extension}" for name in [*expected, "index"] for extension in ("html", "json")}
    assert {file for file in s3.find("fleet/out") if "/.whydown-fleet/" not in file} == files
    reports = {name: whydown.Report.from_json(s3.cat(f"fleet/out/{name}.json")) for name in expected}
    assert [report.verdict for report in reports.values()] == [case["verdict"] for case in cases.values()]
    assert reports["01_gather.tar.gz"].inputs == ["s3://fleet/jobs/01/gather.tar.gz"]
    assert reports["prefix"].roots[0].rule == ORPHANED
    assert len(reports["prefix"].sources) == len(whydown.analyze(BROKEN).sources) + 1

    s3.pipe("fleet/jobs/bad/gather.tar.gz", packed(HEALTHY))
    s3.pipe("fleet/unpacked/prefix/large.txt", b"nothing of note\n" * 100_001)
    again = run_fleet(*arguments, "s3://fleet/jobs/00/gather.tar.gz")
    assert (again.status, again.names) == (0, ["bad_gather.tar.gz", "prefix"])
    assert list(cases_in(s3.cat("fleet/out/index.json"))) == list(expected)
