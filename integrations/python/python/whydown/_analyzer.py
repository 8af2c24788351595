"""The way in."""

import functools
import os
from typing import Unpack

from . import _native
from ._inputs import Input, Inputs
from ._library import compiler_command, native
from ._options import Choices, Options
from .report import Report


class Analyzer:
    """Compiled plugins, ready for any number of analyses. Share it among threads, fork with it, or pickle it.

    Options are checked here, before any evidence is read.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._choices = Choices.of(options)
        self._built: _native.Analyzer | None = None
        self._ready()

    def analyze(self, *inputs: Input, surroundings: bool = False) -> Report:
        """Diagnoses paths, bytes and file objects as one body of evidence.

        File objects are read from where they stand, on the calling thread, and are not closed. `surroundings` adds
        the lines before and after each quote, which the HTML report shows.
        """
        evidence = Inputs(inputs)
        return Report._of(*self._ready().analyze(evidence.paths, evidence.streams(), surroundings))

    def _ready(self) -> _native.Analyzer:
        """Builds it anew in a process that has none of its threads."""
        if self._built is None or self._built.process != os.getpid():
            self._built = native.Analyzer(self._choices, compiler_command())
        return self._built

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_built": None}


def analyze(*inputs: Input, surroundings: bool = False, **options: Unpack[Options]) -> Report:
    """As `Analyzer(**options).analyze(*inputs)`. Calls with no options share one analyzer."""
    analyzer = Analyzer(**options) if options else _default_analyzer()
    return analyzer.analyze(*inputs, surroundings=surroundings)


@functools.cache
def _default_analyzer() -> Analyzer:
    return Analyzer()
