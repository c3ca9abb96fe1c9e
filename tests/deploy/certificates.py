"""A throwaway authority, and certificates for loopback."""

import ssl
import subprocess

from tests.deploy.host import tool


def _request(folder, name, *options):
    line = [tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
    line += ["-days", "2", "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.crt", *options]
    subprocess.run(line, cwd=folder, check=True, capture_output=True)


def make_certificates(folder):
    """Writes ca.crt, the server's tls.crt and tls.key, and client.crt and client.key."""
    folder.mkdir(exist_ok=True)
    _request(folder, "ca", "-addext", "keyUsage=keyCertSign")
    signed = ("-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE")
    _request(folder, "tls", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    _request(folder, "client", *signed, "-addext", "extendedKeyUsage=clientAuth")
    return folder


def trusting(folder, as_client=False):
    context = ssl.create_default_context(cafile=folder / "ca.crt")
    if as_client:
        context.load_cert_chain(folder / "client.crt", folder / "client.key")
    return context
