"""A schema registry with Confluent's interface. While it is away, nothing is taken for a bad message."""

import json
from typing import Any
from urllib.parse import unquote, urlsplit

import fastavro
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.error import SchemaRegistryError

from dateline_services.kafka.errors import MessageError, UnavailableError


class Registry:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        config: dict[str, Any] = {"url": self._address, "timeout": 10, "max.retries": 1}
        if parts.username:
            config["basic.auth.user.info"] = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        self._client = SchemaRegistryClient(config)
        self._parsed: dict[int, Any] = {}

    def register(self, subject: str, text: str) -> int:
        try:
            return self._client.register_schema(subject, Schema(text, "AVRO"))
        except Exception as error:  # The client lets its HTTP library's errors through.
            raise UnavailableError(f"the schema registry at {self._address} did not take {subject}: {error}") from None

    def schema(self, number: int) -> Any:
        if number not in self._parsed:
            text = self._fetch(number)
            try:
                self._parsed[number] = fastavro.parse_schema(json.loads(text))
            except Exception:
                raise MessageError("unknown_schema", f"schema {number} is not self-contained Avro") from None
        return self._parsed[number]

    def _fetch(self, number: int) -> str:
        unknown = MessageError("unknown_schema", f"the registry has no schema {number}")
        if number >= 2**31:
            raise unknown
        try:
            return self._client.get_schema(number).schema_str or ""
        except Exception as error:
            if isinstance(error, SchemaRegistryError) and error.http_status_code == 404:
                raise unknown from None
            raise UnavailableError(f"the schema registry at {self._address} does not answer: {error}") from None
