"""A result for each submission. One that is stored is reused, unless what made it has changed."""

import gc
import hashlib
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import autograder
from autograder.gradebook.earlier import result_from_format_1
from autograder.gradebook.record import RECORD_FILE, ManifestRow, Version, result_file
from autograder.gradebook.resemblance import KeyIndex
from autograder.hints.explain import explain
from autograder.marking.mark import mark
from autograder.model.assignment import PUBLIC, SECRET
from autograder.model.findings import ANSWERS, CODE, WRITTEN, Finding, Kind
from autograder.model.release import Release
from autograder.model.result import Provenance, Result
from autograder.model.stored import Damaged, as_json, read_json
from autograder.output import Update, files_in, write
from autograder.parallel import run_all
from autograder.sandbox.confinement.forkserver import ForkServer
from autograder.sandbox.launch import Launcher, Unconfined
from autograder.sandbox.libraries import versions
from autograder.submission.files import Submission, as_submission, contents_of
from autograder.submission.search import Place, Unread

Track = Callable[[Iterable[str], int], Iterable[str]]


class ResultStore:
    def __init__(self, release: Release, update: Update) -> None:
        self.release, self.update = release, update
        self.provenance = Provenance(
            autograder.__version__, _engine_digest(release), _release_digest(release)
        )

    def load(self, digest: str) -> Result:
        return read_json(self.update.path(result_file(digest)), Result)

    def mark(
        self, places: dict[ManifestRow, Place], jobs: int | None, unconfined: bool, track: Track
    ) -> list[ManifestRow]:
        """The rows, each with its digest. Work that has no stored result is marked."""
        done: dict[ManifestRow, ManifestRow] = {}
        for row, place in places.items():
            digest = contents_of(place, self.release).digest
            with suppress(OSError, Damaged):
                result = read_json(self.update.old / result_file(digest), Result)
                if result.provenance == replace(self.provenance, submission_digest=digest):
                    self.update.kept.add(result_file(digest))
                    done[row] = _described(row, digest, result)
        waiting = [row for row in places if row not in done]
        with closing(ForkServer()) if waiting and not unconfined else nullcontext() as server:
            marker = _Marker(self.release, self.provenance, self.update.new, server)
            marked = run_all(marker, [places[row] for row in waiting], jobs)
            digests = list(track(marked, len(waiting)))
        for row, digest in zip(waiting, digests, strict=True):
            done[row] = _described(row, digest, self.load(digest))
        return [done[row] for row in places]

    def keep(self, row: ManifestRow) -> ManifestRow:
        """Carry over the result of a submission that is not among today's."""
        name = result_file(row.digest)
        if (self.update.new / name).exists():
            return row  # The same files were marked today, in another folder.
        try:
            if not (self.update.old / RECORD_FILE).exists():
                result = result_from_format_1(self.release, self.update.old, row)
                return self._store(row, result)
            read_json(self.update.old / name, Result)
        except (OSError, Damaged):
            return self.unread(row, "its stored result is damaged, so mark this folder again")
        self.update.kept.add(name)
        return row

    def keep_versions(self, history: Iterable[Version]) -> tuple[Version, ...]:
        def kept(digest: str) -> str:
            name = result_file(digest)
            if not (self.update.new / name).exists():
                if not (self.update.old / name).exists():
                    return ""
                self.update.kept.add(name)
            return digest

        return tuple(replace(each, digest=each.digest and kept(each.digest)) for each in history)

    def unread(self, row: ManifestRow, reason: str) -> ManifestRow:
        result = mark(self.release, Submission(unread=(Unread("the folder", reason),)), Unconfined)
        return self._store(
            replace(row, digest=hashlib.sha256(reason.encode()).hexdigest()[:32]), result
        )

    def _store(self, row: ManifestRow, result: Result) -> ManifestRow:
        self.update.write(result_file(row.digest), as_json(result))
        return _described(row, row.digest, result)


def _described(row: ManifestRow, digest: str, result: Result) -> ManifestRow:
    counted = {CODE: result.code[0], ANSWERS: result.answers[0]}
    parts = tuple(part for part, each in counted.items() if each.is_attempted)
    return replace(
        row,
        digest=digest,
        has_work=result.has_work,
        parts=(*parts, WRITTEN)
        if any(item.status == "to mark" for item in result.items)
        else parts,
        score=result.score,
        typed_id=result.sheet_of,
        other_ids=tuple(each.sheet_of for each in result.answers[1:] if each.sheet_of),
    )


@dataclass
class _Marker:
    """Each process has its own copy, with its own sandbox."""

    release: Release
    provenance: Provenance
    new: Path
    server: ForkServer | None

    @cached_property
    def keys(self) -> KeyIndex:
        return KeyIndex(self.release.frozen)

    @cached_property
    def launch(self) -> Launcher:
        gc.freeze()  # The release is large and never changes, so collections can skip it.
        if self.server is None:
            return Unconfined
        self.server.prepare(self.release.program())
        return self.server.launch

    def __call__(self, place: Place) -> str:
        release, launch, contents = self.release, self.launch, contents_of(place, self.release)
        digest = contents.digest
        try:
            result = mark(release, as_submission(contents, release.frozen), launch, explain=explain)
            provenance = replace(self.provenance, submission_digest=digest)
            data = as_json(replace(result, provenance=provenance, fits=self.keys.fits(result)))
        except Exception as error:
            data = as_json(_fault(release, error))
        write(self.new / result_file(digest), data)
        return digest


def _fault(release: Release, error: Exception) -> Result:
    """A fault of ours is pending, never a zero. With no provenance, it is never reused."""
    where = traceback.extract_tb(error.__traceback__)[-1]
    details = f"{error!r:.200} in {Path(where.filename).name}, line {where.lineno}"
    blank = mark(release, Submission(), Unconfined)
    return replace(blank, about_files=(Finding(Kind.GRADER_FAULT, details, holds=True),))


def _engine_digest(release: Release) -> str:
    """Of all that marks, so that an edit to an instructor's copy counts as a new engine."""
    root = Path(autograder.__file__).parent
    tools = f"{sys.version_info[:2]} {np.__version__} {versions(release.frozen.settings.libraries)}"
    paths = [p for p in files_in(root) if autograder.BUNDLED not in p.relative_to(root).parts]
    return _digest(root, paths, tools)


def _release_digest(release: Release) -> str:
    """Without the scale, which is applied after marking."""
    root, frozen = release.assignment.root, release.frozen
    unscaled = replace(frozen, settings=replace(frozen.settings, out_of=None), settings_file="")
    paths = [p for top in (PUBLIC, SECRET) for p in files_in(root / top) if p.suffix != ".toml"]
    return _digest(root, paths, as_json(unscaled).decode())


def _digest(root: Path, paths: list[Path], start: str = "") -> str:
    digest = hashlib.sha256(start.encode())
    for path in paths:
        if not path.name.startswith("."):
            digest.update(path.relative_to(root).as_posix().encode(errors="replace"))
            digest.update(path.read_bytes())
    return digest.hexdigest()[:32]
