"""Running commands, and the namespaces that keep a recording apart from the machine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

# `ip netns` keeps its names here, so a private mount hides them from the machine and from other recordings.
SCRATCH = Path("/run/netns")
# A busy machine would otherwise starve etcd, and record a stall that nobody injected.
NICENESS = -15


class RecordingError(Exception):
    """The recording cannot go on. The message names the cause."""


def run(*command: str, stdin: str = "") -> str:
    """Runs a command that has to succeed, and returns its output."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RecordingError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")
    return done.stdout


def require(programs: Iterable[str]) -> None:
    """Fails before anything starts if a program is missing."""
    if missing := [program for program in programs if shutil.which(program) is None]:
        raise RecordingError(f"not found: {', '.join(missing)}; tools/record_etcd/README.md lists the packages")


def isolate() -> None:
    """Restarts this program as process 1 of new process, mount and network namespaces.

    However it then ends, even by SIGKILL, the kernel ends every process that it started and frees their links and
    data. The new network has no route out, so no packet can leave it.
    """
    if os.geteuid() != 0:
        raise RecordingError("making network namespaces needs root")
    if os.environ.get("RECORD_ETCD_ISOLATED") != "1" or os.getpid() != 1:
        unshare = ["unshare", "--net", "--mount", "--pid", "--mount-proc", "--fork", "--kill-child"]
        # unshare ignores SIGTERM, so this process stays to take it, and unshare dies with this process.
        command = ["setpriv", "--pdeathsig=KILL", *unshare, sys.executable, *sys.argv]
        sys.exit(subprocess.call(command, env=os.environ | {"RECORD_ETCD_ISOLATED": "1"}))
    os.setpriority(os.PRIO_PROCESS, 0, NICENESS)
    SCRATCH.mkdir(exist_ok=True)
    run("mount", "-t", "tmpfs", "record-etcd", str(SCRATCH))
