"""A command for `devloop assist`. It has only the task on standard input, and the schema's file."""

import json
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.support.author import reply_to

task = sys.stdin.read()
material = json.loads(task.split("\n## Input\n")[1].split("\n## Reply\n")[0])
draft = {"step": re.match(r"# Draft \S+ (\S+)", task)[1], "input": material}
print(json.dumps(reply_to(draft | {"schema": json.loads(Path(sys.argv[1]).read_text())})))
