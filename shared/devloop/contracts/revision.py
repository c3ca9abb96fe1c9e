"""One revision of a PRD, as it is proposed to the validator and then published."""

from devloop.contracts.base import Model
from devloop.contracts.fields import Hash
from devloop.contracts.prd import Prd
from devloop.contracts.runs import SectionDiff

Files = dict[str, tuple[Hash, ...]]
"""Path from the site's root → the blobs that, joined, are the file. Each section of a page is a blob of its own."""


class Revision(Model):
    summary: str
    content: Prd
    files: Files
    diff: SectionDiff
