"""Finds out why a Kubernetes or OpenShift cluster is down, from the evidence that was collected.

import whydown

report = whydown.analyze("must-gather.tar.gz")
for root in report.roots:
    print(root.rule, root.title)
"""

from . import _native
from ._analyzer import Analyzer, analyze
from ._errors import (
    ConfigurationError,
    Error,
    NothingReadableError,
    PathError,
    ReportError,
    ResourceError,
    SeveralClustersError,
)
from ._options import Limits, Options
from .report import Finding, Report

__version__ = _native.VERSION

__all__ = [
    "Analyzer",
    "ConfigurationError",
    "Error",
    "Finding",
    "Limits",
    "NothingReadableError",
    "Options",
    "PathError",
    "Report",
    "ReportError",
    "ResourceError",
    "SeveralClustersError",
    "analyze",
]
