"""Reads the short tables of facts that ship with Dateline."""

from dateline.gazetteer.cache import TABLES


def rows(name: str) -> list[list[str]]:
    lines = (TABLES / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def words(name: str) -> list[str]:
    return [word for (line,) in rows(name) for word in items(line)]


def items(cell: str) -> list[str]:
    return [item for item in cell.split("|") if item]
