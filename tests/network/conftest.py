import pytest


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    """The URL of an empty bucket on an S3 server on loopback."""
    import fsspec
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setitem(fsspec.config.conf, "s3", {"endpoint_url": endpoint, "key": "test", "secret": "test"})
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    fsspec.filesystem("s3").mkdir("dateline")
    yield "s3://dateline"
    server.stop()
