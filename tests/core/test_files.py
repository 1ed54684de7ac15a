import csv
import gzip
import io
import os
import signal
import subprocess
import sys

import pytest

from fcakg import InputError, OutputError
from fcakg.core import files


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.txt.bz2", "a.TXT.XZ"])
def test_what_is_written_reads_back(tmp_path, name):
    files.write(tmp_path / name, "\ufeff∃ one\r\n\n# remark\n two \n")
    assert files.read_lines(tmp_path / name) == ["∃ one", "two"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (OSError(28, "No space left on device"), OutputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    files.write(tmp_path / "a.txt", "old")
    with pytest.raises(raised), files.writing(tmp_path / "a.txt") as stream:
        stream.write(b"half of the new")
        raise failure
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_link_stays_a_link_and_a_file_keeps_its_mode(tmp_path):
    files.write(tmp_path / "real", "old")
    (tmp_path / "real").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    files.write(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gz", gzip.compress(b"text" * 99)[:-9], "cannot be read"),
        ("a.xz", b"text", "cannot be read"),
        ("a.txt", b"caf\xe9", "not UTF-8"),
    ],
    ids=range(3),
)
def test_an_unreadable_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        files.read_text(tmp_path / name)


def test_the_same_content_compresses_to_the_same_bytes(tmp_path):
    for name in ("a.gz", "b.gz"):
        files.write(tmp_path / name, "text")
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "b.gz").read_bytes()


posix = pytest.mark.skipif(os.name != "posix", reason="needs modes and signals")


@posix
@pytest.mark.parametrize(
    ("make", "block"), [("touch", files.replacing), ("mkdir", files.new_folder)]
)
def test_a_scratch_copy_is_no_more_readable_than_its_target(tmp_path, make, block):
    target, usual = tmp_path / "target", tmp_path / "usual"
    getattr(usual, make)()
    with block(target):
        pass
    assert target.stat().st_mode == usual.stat().st_mode
    target.chmod(0o750)
    with block(target) as scratch:
        assert scratch.stat().st_mode & 0o077 == 0
    assert target.stat().st_mode & 0o777 == 0o750
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


@posix
def test_sigterm_leaves_the_old_file_and_nothing_else(tmp_path):
    files.write(tmp_path / "a", "old")
    script = """if True:
        import signal, sys
        from fcakg.core import files, scratch
        a, b = (f"{sys.argv[1]}/{name}" for name in "ab")
        with files.writing(a), files.new_folder(b) as folder, scratch.temporary_folder():
            (folder / "part").touch()
            signal.raise_signal(signal.SIGTERM)
    """
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script, tmp_path], env=environment)
    assert done.returncode == -signal.SIGTERM
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_list_too_long_for_a_spreadsheet_goes_on_in_further_rows():
    members = [f"http://example.org/entity{number}" for number in range(4000)]
    text = files.csv_text([["top", "\n".join(members), "x" * 40_000], ["next", "a", "b"]])
    *rows, last = csv.reader(io.StringIO(text))
    assert max(len(cell) for row in rows for cell in row) <= 32_767 and last == ["next", "a", "b"]
    assert [name for row in rows for name in row[1].split("\n")] == members
    assert {row[0] for row in rows} == {"top"} and "".join(row[2] for row in rows) == "x" * 40_000
