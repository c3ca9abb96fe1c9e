"""How a connection proves itself to NATS, and NATS to it."""

import re
import ssl
from pathlib import Path
from urllib.parse import unquote

from faststream.nats.security import NatsCredentials, NatsSecurity, NatsToken, NatsUserPassword

from devloop.project.errors import Invalid
from devloop.runtime.settings import Settings

_CREDS_PARTS = (rb"BEGIN NATS USER JWT.*\n[\w.-]+\n", rb"BEGIN USER NKEY SEED.*\nSU[A-Z2-7]{56}\n")


def servers(url: str) -> list[str]:
    """Without their user and password. Given apart, those also serve the nodes that a cluster announces."""
    return [re.sub(r"^(\w+://)?.*@", r"\1", one.strip()) for one in url.split(",")]


def security(url: str, settings: Settings) -> NatsSecurity:
    tls = _tls(settings)
    if settings.nats_creds:
        return NatsCredentials(_creds(settings.nats_creds), ssl_context=tls)
    user, _, password = url.split(",")[0].strip().split("://", 1)[-1].rpartition("@")[0].partition(":")
    if password := settings.nats_password.get_secret_value() if settings.nats_password else unquote(password):
        return NatsUserPassword(unquote(user), password, ssl_context=tls)
    return NatsToken(unquote(user), ssl_context=tls) if user else NatsSecurity(ssl_context=tls)


def _creds(file: Path) -> str:
    """nats-py looks for the JWT for ever in a file that has none, and no signal stops it."""
    content = file.read_bytes()
    if not all(re.search(part, content) for part in _CREDS_PARTS):
        remedy = "Name a file that `nsc generate creds` wrote, with its Unix line ends."
        raise Invalid(f"DEVLOOP_NATS_CREDS names {file}, which lacks a user's JWT or seed.", remedy=remedy)
    return str(file)


def _tls(settings: Settings) -> ssl.SSLContext | None:
    if not (settings.nats_ca or settings.nats_cert):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.nats_ca)
        if settings.nats_cert:
            context.load_cert_chain(settings.nats_cert, settings.nats_key, password="")
    except ssl.SSLError as error:
        remedy = "DEVLOOP_NATS_CA, DEVLOOP_NATS_CERT and DEVLOOP_NATS_KEY name PEM files; the key has no password."
        raise Invalid(f"The bus's TLS files cannot be used ({error.reason or error.library}).", remedy=remedy) from None
    return context
