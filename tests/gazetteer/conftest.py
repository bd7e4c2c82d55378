import pytest

from dateline.gazetteer.build import build_gazetteer
from tests.gazetteer.files import write_world


@pytest.fixture(scope="session")
def world_files(tmp_path_factory):
    return write_world(tmp_path_factory.mktemp("geonames"))


@pytest.fixture(scope="session")
def world(world_files, tmp_path_factory):
    return build_gazetteer([world_files], tmp_path_factory.mktemp("world"))
