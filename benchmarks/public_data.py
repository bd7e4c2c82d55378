"""Where the benchmarks find the public data, which is kept beside the checkout."""

from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = SHARED / "data"
NEWS = DATA / "news" / "wikinews-en.jsonl.xz"
CORPORA = {"lgl": "LGL", "geowebnews": "GeoWebNews", "trnews": "TR-News"}
