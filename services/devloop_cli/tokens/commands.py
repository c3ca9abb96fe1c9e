"""`devloop token`. Each command imports what it needs when it runs, so that `--help` stays quick."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from cyclopts import App, Parameter

from devloop_cli.options import Json, load_settings

if TYPE_CHECKING:
    from devloop.bus.tokens import TokenStore

T = TypeVar("T")

DataDir = Annotated[
    Path | None,
    Parameter(help="A server's folder, running or not. By default DEVLOOP_NATS_URL, the repository's, or ./data."),
]

app = App(name="token")


@app.command
def create(
    user: str,
    *,
    role: Literal["viewer", "developer", "maintainer", "owner"],
    company: str = "default",
    days: float | None = None,
    data_dir: DataDir = None,
    as_json: Json = False,
) -> None:
    """Make a token, and print its secret this once.

    Parameters
    ----------
    user
        Whose it is. What it does is recorded under this name.
    role
        What it may do.
    company
        Whose projects it reaches.
    days
        How long it lasts. By default, until it is revoked.
    as_json
        Print the token as JSON.
    """
    from devloop.contracts.access import NewToken
    from devloop_cli.tokens.listing import show_issued

    asked = NewToken(user=user, role=role, days=days, company_id=company)
    show_issued(_with_store(data_dir, lambda store: store.create(company, asked), may_be_new=True), as_json)


@app.command(name="list")
def list_tokens(*, company: str | None = None, data_dir: DataDir = None, as_json: Json = False) -> None:
    """List the tokens, without their secrets.

    Parameters
    ----------
    company
        Only this company's.
    as_json
        Print them as JSON.
    """
    from devloop_cli.tokens.listing import show_all

    tokens = _with_store(data_dir, lambda store: store.all())
    show_all([one for one in tokens if company in (None, one.company_id)], as_json)


@app.command
def revoke(token_id: str, /, *, data_dir: DataDir = None, as_json: Json = False) -> None:
    """Revoke a token at once, on every gateway.

    Parameters
    ----------
    token_id
        Its id, as `list` prints it.
    as_json
        Print the token as JSON.
    """
    from devloop_cli.tokens.listing import summary

    token = _with_store(data_dir, lambda store: store.revoke(token_id))
    print(token.model_dump_json(indent=2) if as_json else f"Revoked {summary(token)}.")


def _with_store(data_dir: Path | None, job: Callable[["TokenStore"], Awaitable[T]], may_be_new: bool = False) -> T:
    from devloop_cli.server.assembly import run_until_signalled
    from devloop_cli.server.installation import Installation
    from devloop_cli.tokens.listing import with_store

    installation = Installation.at(load_settings(), data_dir)
    if (done := run_until_signalled(with_store(installation, job, may_be_new))) is None:
        raise KeyboardInterrupt
    return done
