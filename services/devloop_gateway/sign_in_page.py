"""The form that a browser gets in place of a 401. It loads nothing, since nothing is served without a token."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

HTML = files("devloop_gateway").joinpath("sign_in.html").read_text(encoding="utf-8")


def _source(tag: str) -> str:
    (inline,) = re.findall(f"<{tag}>(.*?)</{tag}>", HTML, re.DOTALL)
    return f"{tag}-src 'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


HEADERS = {
    "content-security-policy": (
        f"default-src 'none'; {_source('script')}; {_source('style')}; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
}
