"""Which addresses a feed may lead the service to."""

import errno
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp import AddrInfoType

from dateline_services.ingest.feeds.settings import Networks

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Older releases of Python count the first as public. The second is Azure's gateway to a machine's host.
_NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


class PrivateAddressError(OSError):
    def __init__(self) -> None:
        super().__init__(errno.EACCES, "the address is private")


def is_allowed(address: str, allowed: Networks = ()) -> bool:
    parsed = _unwrapped(ip_address(address))
    if any(parsed in network for network in allowed):
        return True
    if parsed.version == 6 and parsed not in _GLOBAL_UNICAST:
        return False
    return parsed.is_global and not parsed.is_multicast and not any(parsed in network for network in _NOT_PUBLIC)


def guarded_socket(allowed: Networks, target: AddrInfoType) -> socket.socket:
    """Sees the very address that is about to be dialled, so no spelling of a host or later DNS answer gets round it."""
    family, kind, protocol, _, address = target
    try:
        permitted = is_allowed(str(address[0]), allowed)
    except ValueError:
        permitted = False
    if not permitted:
        raise PrivateAddressError
    return socket.socket(family, kind, protocol)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address
