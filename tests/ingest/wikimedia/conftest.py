import pytest

from tests.ingest.wikimedia.loopback import Wikimedia


@pytest.fixture
def wikimedia(tmp_path):
    return Wikimedia(tmp_path / "state")
