"""The command line."""

import argparse
import signal
import sys
from pathlib import Path

from .cluster import Etcd
from .faults import KINDS, Fault, Timing
from .recording import Plan, record
from .system import RecordingError, isolate, require


def _seconds(text: str) -> float:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive whole number of seconds")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Record a labelled corpus case from a real etcd cluster in private network namespaces.",
        epilog=f"Faults: {', '.join(KINDS)}. Their keys: {', '.join(vars(Timing()))}. See tools/record_etcd/README.md.",
    )
    add = parser.add_argument
    add("case", type=Path, help="the folder to create")
    add("--fault", action="append", default=[], metavar="KIND[:KEY=VALUE,...]", help="may repeat; none by default")
    add("--members", type=int, choices=(1, 3, 5), default=3, help="control-plane members (default: 3)")
    add("--aftermath", type=_seconds, default=40, help="seconds to go on after the last fault (default: 40)")
    add("--scrape-every", type=_seconds, default=10, help="seconds between scrapes (default: 10)")
    add("--trim", action="store_true", help="keep only the metrics that describe etcd's health")
    add("--etcd", default="etcd", help="the server to run (default: etcd)")
    add("--etcdctl", default="etcdctl", help="the client to run (default: etcdctl)")
    add("--flag", action="append", default=[], help="a flag for etcd, as in --flag=--logger=zap; may repeat")
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    # Ending at once is safe: the kernel cleans up.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        faults = [Fault.parse(text) for text in arguments.fault]
        if arguments.case.exists():
            raise RecordingError(f"{arguments.case} already exists")
        require(["setpriv", "unshare", "mount", "ip", arguments.etcd, arguments.etcdctl])
        require(program for fault in faults for program in fault.kind.needs)
        isolate()
        flags = [*arguments.flag, *(flag for fault in faults for flag in fault.kind.flags)]
        etcd = Etcd(arguments.etcd, arguments.etcdctl, flags)
        plan = Plan(etcd, arguments.members, faults, arguments.aftermath, arguments.scrape_every, arguments.trim)
        record(plan, arguments.case)
    except (RecordingError, OSError) as error:
        print(f"record-etcd: {error}", file=sys.stderr)
        return 2
    return 0
