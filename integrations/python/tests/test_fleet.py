"""What the fleet does with inputs and outputs. These share a scheduler, which spares each a cluster's start."""

import gzip
import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import pytest
from distributed import LocalCluster

import whydown
from support import (
    BROKEN,
    CLIENT_ERRORS,
    HEALTHY,
    ORPHANED,
    Finished,
    cases_in,
    finish,
    packed,
    put,
    run_fleet,
    start_fleet,
    timed_out,
)
from web import Web

Fleet: TypeAlias = Callable[..., Finished]


@pytest.fixture(scope="module")
def cluster() -> Iterator[LocalCluster]:
    http = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        host="127.0.0.1", n_workers=1, threads_per_worker=2, dashboard_address=None, scheduler_kwargs=http
    ) as cluster:
        yield cluster


@pytest.fixture
def out(tmp_path: Path) -> Path:
    return tmp_path / "out"


@pytest.fixture
def fleet(cluster: LocalCluster, out: Path) -> Fleet:
    return lambda *arguments: run_fleet(*arguments, "--out", out, "--scheduler", cluster.scheduler_address)


def index(out: Path) -> dict[str, Any]:
    return cases_in((out / "index.json").read_bytes())


def test_each_file_or_folder_is_a_case_and_a_bad_one_fails_alone(fleet: Fleet, out: Path, tmp_path: Path) -> None:
    put(tmp_path / "in/broken.tar.gz", packed(BROKEN))
    put(tmp_path / "in/index", timed_out())
    put(tmp_path / "in/empty.log", b"")
    put(tmp_path / "in/arriving.tar.gz.part", b"half")
    (tmp_path / "in/linked").symlink_to(HEALTHY)

    finished = fleet(tmp_path / "in/*", tmp_path / "in/../in/index", tmp_path / "missing")
    assert finished.status == 3
    assert "cannot find" in finished.stderr
    assert {name: case["status"] for name, case in index(out).items()} == {
        "broken.tar.gz": "diagnosed",
        "empty.log": "unreadable",
        "index_": "undetermined",
        "linked": "healthy",
    }
    assert whydown.Report.load(out / "broken.tar.gz.json").roots[0].rule == ORPHANED
    assert "broken.tar.gz.html" in (out / "index.html").read_text()
    assert not [page for page in out.glob("*.html") if str(tmp_path) in page.read_text()]

    again = fleet(tmp_path / "in/*")
    assert (again.status, again.names) == (3, [])


def test_a_second_run_does_only_what_is_new_or_changed(fleet: Fleet, out: Path, tmp_path: Path) -> None:
    for name in ("same", "grown", "lost", "folder/a.log"):
        put(tmp_path / "in" / name, timed_out())
    assert fleet(tmp_path / "in/*").status == 0

    put(tmp_path / "in/new", timed_out())
    put(tmp_path / "in/grown", timed_out(8) + timed_out(9))
    put(tmp_path / "in/folder/b.log", timed_out(9))
    (out / "lost.html").unlink()
    assert fleet(tmp_path / "in/*").names == ["folder", "grown", "lost", "new"]
    assert fleet(tmp_path / "in/same", "--skip", CLIENT_ERRORS).names == ["same"]
    assert list(index(out)) == ["folder", "grown", "lost", "new", "same"]
    assert len(list((out / ".whydown-fleet").glob("*.gz"))) == 1


def test_inputs_of_one_name_never_overwrite_each_other(fleet: Fleet, out: Path, tmp_path: Path) -> None:
    for day, job in enumerate("abcd", start=1):
        put(tmp_path / job / "logs/api.log", timed_out(day))
    for jobs in ("a", "[bc]", "[a-d]"):
        assert fleet(tmp_path / jobs / "logs/api.log").status == 0
    days = {name: case["period"]["first"][8:10] for name, case in index(out).items()}
    assert days == {"api.log": "01", "b_logs_api.log": "02", "c_logs_api.log": "03", "logs_api.log": "04"}


def test_runs_at_the_same_time_share_a_folder(cluster: LocalCluster, out: Path, tmp_path: Path) -> None:
    logs = [put(tmp_path / f"{day}/api.log", timed_out(day)) for day in (1, 2, 3)]
    runs = [start_fleet(log, "--out", out, "--scheduler", cluster.scheduler_address) for log in logs]
    assert [finish(run).status for run in runs] == [0, 0, 0]
    assert sorted(case["period"]["first"][8:10] for case in index(out).values()) == ["01", "02", "03"]


def test_the_report_on_other_evidence_at_the_same_path_is_kept(fleet: Fleet, out: Path, tmp_path: Path) -> None:
    fleet(put(tmp_path / "api.log", timed_out(8)))
    earlier = (out / "api.log.json").read_bytes()
    fleet(put(tmp_path / "api.log", timed_out(7) + timed_out(8)))
    current, kept = index(out)
    assert (out / f"{kept}.json").read_bytes() == earlier
    assert (out / f"{current}.json").read_bytes() != earlier


