import bz2
import gzip
import io
import lzma
import tarfile
import threading
import zipfile

import py7zr
import pytest

from dateline.sources import read_documents
from dateline.sources.compression import open_file, zstd_module
from dateline.sources.expansion import FREE_BYTES
from dateline.sources.options import FileError

LINES = b"".join(b'{"id": %d, "text": "Oslo"}\n' % number for number in range(5000))


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def seven_zipped(files):
    with py7zr.SevenZipFile(packed := io.BytesIO(), "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]) as archive:
        for name, data in files.items():
            archive.writestr(data, name)
    return packed.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": zstd_module().compress,
    "zip": lambda data: zipped({"a.jsonl": data}),
    "7z": lambda data: seven_zipped({"a.jsonl": data}),
    "tgz": lambda data: tarred({"a.jsonl": data}),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_packing_is_known_by_content(read, kind):
    assert read("unnamed", PACKERS[kind](LINES)) == read("a.jsonl", LINES)


@pytest.mark.parametrize("kind", PACKERS)
def test_a_file_that_is_cut_short_is_reported(read, kind):
    _, errors = read(f"a.jsonl.{kind}", PACKERS[kind](LINES)[:-100])
    assert "damaged or cut short" in errors[-1]


@pytest.mark.parametrize("kind", PACKERS)
def test_a_bomb_is_refused(tmp_path, kind):
    (tmp_path / "bomb").write_bytes(PACKERS[kind](b"a" * (FREE_BYTES + 2**20)))
    with pytest.raises(FileError, match="decompression bomb"), open_file(tmp_path / "bomb") as stream:
        stream.read()


def test_a_bomb_of_small_records_is_refused_before_most_are_read(read):
    documents, (error,) = read("a.gz", bz2.compress(b'{"text": "a"}\n' * 100_000) * 30)
    assert "decompression bomb" in error
    assert len(documents) < 100_000


def test_packing_within_packing_has_a_limit(read):
    packed = LINES
    for _ in range(4):
        packed = gzip.compress(packed)
    assert read("a.gz", packed) == ([], ["a.gz: packed more than 3 layers deep"])


@pytest.mark.parametrize("pack", [zipped, seven_zipped, tarred])
def test_each_file_of_an_archive_is_read_as_its_own_format(read, pack):
    files = {"a.csv": b"text\nOslo\n", "b.png": b"PNG\0\0", "__MACOSX/._a.csv": b"\0", "e": b"", "c/d.txt": b"Bern"}
    documents, (error,) = read("all", pack(files))
    assert [document.text for document in documents] == ["Oslo", "Bern"]
    assert error.startswith("all/b.png: not text")


def test_a_workbook_is_named_as_such(read):
    assert "save it as CSV" in read("a.xlsx", zipped({"[Content_Types].xml": b"<x/>"}))[1][0]


def test_leaving_a_7z_archive_early_ends_its_thread(tmp_path):
    (tmp_path / "a.7z").write_bytes(seven_zipped({f"{number}.jsonl": LINES for number in range(9)}))
    before = threading.active_count()
    documents = read_documents([tmp_path / "a.7z"])
    assert next(documents).text == "Oslo"
    del documents
    assert threading.active_count() == before
