"""A design revision as an OpenSpec change."""

from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator

from devloop.contracts.base import Model
from devloop.contracts.commands import Signed
from devloop.contracts.fields import Hash, Label, Prose, clean_text

ARTIFACT_CHARACTERS = 40_000

ChangeStatus = Literal[
    "draft",
    "waiting_approval",
    "ready",
    "implementing",
    "verified",
    "synced",
    "archived",
    "failed",
    "cancelled",
    "superseded",
]
Step = Literal["approve", "implement", "verify", "sync", "archive", "fail", "cancel"]
Artifact = Literal["proposal.md", "design.md"]
"""What people may rewrite. The specs and the tasks follow the PRD and the units."""


class Rewrite(Model):
    """What a person wrote for an artifact of a change that led from `base_rev` to `design_rev`."""

    artifact: Artifact
    text_hash: Hash
    base_rev: int
    design_rev: int


class SpecChange(Model):
    """It leads from design revision `base_rev`, where the change before it ends, to `design_rev`."""

    id: str
    base_rev: int
    design_rev: int
    prd_rev: int
    ts: str
    design_hash: Hash
    """Of every design revision up to its own."""
    content_hash: Hash
    """Of that, its base and its rewritten artifacts. Validation and approval hold for one such hash."""
    status: ChangeStatus = "draft"
    rewritten: dict[Artifact, Hash] = {}  # noqa: RUF012
    inherited: tuple[Rewrite, ...] = ()
    """What people wrote in the changes that it took in. Each stays in its file until that is rewritten."""
    taken_in_by: str | None = None
    """The change that holds what a superseded or cancelled one held."""
    issues: tuple[str, ...] = ()
    """What the last validation found."""
    approved_by: str | None = None
    note: str = ""
    """The evidence of its verification, or why it failed or was cancelled."""
    archived_on: str | None = None


class MoveChange(Signed):
    content_hash: Label | None = None
    """Of the content that the person read. If it is no longer the change's, the step is refused."""
    note: Prose = ""


class SyncChange(MoveChange):
    dry_run: bool = False


class RewriteArtifact(MoveChange):
    text: Annotated[str, AfterValidator(partial(clean_text, limit=ARTIFACT_CHARACTERS))]


class ChangeView(SpecChange):
    unit_ids: tuple[str, ...]
    """The units whose contracts it sets."""
    deltas: int | None
    """How many requirements it adds, modifies, renames or removes. A list does not count those of a dropped change."""
    files: tuple[str, ...] = ()
    """The paths inside it. A list of changes leaves them out."""


class Validated(ChangeView):
    valid: bool


class SpecUpdate(Model):
    """What a sync does to one capability. Requirements are named as in their headers."""

    capability: str
    added: tuple[str, ...]
    modified: tuple[str, ...]
    renamed: dict[str, str]
    removed: tuple[str, ...]
    retires: bool


class Synced(ChangeView):
    dry_run: bool
    updates: tuple[SpecUpdate, ...]
    """Empty if the specs held the change already."""
