"""A folder is updated whole, or not at all."""

from contextlib import suppress
from pathlib import Path

import pytest

from autograder import output
from autograder.errors import UserError
from tests.helpers import (
    contents,
)


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("step", range(6))
def test_dying_at_any_rename_leaves_whole_files_and_a_rerun_finishes(
    tmp_path, monkeypatch, step, is_first
):
    def write_all(files):
        with output.updating(tmp_path, "grade") as update:
            for name, text in files.items():
                output.write(update.new / name, text)

    if not is_first:
        write_all({"a/x": "old", "b": "old", "stale/y": "old"})
    done, wanted = [], {"a/x": "new", "b": "new", "c/z": "new"}

    def dying(real):
        def rename(source, target):
            if len(done) == step:
                raise KeyboardInterrupt
            done.append(real(source, target))

        return rename

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        for name in ("rename", "replace"):
            patch.setattr(Path, name, dying(getattr(Path, name)))
        write_all(wanted)
    assert is_first or all((tmp_path / n).read_text() in ("old", "new") for n in ("a/x", "b"))
    write_all(wanted)
    found = {str(name): data.decode() for name, data in contents(tmp_path).items()}
    assert {n: t for n, t in found.items() if n not in (".lock", output.LIST_NAME)} == wanted


def test_a_file_that_staff_added_is_never_replaced(tmp_path):
    with output.updating(tmp_path, "grade"):
        pass
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(UserError, match="not ours"), output.updating(tmp_path, "grade") as update:
        (update.new / "notes").write_text("ours")
    assert (tmp_path / "notes").read_text() == "mine"
