import pytest

from dateline.sources import ReadOptions, read_documents


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """`read(name, content, **options)` gives the documents of such a file, and the errors without its folder."""
    folder = tmp_path_factory.mktemp("files")

    def read_file(name, content, **options):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        errors = []
        documents = list(read_documents([path], ReadOptions(**options), errors.append))
        return documents, [str(error).replace(f"{folder}/", "") for error in errors]

    return read_file
