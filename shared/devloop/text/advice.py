from devloop.contracts.prd import Advice, Kind


def advise(text: str, kind: Kind) -> tuple[Advice, ...]:
    return ()
