"""Why there is no report. What goes wrong during an analysis is one of its report's `problems`."""

import errno
import os


class Error(Exception):
    """The base of whydown's exceptions."""


class PathError(Error, OSError):
    """A path cannot be opened. It is also a FileNotFoundError or a PermissionError, where one of those fits."""


class PathNotFoundError(PathError, FileNotFoundError):
    """A path does not exist."""


class PathPermissionError(PathError, PermissionError):
    """A path may not be read."""


class NothingReadableError(Error, ValueError):
    """The input holds no text to analyze. The message says what it holds instead."""


class SeveralClustersError(Error, ValueError):
    """The evidence comes from several clusters, of which one's health could hide another's fault."""


class ConfigurationError(Error, ValueError):
    """A plugin name, rule id, setting, time, zone or format is unknown or malformed."""


class ReportError(Error, ValueError):
    """A saved report cannot be read."""


class ResourceError(Error, RuntimeError):
    """The machine refused something that the analysis needs, such as threads or temporary space."""


def path_error(number: int | None, message: str, path: str) -> PathError:
    """Called by the native module."""
    classes = {errno.ENOENT: PathNotFoundError, errno.EACCES: PathPermissionError, errno.EPERM: PathPermissionError}
    if number is None:
        return PathError(errno.EINVAL, message, path)
    return classes.get(number, PathError)(number, os.strerror(number), path)
