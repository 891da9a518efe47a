"""Whatever happens to a write, the inputs stay, and vectors never meet another edit's files."""

import errno
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import filelock
import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.edit import files
from made_up import planted, write_vectors

TABLE = planted()
X = TABLE.table


def contents(folder):
    return {file.name: file.is_file() and file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def edits(tmp_path):
    """Two edits that differ in all three files, with what each writes."""
    other = cs.open(X, labels=[f"other{n}" for n in range(len(X))])
    found = [cs.open(TABLE).edit(keep=3), other.edit(keep=4)]
    return [
        (e, contents(e.save(tmp_path / str(n) / "a.npy")[0].parent)) for n, e in enumerate(found)
    ]


def test_no_input_is_ever_replaced_and_no_other_file_unasked(tmp_path):
    np.save(tmp_path / "in.npy", X)
    (tmp_path / "words.txt").write_text("\n".join(TABLE.words))
    (tmp_path / "link.npy").symlink_to(tmp_path / "in.npy")
    for name in ("mine.vec", "b.vec.transform.npz", "c.words.npy"):
        (tmp_path / name).write_text("mine")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    edited = cs.open(tmp_path / "in.npy").edit(center=True)
    for name in ("in.npy", "link.npy", "words.txt"):
        with pytest.raises(ShadowsError, match="an input"):
            edited.save(tmp_path / name, force=True)
    for name in ("mine.vec", "b.vec", "c.npy"):
        with pytest.raises(ShadowsError, match="exists"):
            edited.save(tmp_path / name)
    with pytest.raises(ShadowsError, match="no format"):
        edited.save(tmp_path / "out.xlsx")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert len(cs.load_embeddings(edited.save(tmp_path / "mine.vec", force=True)[0])) == len(X)


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_write_that_fails_leaves_the_earlier_files_and_nothing_else(tmp_path, monkeypatch, fault):
    def failing(file, source, blocks):
        file.write(next(blocks)[1].tobytes())
        raise fault

    space = cs.open(TABLE)
    before = {file: file.read_bytes() for file in space.edit(keep=3).save(tmp_path / "out.npz")}
    monkeypatch.setitem(files.WRITERS, ".npz", failing)
    with pytest.raises(ShadowsError if isinstance(fault, OSError) else KeyboardInterrupt):
        space.edit(keep=4).save(tmp_path / "out.npz", force=True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_an_edit_and_the_matrix_beside_it_each_keep_their_own_words(tmp_path):
    np.savez(tmp_path / "vectors.npz", X)
    (tmp_path / "words.txt").write_text("\n".join(TABLE.words))
    words = [f"other{n}" for n in range(len(X))]
    cs.open(X, labels=words).edit(center=True).save(tmp_path / "vectors.npy")
    assert cs.load_embeddings(tmp_path / "vectors.npy").words == words
    assert cs.load_embeddings(tmp_path / "vectors.npz").words == TABLE.words


def test_a_stop_at_any_rename_mixes_no_files(tmp_path, monkeypatch, edits):
    (_, old), (edit, new) = edits
    folder, replace = tmp_path / "0", Path.replace

    def stopping(source, target):
        shown = {name: data for name, data in contents(folder).items() if name[0] != "."}
        assert "a.npy" in shown  # this is what a kill would leave
        assert shown.items() <= old.items() or shown.items() <= new.items()
        if next(renames) == last:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", stopping)
    for last in range(5):  # noqa: B007
        renames = count()
        with pytest.raises(KeyboardInterrupt):
            edit.save(folder / "a.npy", force=True)
        assert contents(folder) in (old, new)
        for name, data in old.items():
            (folder / name).write_bytes(data)


@pytest.mark.parametrize("force", [False, True])
def test_a_second_writer_waits_for_the_first(tmp_path, monkeypatch, edits, force):
    first, second = edits
    waiting, write, path = threading.Event(), files.WRITERS[".npy"], tmp_path / "out/a.npy"

    def joined(*arguments):
        with pytest.raises(filelock.Timeout):
            filelock.FileLock(path.with_name(".a.npy.lock")).acquire(blocking=False)
        if not later:
            monkeypatch.setattr(files, "step", lambda *told: waiting.set() or step(*told))
            later.append(pool.submit(second[0].save, path, force))
            assert waiting.wait(60)
        write(*arguments)

    later, step = [], files.step
    monkeypatch.setitem(files.WRITERS, ".npy", joined)
    with ThreadPoolExecutor() as pool:
        first[0].save(path)
    assert later[0].exception() is None if force else "exists" in str(later[0].exception())
    assert contents(path.parent) == (second if force else first)[1]


SIGNALLED = """
import os, sys
from conceptual_shadows import cli
from conceptual_shadows.features.edit import files
number = int(sys.argv.pop(1))
files.WRITERS[".vec"] = lambda file, *_: (file.write(bytes(99999)), os.kill(os.getpid(), number))
cli.main()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_signal_in_mid_write_leaves_no_draft_for_long(tmp_path, name):
    write_vectors(tmp_path / "in.vec", TABLE)
    edit = cs.open(tmp_path / "in.vec").edit(keep=3)
    edit.save(tmp_path / "out.vec")
    before = contents(tmp_path)
    command = [sys.executable, "-c", SIGNALLED, str(int(signal.Signals[name]))]
    command += ["edit", "in.vec", "--center", "--force", "--out", "out.vec"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and done.stderr.endswith("Writing out.vec ...\n")
    if name == "SIGKILL":
        assert before.items() < contents(tmp_path).items()
        edit.save(tmp_path / "out.vec", force=True)
    assert contents(tmp_path) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_no_room_for_what_is_printed(tmp_path):
    write_vectors(tmp_path / "in.vec", TABLE)
    command = [Path(sys.executable).with_name("shadows"), "nearest", TABLE.words[0], "--json"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*command, "--top", "999", "--embeddings", tmp_path / "in.vec"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert done.returncode and "Free some space" in done.stderr and "Traceback" not in done.stderr
