"""The self-signed certificate for phone cameras. It is kept, so that each phone is warned only once."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tablecam.files import write_atomically

_VALID_FOR = timedelta(days=800)  # iOS refuses more than 825.
_CLOCK_SLACK = timedelta(days=2)
_MOST_NAMES = 32


def ensure_certificate(path: Path, hosts: Iterable[str]) -> None:
    """Leave at `path` a key and a certificate that names all `hosts`, renewing them only if need be."""
    wanted = [_general_name(host) for host in hosts]
    named, is_current = _read(path)
    if not (is_current and set(wanted) <= set(named)):
        # The earlier addresses stay, since a laptop goes back and forth between home and the club.
        names = list(dict.fromkeys([*wanted, *named]))[:_MOST_NAMES]
        write_atomically(path, _make(names), private=True)


def _read(path: Path) -> tuple[list[x509.GeneralName], bool]:
    """The names in the certificate, and whether it will last the evening."""
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        content = path.read_bytes()
        serialization.load_pem_private_key(content, password=None)
        certificate = x509.load_pem_x509_certificate(content)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        last_use = certificate.not_valid_after_utc - _CLOCK_SLACK
        return list(names), certificate.not_valid_before_utc < datetime.now(UTC) < last_use
    return [], False


def _make(names: list[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "tablecam")])
    start = datetime.now(UTC) - _CLOCK_SLACK
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _VALID_FOR)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())
