"""`devloop completion`."""

from typing import Annotated, Literal

from cyclopts import Parameter

from devloop_cli.app import create_app


def completion(shell: Annotated[Literal["bash", "zsh", "fish"], Parameter(help="Yours.")], /) -> None:
    print(create_app().generate_completion(shell=shell))
