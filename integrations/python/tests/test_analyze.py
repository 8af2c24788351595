import io
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

import whydown
from support import BROKEN, CLIENT_ERRORS, FROZEN, HEALTHY, ORPHANED, packed, put, timed_out


def test_a_broken_cluster_is_a_fault_and_a_healthy_one_is_clear() -> None:
    broken, healthy = whydown.analyze(BROKEN), whydown.analyze(str(HEALTHY))
    assert (broken.verdict, broken.roots[0].rule) == ("fault", ORPHANED)
    assert broken.roots[0] in broken.alarms
    assert (healthy.verdict, healthy.alarms) == ("clear", [])


def test_every_form_of_input_gives_the_same_findings(tmp_path: Path) -> None:
    archive = put(tmp_path / "case.tar.gz", packed(BROKEN))
    content = archive.read_bytes()
    expected = [finding.rule for finding in whydown.analyze(BROKEN).findings]
    with archive.open("rb") as file:
        for given in (archive, content, bytearray(content), memoryview(content), file, BROKEN.iterdir()):
            assert [finding.rule for finding in whydown.analyze(given).findings] == expected
        assert not file.closed


def test_streams_are_cited_by_their_names() -> None:
    text = timed_out().decode()
    report = whydown.analyze({"api.log": text}, timed_out(9), io.StringIO(text))
    assert sorted(source.path for source in report.sources) == ["api.log", "input", "input (2)"]


def test_a_stream_is_read_in_pieces_however_little_each_read_gives() -> None:
    class Trickle(io.BytesIO):
        def read(self, size: int | None = -1, /) -> bytes:
            assert size is not None and size > 0
            return super().read(7)

    assert whydown.analyze(Trickle(packed(BROKEN))).roots[0].rule == ORPHANED


@pytest.mark.parametrize("good_reads", [0, 3])
def test_an_exception_from_read_comes_back_as_itself(good_reads: int) -> None:
    failure, chunks = LookupError("the cable is out"), [timed_out() * 100] * good_reads

    class Failing:
        def read(self, size: int, /) -> bytes:
            if not chunks:
                raise failure
            return chunks.pop()

    with pytest.raises(LookupError) as raised:
        whydown.analyze(Failing())
    assert raised.value is failure


def test_a_missing_path_is_a_file_not_found_error(tmp_path: Path) -> None:
    missing = tmp_path / "missing"
    for call in (
        lambda: whydown.analyze(missing),
        lambda: whydown.Analyzer(plugins=missing),
        lambda: whydown.Report.load(missing),
    ):
        with pytest.raises(FileNotFoundError) as raised:
            call()
        error = pickle.loads(pickle.dumps(raised.value))
        assert isinstance(error, whydown.PathError)
        assert error.filename == str(missing)


def test_other_mistakes_have_exceptions_of_their_own() -> None:
    with pytest.raises(whydown.NothingReadableError):
        whydown.analyze(b"")
    with pytest.raises(whydown.NothingReadableError):
        whydown.analyze([])
    with pytest.raises(whydown.ConfigurationError, match="etcd-election"):
        whydown.Analyzer(only="etcd-elections")
    with pytest.raises(whydown.ConfigurationError, match="jobs"):
        whydown.Analyzer(jobs=0)
    with pytest.raises(TypeError, match="sinse"):
        whydown.analyze(BROKEN, sinse="2024-03-08")  # type: ignore[call-arg]
    with pytest.raises(TypeError, match="not int"):
        whydown.analyze(7)  # type: ignore[arg-type]


def test_damage_is_a_problem_of_the_report() -> None:
    report = whydown.analyze(HEALTHY, {"cut.tar.gz": packed(HEALTHY)[:-200]})
    assert (report.verdict, report.complete) == ("inconclusive", False)
    assert report.problems[0].kind == "damaged"


def test_options_take_effect() -> None:
    assert whydown.analyze(timed_out()).roots[0].rule == CLIENT_ERRORS
    assert CLIENT_ERRORS in whydown.analyze(timed_out(), skip=CLIENT_ERRORS).skipped
    assert [it.name for it in whydown.analyze(timed_out(), only=["etcd-election"]).plugins] == ["etcd-election"]
    later = whydown.analyze(timed_out(8) + timed_out(9), since=datetime(2024, 3, 9, tzinfo=UTC))
    assert later.roots[0].count == 1
    limited = whydown.analyze(timed_out() + b"x" * (3 << 20), limits=whydown.Limits(line_bytes=1 << 20))
    assert limited.problems[0].kind == "limit"
    with pytest.raises(whydown.ConfigurationError, match="no-such-key"):
        whydown.Analyzer(settings={"etcd-health": {"no-such-key": 1}})


def test_the_users_config_is_read_only_when_asked_for(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    config = put(tmp_path / "whydown/config.toml", f'skip = ["{CLIENT_ERRORS}"]'.encode())
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert whydown.Analyzer().analyze(timed_out()).skipped == []
    assert whydown.analyze(timed_out(), user_config=True).skipped == [CLIENT_ERRORS]
    assert whydown.analyze(timed_out(), config=config).skipped == [CLIENT_ERRORS]


def test_surroundings_are_added_on_request(tmp_path: Path) -> None:
    log = put(tmp_path / "api.log", b"just before\n" + timed_out())
    assert whydown.analyze(log).roots[0].evidence[0].before == []
    assert whydown.analyze(log, surroundings=True).roots[0].evidence[0].before == ["just before"]


def test_an_analyzer_is_shared_by_threads_and_pickles() -> None:
    analyzer = whydown.Analyzer(skip="general")
    with ThreadPoolExecutor(4) as threads:
        reports = list(threads.map(analyzer.analyze, [BROKEN, HEALTHY] * 4))
    assert reports == [analyzer.analyze(BROKEN), pickle.loads(pickle.dumps(analyzer)).analyze(HEALTHY)] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a compiler's child")
def test_a_users_plugin_is_compiled_by_another_interpreter(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    plugin = shutil.copy(FROZEN / "ipam.wasm", tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    interpreter = put(tmp_path / "python", b"#!/bin/sh\nexit 7\n")
    interpreter.chmod(0o755)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(interpreter))
        report = whydown.analyze(timed_out(), plugins=plugin, only="ipam")
    assert "ended with status 7" in report.problems[0].message

    report = whydown.analyze(timed_out(), plugins=plugin, only="ipam")
    assert [(it.name, it.status) for it in report.plugins] == [("ipam", "ok")]