def test_what_whydown_did_not_write_stays(fleet: Fleet, out: Path, tmp_path: Path) -> None:
    notes = put(out / "api.log.html", b"my notes")
    log = put(tmp_path / "api.log", timed_out())
    [name] = fleet(log).names
    assert notes.read_bytes() == b"my notes"

    page = out / f"{name}.html"
    annotated = put(page, page.read_bytes() + b"my verdict").read_bytes()
    finished = fleet(log, "--skip", "general")
    assert (finished.status, page.read_bytes()) == (3, annotated)
    assert "did not write" in finished.stderr

    home = put(out / "index.html", b"my home page")
    assert (fleet(log).status, home.read_bytes()) == (2, b"my home page")


def test_the_index_lists_earlier_cases_from_the_ledger(fleet: Fleet, out: Path, tmp_path: Path) -> None:
    fleet(put(tmp_path / "earlier", timed_out()), put(tmp_path / "deleted", timed_out()))
    # A title that only the ledger has shows that the report was not read.
    [ledger] = (out / ".whydown-fleet").glob("*.gz")
    title = json.dumps(index(out)["earlier"]["title"]).encode()
    ledger.write_bytes(gzip.compress(gzip.decompress(ledger.read_bytes()).replace(title, b'"remembered"')))
    (out / "deleted.json").unlink()
    for extension in ("json", "html"):
        shutil.copy(out / f"earlier.{extension}", out / f"copied.{extension}")

    fleet(put(tmp_path / "later", timed_out()))
    cases = index(out)
    assert list(cases) == ["copied", "earlier", "later"]
    assert cases["earlier"]["title"] == "remembered"
    assert cases["copied"]["title"] == cases["later"]["title"]


def test_a_passing_failure_is_retried_and_costs_no_diagnosis(fleet: Fleet, out: Path) -> None:
    with Web({"/api.log": timed_out()}) as web:
        url = f"http://{web.host}/api.log"
        web.is_down = True
        assert (fleet(url).status, index(out)["api.log"]["status"]) == (3, "unreadable")
        web.is_down = False
        assert (fleet(url).status, index(out)["api.log"]["rule"]) == (0, CLIENT_ERRORS)
        web.is_down = True
        assert fleet(url, "--skip", "general").status == 3
    assert [case["rule"] for case in index(out).values()] == [CLIENT_ERRORS]


def test_credentials_are_never_printed_or_stored(fleet: Fleet, out: Path) -> None:
    with Web({"/a.log": timed_out(), "/b.log": timed_out()}) as web:

        def urls(secret: str) -> list[str]:
            login = f"http://ci:{secret}@{web.host}"
            signed = [f"http://{web.host}/b.log?id={number}&sig={secret}" for number in (1, 2)]
            return [f"{login}/a.log", f"{login}/missing?x={secret}", *signed]

        web.is_down = True
        runs = [fleet(*urls("hunter-one"))]
        web.is_down = False
        runs += [fleet(*urls("hunter-two")), fleet(*urls("hunter-three")), fleet("a", f"--url={urls('hunter-4')[2]}")]
    assert [len(run.names) for run in runs] == [3, 3, 0, 0]
    assert len(index(out)) == 3
    stored = [file.name.encode() + file.read_bytes() for file in out.rglob("*") if file.is_file()]
    stored += [gzip.decompress(file.read_bytes()) for file in (out / ".whydown-fleet").glob("*.gz")]
    assert "hunter" not in repr((runs, stored))


def test_the_scheduler_knows_only_a_few_tasks_at_a_time(
    fleet: Fleet, cluster: LocalCluster, out: Path, tmp_path: Path
) -> None:
    listed = "".join(f"{put(tmp_path / f'{number}.log', timed_out())}\r\n" for number in range(40))
    assert cluster.scheduler
    cluster.scheduler.transition_log.clear()
    assert fleet(f"@{put(tmp_path / 'list', listed.encode())}").status == 0
    unfinished, most = set(), 0
    for transition in cluster.scheduler.transition_log:
        if transition.finish == "waiting":
            unfinished.add(transition.key)
        elif transition.finish == "memory":
            unfinished.discard(transition.key)
        most = max(most, len(unfinished))
    assert 2 <= most <= 8
    assert len(index(out)) == 40


def test_what_cannot_run_is_refused_before_anything_is_written(fleet: Fleet, out: Path, tmp_path: Path) -> None:
    log = put(tmp_path / "api.log", timed_out())
    for arguments, cause in (
        ([tmp_path / "*.tar.gz"], "nothing matches"),
        ([log, "--only", "etcd-elections"], "etcd-election"),
        ([log, "--plugins", put(tmp_path / "bad.wasm", b"text")], "was not loaded"),
        ([tmp_path], "lies inside"),
    ):
        finished = fleet(*arguments)
        assert (finished.status, out.exists()) == (2, False)
        assert cause in finished.stderr
