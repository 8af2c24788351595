import dataclasses
import json
import pickle
from datetime import UTC, datetime
from html.parser import HTMLParser
from pathlib import Path
from typing import get_args

import pytest

import whydown
from support import BROKEN, FROZEN, REPOSITORY, put, timed_out
from whydown import report as model


@pytest.fixture(scope="module")
def report() -> whydown.Report:
    return whydown.analyze(BROKEN)


def test_it_survives_pickling_and_saving(report: whydown.Report, tmp_path: Path) -> None:
    saved = report.render("json")
    for copy in (
        pickle.loads(pickle.dumps(report)),
        whydown.Report.from_json(saved),
        whydown.Report.load(put(tmp_path / "saved-by-powershell.json", saved.encode("utf-16"))),
    ):
        assert (copy, copy.alarms, copy.render("html")) == (report, report.alarms, report.render("html"))
    assert report.to_dict() == json.loads(saved)


def test_a_report_of_the_first_release_loads() -> None:
    report = whydown.Report.load(FROZEN / "report.json")
    assert report.verdict == "fault"
    assert report.roots[0].evidence[0].line > 0


@pytest.mark.parametrize("content", [b"", b"[]", b'{"schema": 1}', b"\xff\xff\xff"])
def test_what_is_no_report_is_refused_by_name(content: bytes, tmp_path: Path) -> None:
    with pytest.raises(whydown.ReportError, match=r"other\.json"):
        whydown.Report.load(put(tmp_path / "other.json", content))


def test_every_key_of_the_schema_is_an_attribute() -> None:
    classes = [it for it in vars(model).values() if isinstance(it, type) and dataclasses.is_dataclass(it)]
    shapes = [{field.name for field in dataclasses.fields(it) if not field.name.startswith("_")} for it in classes]
    objects: list[set[str]] = []

    def note(keys: dict[str, object]) -> dict[str, object]:
        if isinstance(properties := keys.get("properties"), dict):
            objects.append(set(properties))
        return keys

    json.loads((REPOSITORY / "schemas/report.schema.json").read_text(), object_hook=note)
    assert len(objects) > 10
    assert [keys for keys in objects if keys not in shapes] == []


def test_times_are_datetimes_and_links_are_findings(report: whydown.Report) -> None:
    assert whydown.analyze(timed_out()).roots[0].first_seen == datetime(2024, 3, 8, 10, tzinfo=UTC)
    root = report.roots[0]
    assert root in report.causes(report.effects(root)[0])


def test_it_renders_in_every_format(report: whydown.Report) -> None:
    rendered = {report.render(name) for name in get_args(model.Format)}
    assert len(rendered) == 6
    assert all("member-orphaned" in text for text in rendered)
    assert "\x1b[" in report.render(color=True)
    with pytest.raises(whydown.ConfigurationError, match="pdf"):
        report.render("pdf")  # type: ignore[arg-type]


def test_it_can_be_brief_and_anonymous(report: whydown.Report) -> None:
    assert len(report.render(brief=True).splitlines()) <= 20 < len(report.render().splitlines())
    named = whydown.analyze(timed_out().strip() + b" from 10.20.30.40\n")
    assert "10.20.30.40" in named.render("json")
    assert "10.20.30.40" not in named.anonymized().render("json")


def test_a_notebook_gets_one_sandboxed_frame() -> None:
    elements: list[tuple[str, dict[str, str | None]]] = []

    class Notebook(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            elements.append((tag, dict(attrs)))

    report = whydown.analyze(timed_out().strip() + b' "></iframe><script>alert(1)</script>\n')
    Notebook().feed(report._repr_html_())
    [(tag, attributes)] = elements
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-scripts")
    assert report.render("html").partition("<head>")[2] in (attributes["srcdoc"] or "")
