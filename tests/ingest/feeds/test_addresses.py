"""Only judges strings: nothing here opens a connection."""

from ipaddress import ip_network

import pytest

from dateline_services.ingest.feeds.addresses import is_allowed

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 192.0.0.100 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fd00::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_are_refused_in_every_form(address):
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_public_addresses_are_allowed(address):
    assert is_allowed(address)


def test_a_private_network_can_be_allowed_without_the_others():
    assert [is_allowed(address, (ip_network("10.1.0.0/16"),)) for address in ("10.1.2.3", "10.2.0.1")] == [True, False]
