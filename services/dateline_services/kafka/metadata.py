"""Users' metadata as Avro maps, arrays and scalars. What the schemas cannot hold travels as the bytes of its JSON."""

from typing import Any

import msgspec

# Avro has no recursive unions, so the schemas spell out this many levels of maps and arrays.
LEVELS = 4


def to_avro(value: Any, levels: int = LEVELS) -> Any:
    if value is None or type(value) in (str, float, bool) or (type(value) is int and -(2**63) <= value < 2**63):
        return value
    if levels and isinstance(value, dict):
        return {key: to_avro(item, levels - 1) for key, item in value.items()}
    if levels and isinstance(value, list):
        return [to_avro(item, levels - 1) for item in value]
    return msgspec.json.encode(value)


def from_avro(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: from_avro(item) for key, item in value.items()}
    if isinstance(value, list):
        return [from_avro(item) for item in value]
    return msgspec.json.decode(value) if isinstance(value, bytes) else value
