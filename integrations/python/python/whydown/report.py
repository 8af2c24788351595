"""The JSON report as typed objects. Attributes are named as its keys, which `schemas/report.schema.json` describes."""

import html
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias

from ._decode import decoder
from ._errors import ReportError, path_error
from ._library import native
from ._options import AnyPath

Verdict: TypeAlias = Literal["fault", "inconclusive", "clear"]
Severity: TypeAlias = Literal["info", "warning", "error", "critical"]
Confidence: TypeAlias = Literal["possible", "likely", "confirmed"]
Format: TypeAlias = Literal["text", "json", "jsonl", "markdown", "html", "junit"]


@dataclass(frozen=True, kw_only=True)
class Period:
    """A stretch of time, in UTC."""

    first: datetime
    last: datetime


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """A quoted line, with its secrets masked."""

    source: str
    line: int
    text: str
    gist: str
    focus: str = ""
    note: str
    time: datetime | None
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """A measured value, and the limit that it was judged by."""

    name: str
    value: float
    threshold: float | None
    unit: str


@dataclass(frozen=True, kw_only=True)
class Series:
    """One line of a chart."""

    chart: str
    label: str
    unit: str
    threshold: float | None
    points: list[tuple[datetime, float]] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Rival:
    """A fault that could lie behind a finding, but is not claimed."""

    rule: str
    title: str
    standing: Literal["lead", "open", "doubtful", "ruled-out"]
    supported_by: list[str]
    opposed_by: list[str]
    evidence: list[Evidence]
    collect: str


@dataclass(frozen=True, kw_only=True)
class Acceptance:
    """What the config file says of a known finding."""

    reason: str
    until: str | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Finding:
    """One fault, however often it repeated."""

    id: str
    rule: str
    title: str
    detail: str
    severity: Severity
    confidence: Confidence
    state: Literal["ongoing", "recovered"]
    symptom_only: bool
    subjects: dict[str, str]
    reach: Literal["workload", "node", "cluster"]
    nodes: list[str]
    well: str
    accepted: Acceptance | None = None
    expired: Acceptance | None = None
    first_seen: datetime | None
    last_seen: datetime | None
    periods: list[Period]
    count: int
    caused_by: list[str]
    unproven: str
    next_steps: list[str]
    evidence: list[Evidence]
    measurements: list[Measurement]
    series: list[Series]
    rivals: list[Rival]

    def __repr__(self) -> str:
        return f"<Finding {self.rule} ({self.confidence}, {self.state}): {self.title!r}>"

    def __hash__(self) -> int:
        return hash(self.id)


@dataclass(frozen=True, kw_only=True)
class Cluster:
    """What the evidence tells of the cluster."""

    id: str | None
    name: str | None
    distribution: str | None
    version: str | None
    platform: str | None
    nodes: list[str]
    health: list[str]


@dataclass(frozen=True, kw_only=True)
class Source:
    """A file that was read."""

    path: str
    format: str
    lines: int
    bytes: int
    node: str | None = None
    layout: str | None = None


@dataclass(frozen=True, kw_only=True)
class Unread:
    """A file that was left out on purpose."""

    path: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class NotChecked:
    """A rule that had no evidence to work on."""

    rule: str
    reason: str
    collect: str


@dataclass(frozen=True, kw_only=True)
class PluginRun:
    """One plugin's part in an analysis."""

    name: str
    version: str
    status: Literal["ok", "failed"]
    events: int
    drop_in: bool


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Something that kept evidence from being analyzed."""

    source: str | None
    message: str
    kind: Literal["system", "damaged", "limit", "plugin", "other"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Report:
    """What was found, and in what. Get one from `analyze`, `Report.load` or `Report.from_json`."""

    schema: int
    version: str
    verdict: Verdict
    complete: bool
    root_causes: list[str]
    cluster: Cluster
    findings: list[Finding]
    period: Period | None
    inputs: list[str]
    sources: list[Source]
    unread: list[Unread]
    assumptions: list[str]
    not_checked: list[NotChecked]
    skipped: list[str]
    plugins: list[PluginRun]
    problems: list[Problem]
    _json: str = field(compare=False)
    _alarm_ids: list[str] = field(compare=False)

    @staticmethod
    def _of(text: str, alarm_ids: list[str]) -> "Report":
        report: Report = decoder(Report)({**json.loads(text), "_json": text, "_alarm_ids": alarm_ids})
        return report

    @staticmethod
    def from_json(text: str | bytes) -> "Report":
        """Reads a report of any release. Its secrets are masked again."""
        if not isinstance(text, str):
            try:
                text = text.decode(json.detect_encoding(text))
            except UnicodeDecodeError as error:
                raise ReportError(f"it is not text: {error}") from None
        return Report._of(*native.load(text))

    @staticmethod
    def load(path: AnyPath) -> "Report":
        """Reads a report that was saved as JSON."""
        try:
            return Report.from_json(Path(path).read_bytes())
        except OSError as error:
            raise path_error(error.errno, str(error), str(path)) from None
        except ReportError as error:
            raise ReportError(f"{path}: {error}") from None

    @property
    def roots(self) -> list[Finding]:
        """The claimed findings that nothing explains, most important first. Recovered ones come last."""
        return self._findings(self.root_causes)

    @property
    def alarms(self) -> list[Finding]:
        """The findings that make the verdict a `fault`."""
        return self._findings(self._alarm_ids)

    def causes(self, finding: Finding) -> list[Finding]:
        """The findings that directly explain this one, the likeliest first."""
        return self._findings(finding.caused_by)

    def effects(self, finding: Finding) -> list[Finding]:
        """The findings that this one directly explains."""
        return [other for other in self.findings if finding.id in other.caused_by]

    def _findings(self, ids: list[str]) -> list[Finding]:
        by_id = {finding.id: finding for finding in self.findings}
        return [by_id[each] for each in ids if each in by_id]

    def render(
        self,
        format: Format = "text",
        *,
        verbose: bool = False,
        brief: bool = False,
        color: bool = False,
        width: int | None = None,
    ) -> str:
        """The report as the command writes it. `color` and `width` are for text."""
        style = {"format": format, "verbose": verbose, "brief": brief, "color": color, "width": width}
        return native.render(self._json, style)

    def anonymized(self) -> "Report":
        """A copy with stand-ins for its names and addresses, as `--anonymize` gives."""
        return Report._of(*native.anonymized(self._json))

    def to_dict(self) -> dict[str, Any]:
        """The JSON report as plain data."""
        plain: dict[str, Any] = json.loads(self._json)
        return plain

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        cause = f" {self.roots[0].rule}" if self.roots and self.alarms else ""
        return f"<Report {self.verdict}{cause}, alarms={len(self.alarms)}, problems={len(self.problems)}>"

    def __reduce__(self) -> tuple[Callable[[str], "Report"], tuple[str]]:
        """A pickle holds the JSON, which later releases also read."""
        return Report.from_json, (self._json,)

    def _repr_html_(self) -> str:
        """The page in a frame of another origin, whose style and script cannot reach the notebook."""
        # A link to `#part` would otherwise lead to the notebook's own address.
        page = self.render("html").replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="whydown report" sandbox="allow-scripts" allow="clipboard-write" '
            f'style="width:100%;height:45em;border:0;resize:vertical" srcdoc="{html.escape(page)}"></iframe>'
        )

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """For IPython in a terminal, and for notebooks that are not trusted to show frames."""
        printer.text(self.render())
