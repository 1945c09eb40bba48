"""The address in the QR code, on made-up adapters. Nothing here opens a socket."""

from types import SimpleNamespace as Fake

import pytest

from tablecam.server import network

WIFI = ("Intel(R) Wi-Fi 6 AX201 160MHz", "172.20.10.2")


@pytest.fixture
def plug_in(monkeypatch, server):
    """Gives the laptop these adapters, each a name and an address."""
    monkeypatch.setattr(network, "_LOOK_AGAIN_AFTER_S", 0)
    server.join_address.listening_on = "0.0.0.0"

    def plug_in(*live, unplugged=()):
        adapters = dict([("lo", "127.0.0.1"), *unplugged, *live])
        status = {name: Fake(isup=name not in dict(unplugged)) for name in adapters}
        addresses = {name: [Fake(address=ip)] for name, ip in adapters.items()}
        described = [Fake(nice_name=name, ips=[Fake(ip=ip)]) for name, ip in adapters.items()]
        monkeypatch.setattr("psutil.net_if_stats", lambda: status)
        monkeypatch.setattr("psutil.net_if_addrs", lambda: addresses)
        monkeypatch.setattr("ifaddr.get_adapters", lambda: described)

    return plug_in


def test_an_unplugged_adapter_is_not_offered(plug_in, server):
    plug_in(WIFI, unplugged=[("Realtek PCIe GbE Family Controller", "192.168.1.23")])
    assert [address.ip for address in server.join_address.candidates()] == ["172.20.10.2", "127.0.0.1"]


@pytest.mark.parametrize(
    "other",
    [
        ("bridge100", "192.168.64.1"),
        ("utun4", "10.8.0.2"),
        ("Cisco AnyConnect Secure Mobility Client Virtual Miniport Adapter for Windows x64", "10.1.2.3"),
        ("PANGP Virtual Ethernet Adapter", "10.4.5.6"),
        ("Microsoft Wi-Fi Direct Virtual Adapter #2", "192.168.137.1"),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
    ],
)
def test_wifi_beats_a_virtual_adapter_which_serves_when_it_is_alone(plug_in, server, other):
    plug_in(other, WIFI)
    assert server.join_address.ip == "172.20.10.2"
    plug_in(other)
    assert server.join_address.ip == other[1]


def test_the_code_follows_a_change_of_network_with_the_set_up_closed(plug_in, host, server):
    plug_in(("wlan0", "192.168.1.20"))
    at_home = host.get("/ui/join.svg").data
    plug_in(WIFI)
    assert server.join_url.startswith("http://172.20.10.2:")
    assert at_home != host.get("/ui/join.svg").data == network.qr_svg(server.join_url)


def test_an_address_that_worked_is_kept_and_the_hosts_choice_outranks_it(plug_in, host, device, server):
    cable = ("eth0", "192.168.1.20")
    plug_in(WIFI, cable)
    phone = {"base_url": "http://172.20.10.2", "environ_base": {"REMOTE_ADDR": "172.20.10.5"}}
    device().get(f"/?key={server.keys.join}", **phone)
    assert server.join_address.ip == "172.20.10.2"
    host.post("/ui/setup/address", json={"ip": "192.168.1.20"})
    assert server.join_address.ip == "192.168.1.20"
    plug_in(WIFI)
    assert server.join_address.ip == "172.20.10.2"
    plug_in(WIFI, cable)
    assert server.join_address.ip == "192.168.1.20"
