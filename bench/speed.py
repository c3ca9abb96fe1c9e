"""`make bench`. Name parts as arguments to run only those."""

import sys
import tempfile
from pathlib import Path

from bench.designs import designs
from bench.interfaces import interfaces
from bench.simulation import cost_of_a_change, first_draft

if __name__ == "__main__":
    for part in (first_draft, cost_of_a_change, interfaces, designs):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))
