"""Measures a fleet's cases a second with one worker and with two, on copies of one bundle. See docs/fleets.md."""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed_run(inputs: Path, out: Path, workers: int) -> float:
    command = [sys.executable, "-m", "whydown.fleet", f"{inputs}/*/*", "--out", str(out), "--workers", str(workers)]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def copy(bundle: Path, inputs: Path, cases: int) -> Path:
    """Hard links, so that the copies take no room and the figures are not the disk's."""
    original = shutil.copy(bundle, inputs.with_suffix(".original"))
    for number in range(cases):
        (inputs / str(number)).mkdir(parents=True)
        (inputs / str(number) / bundle.name).hardlink_to(original)
    return inputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path, help="a file or an archive")
    parser.add_argument("--cases", type=int, default=200)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        one, many = (
            copy(arguments.bundle, scratch / "one", 1),
            copy(arguments.bundle, scratch / "many", arguments.cases),
        )
        timed_run(one, scratch / "warm", 1)
        report = next(file for file in (scratch / "warm").glob("*.json") if file.name != "index.json")
        unpacked = sum(source["bytes"] for source in json.loads(report.read_bytes())["sources"])
        written = report.stat().st_size + report.with_suffix(".html").stat().st_size
        print(f"bundle: {arguments.bundle.stat().st_size / 1e6:.2f} MB, {unpacked / 1e6:.2f} MB unpacked")
        print(f"its two reports: {written / 1e6:.2f} MB")
        print(f"a run of one case: {timed_run(one, scratch / 'start', 1):.1f} s")
        for workers in (1, 2):
            seconds = timed_run(many, scratch / f"out-{workers}", workers)
            print(f"workers={workers}: {seconds:.1f} s, {arguments.cases / seconds:.2f} cases a second")
        print(f"a second run, with nothing new: {timed_run(many, scratch / 'out-2', 2):.1f} s")
        print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
