"""What a backup holds, for a person and for a script."""

from devloop.bus import subjects
from devloop.contracts.fields import ProjectKey
from devloop.text.counts import counted
from devloop_cli.backups.file import PARTS, Entry, Opening

PURGED = ("project.purged", "project.erased")


class Summary:
    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self.counts = dict.fromkeys(PARTS, 0)
        self.projects: set[ProjectKey] = set()
        self.largest = 0

    def count(self, entry: Entry) -> Entry:
        self.counts[entry.part] += 1
        self.largest = max(self.largest, len(entry.body))
        if entry.part == "log":
            is_purged = entry.headers.get(subjects.TYPE_HEADER) in PURGED
            (self.projects.discard if is_purged else self.projects.add)(subjects.key_of(entry.subject))
        return entry

    def to_data(self) -> dict[str, object]:
        return {
            "format": self.opening.devloop_backup,
            "made_at": self.opening.made_at.isoformat(),
            "last_sequence": self.opening.last_sequence,
            "companies": len({key.cid for key in self.projects}),
            "projects": len(self.projects),
            "entries": self.counts,
        }

    def __str__(self) -> str:
        held = f"{counted(len(self.projects), 'project')} and {counted(self.counts['log'], 'event')}"
        return f"{held}, as of {self.opening.made_at:%Y-%m-%d %H:%M:%S} UTC"
