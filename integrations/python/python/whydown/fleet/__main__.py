"""The arguments, and the exit status."""

import argparse
import signal
import sys
from collections import defaultdict
from enum import IntEnum
from pathlib import Path
from typing import NoReturn

from .._options import Options
from . import _urls

_EPILOG = """\
example:
  python -m whydown.fleet 's3://ci-logs/*/must-gather.tar.gz' --out s3://ci-reports/today

exit status:
  0    every input has its reports, whatever their verdicts
  2    it could not run, or could not go on
  3    an input failed or was not found; the others are done
  130  it was stopped; the next run goes on from there
"""


class Exit(IntEnum):
    DONE = 0
    CANNOT_RUN = 2
    SOME_FAILED = 3
    STOPPED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(_urls.scrub(message))

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        line = arg_line.removeprefix("\ufeff").strip()
        return [line] if line else []


def _ids(text: str) -> list[str]:
    return text.split(",")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a number from 1 up")
    return int(text)


def _place(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("expected a path or a URL")
    return text


def _setting(text: str) -> tuple[str, str, str]:
    name, equals, value = text.partition("=")
    plugin, dot, key = name.partition(".")
    if not (equals and dot):
        raise argparse.ArgumentTypeError("expected PLUGIN.KEY=VALUE")
    return plugin, key, value


def _absolute(text: str) -> Path:
    return Path(text).absolute()


def _parser() -> _Parser:
    parser = _Parser(
        prog="python -m whydown.fleet",
        description="Analyzes many cases on Dask, and writes NAME.json and NAME.html for each, and an index.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        fromfile_prefix_chars="@",
    )
    add = parser.add_argument
    add("inputs", nargs="+", type=_place, metavar="INPUT", help="a case: a path, fsspec URL or glob; or @FILE of them")
    add("--out", required=True, type=_place, metavar="URL", help="the folder or prefix for the reports")
    add("--jobs", type=_positive, default=1, metavar="N", help="threads for each case (default: 1)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--scheduler", type=_place, metavar="ADDRESS", help="a Dask scheduler to use instead of a local cluster")
    add("--workers", type=_positive, metavar="N", help="the local cluster's processes (default: cores / jobs)")
    add = parser.add_argument_group("as for `whydown analyze`; every worker must have these paths").add_argument
    add("--config", type=_absolute, metavar="FILE", help="a config file; the user's own is not read otherwise")
    add("--plugins", action="append", default=[], type=_absolute, metavar="PATH", help="add plugins or rule packs")
    add("--baseline", action="append", default=[], type=_absolute, metavar="PATH", help="evidence of a good run")
    add("--only", action="extend", default=[], type=_ids, metavar="ID", help="report only this plugin or rule")
    add("--skip", action="extend", default=[], type=_ids, metavar="ID", help="leave out this plugin or rule")
    add("--set", action="append", default=[], type=_setting, metavar="PLUGIN.KEY=VALUE", help="change a setting")
    add("--since", metavar="TIME", help="leave out earlier events")
    add("--until", metavar="TIME", help="leave out later events")
    add("--timezone", metavar="ZONE", help="the zone of times that have none")
    add("--year", type=_positive, help="the year of times that have none")
    return parser


def _options(arguments: argparse.Namespace) -> Options:
    settings: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for plugin, key, value in arguments.set:
        settings[plugin][key] = value
    return Options(
        config=arguments.config,
        plugins=arguments.plugins,
        baseline=arguments.baseline,
        only=arguments.only,
        skip=arguments.skip,
        settings=dict(settings),
        since=arguments.since,
        until=arguments.until,
        timezone=arguments.timezone,
        year=arguments.year,
        jobs=arguments.jobs,
    )


def main() -> Exit:
    arguments = _parser().parse_intermixed_args()
    try:
        from ._run import Request, run
    except ModuleNotFoundError as error:
        print(f"error: fleets need {error.name}: install whydown with its `fleet` extra", file=sys.stderr)
        return Exit.CANNOT_RUN
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    request = Request(
        inputs=arguments.inputs,
        out=arguments.out,
        scheduler=arguments.scheduler,
        workers=arguments.workers,
        options=_options(arguments),
    )
    try:
        return Exit.DONE if run(request) else Exit.SOME_FAILED
    except KeyboardInterrupt:
        print("stopped; run the same command to go on", file=sys.stderr)
        return Exit.STOPPED
    except Exception as error:
        # A traceback could quote a URL.
        print(f"error: {_urls.describe(error, [request.out, request.scheduler or ''])}", file=sys.stderr)
        return Exit.CANNOT_RUN


if __name__ == "__main__":
    sys.exit(main())
