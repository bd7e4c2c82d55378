"""The location network of Spitz, Geiß and Gertz (2016), and the other sums that are learned from documents."""

from dateline.network.build import build_network
from dateline.network.reading import Network

__all__ = ["Network", "build_network"]
