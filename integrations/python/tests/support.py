"""Evidence, and the fleet as a user runs it."""

import io
import json
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).parents[3]
EVIDENCE = REPOSITORY / "examples/evidence"
FROZEN = REPOSITORY / "host/tests/frozen"
BROKEN, HEALTHY = EVIDENCE / "single-node-etcd", EVIDENCE / "healthy"
ORPHANED = "bootstrap-teardown/member-orphaned"
CLIENT_ERRORS = "etcd-election/client-errors"
FLEET = [sys.executable, "-m", "whydown.fleet"]
# Only a hang takes this long.
PATIENCE = 180


def timed_out(day: int = 8) -> bytes:
    return f"2024-03-{day:02}T10:00:00Z Error from server: etcdserver: request timed out\n".encode()


def packed(folder: Path) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.add(folder, arcname=folder.name)
    return content.getvalue()


def put(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def cases_in(index: bytes) -> dict[str, Any]:
    return {case["name"]: case for case in json.loads(index)["cases"]}


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def names(self) -> list[str]:
        """Of the cases whose reports were written."""
        return sorted(line.partition(": ")[0] for line in self.stdout.splitlines())


def start_fleet(*arguments: object) -> subprocess.Popen[str]:
    return subprocess.Popen([*FLEET, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process: subprocess.Popen[str]) -> Finished:
    try:
        stdout, stderr = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    print(stdout, stderr)
    return Finished(process.returncode, stdout, stderr)


def run_fleet(*arguments: object) -> Finished:
    return finish(start_fleet(*arguments))


def run_python(script: str, *arguments: object) -> str:
    """In an interpreter that has not used whydown yet."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=PATIENCE).stdout
