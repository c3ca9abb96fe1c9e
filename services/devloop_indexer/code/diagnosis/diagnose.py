"""`diagnose`: where each failure of a test run arose, what changed there, and which requirements it concerns."""

import re
from collections.abc import Sequence
from functools import cache, partial
from posixpath import splitext
from typing import Literal

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.diagnosis.changes import Change, FileHistory
from devloop_indexer.code.diagnosis.concerns import Concern, Requirements
from devloop_indexer.code.diagnosis.locating import Locator
from devloop_indexer.code.diagnosis.reports import failures_in
from devloop_indexer.code.diagnosis.traces import RawFrame, Reported
from devloop_indexer.code.git import git
from devloop_indexer.code.redaction import safe_lines

FILES_TRACED = 3
"""Of one failure, the files whose history is read."""


class Frame(Struct, frozen=True):
    path: str
    line: int
    function: str
    kind: Literal["source", "test"]
    code: str
    """The line as it is now."""
    alternatives: tuple[str, ...] = ()
    """Other files that fit the printed path just as well."""


class Failure(Struct, frozen=True):
    test: str
    test_file: str
    message: str
    blamed: Frame | None
    """The innermost frame in the repository's source. Never a test or a library."""
    note: str
    """Why nothing is blamed."""
    frames: tuple[Frame, ...]
    test_imports: tuple[str, ...]
    """Where nothing is blamed: the source files that the test imports, those that it uses at the failure first."""
    changes: tuple[Change, ...]
    requirements: tuple[Concern, ...]


class Diagnosis(Struct, frozen=True):
    failures: tuple[Failure, ...]
    warnings: tuple[str, ...]


def diagnose(analysis: Analysis, output: str, requirements: Sequence[tuple[str, str]] = ()) -> Diagnosis:
    """`output` is what a test runner printed or reported. `requirements` are pairs of id and text."""
    reported = failures_in(output)
    examiner = _Examiner(analysis, Requirements(requirements))
    warnings = () if examiner.has_history else ("This folder has no git history, so no changes are listed.",)
    return Diagnosis(tuple(map(examiner.examine, reported)), warnings)


class _Examiner:
    def __init__(self, analysis: Analysis, requirements: Requirements) -> None:
        self._analysis, self._requirements, self._locator = analysis, requirements, Locator(analysis)
        self.has_history = git(analysis.root, "rev-parse", "--verify", "HEAD") is not None
        self._lines = cache(lambda path: safe_lines(analysis, path))
        self._history = cache(partial(FileHistory, analysis))
        self._changes = cache(lambda path, line: self._history(path).changes(line, self._span(path, line)))

    def examine(self, failure: Reported) -> Failure:
        test_file = self._test_file(failure)
        frames = tuple(dict.fromkeys(frame for raw in failure.frames if (frame := self._frame(raw, test_file))))
        # What called the test, such as manage.py or a decorator, is not at fault.
        outermost = max((at for at, frame in enumerate(frames) if frame.kind == "test"), default=len(frames))
        sources = [frame for frame in frames[:outermost] if frame.kind == "source"]
        test_line = next((frame.line for frame in reversed(frames) if frame.path == test_file), 0)
        test_code = self._code_at(test_file, test_line)
        imports = () if sources or not test_file else self._imports(test_file, test_code)
        places = {frame.path: frame.line for frame in reversed(sources)}
        traced = [(path, places[path]) for path in dict.fromkeys(frame.path for frame in sources)]
        traced = (traced or [(path, 0) for path in imports])[:FILES_TRACED]
        changes = [change for place in traced if self.has_history for change in self._changes(*place)]
        if test_file and self.has_history:
            changes += [each for each in self._changes(test_file, test_line) if not each.commit or not sources][:1]
        citing = {
            "the test": f"{failure.test}\n{test_code}",
            **{path: self._code_at(path, line) for path, line in traced},
            **{f"commit {each.commit}": each.subject for each in changes if each.touches != "file"},
        }
        files = [*(path for path, _ in traced[:1]), test_file]
        names = [failure.test, *(frame.function for frame in sources[:FILES_TRACED])]
        names += [" ".join(splitext(path)[0].split("/")[-2:]) for path in files]
        return Failure(
            test=failure.test,
            test_file=test_file,
            message=failure.message,
            blamed=sources[0] if sources else None,
            note="" if sources else _note(failure, frames),
            frames=frames,
            test_imports=imports,
            changes=tuple(changes),
            requirements=self._requirements.concerned(citing, " ".join(names)),
        )

    def _test_file(self, failure: Reported) -> str:
        named = self._locator.candidates(RawFrame(failure.file, 0, "", "")) if failure.file else []
        if len(named) == 1:
            return named[0]
        for raw in reversed(failure.frames):
            for path in self._locator.candidates(raw):
                if path in named or self._analysis.files[path].is_test:
                    return path
        return named[0] if named else ""

    def _frame(self, raw: RawFrame, test_file: str) -> Frame | None:
        if not (found := self._locator.candidates(raw, test_file)):
            return None
        path, symbol = found[0], self._analysis.files[found[0]].symbol_at(raw.line)
        # Jest names a frame after the token at its position, so the file's own symbols are the better witness.
        function = ".".join(filter(None, [symbol.parent, symbol.name])) if symbol else ""
        is_test = self._analysis.files[path].is_test
        code = "".join(self._lines(path)[raw.line - 1 : raw.line]).strip()[:200]
        return Frame(path, raw.line, function, "test" if is_test else "source", code, tuple(found[1:]))

    def _span(self, path: str, line: int) -> range:
        symbol = self._analysis.files[path].symbol_at(line)
        return range(symbol.line, symbol.end_line + 1) if symbol else range(0)

    def _code_at(self, path: str, line: int) -> str:
        """The function around the line with the comment above it, or else the lines that lead up to it."""
        if not line:
            return ""
        span = self._span(path, line) or range(line - 2, line + 1)
        return "\n".join(self._lines(path)[max(span.start - 2, line - 60, 0) : min(span.stop - 1, line + 60)])

    def _imports(self, test_file: str, code: str) -> tuple[str, ...]:
        words, files = set(re.findall(r"\w+", code)), self._analysis.files
        sources = [path for path in self._analysis.imports[test_file] if not files[path].is_test]
        return tuple(sorted(sources, key=lambda path: -len(words & {each.name for each in files[path].symbols})))


def _note(failure: Reported, frames: Sequence[Frame]) -> str:
    if frames:
        return "Only test code is on the stack, so the fault is in the test or in something that it called earlier."
    if failure.frames:
        return f"No frame is in this repository; the innermost is {failure.frames[0].path}. Check --repo."
    return "The output has no stack trace for this test."
