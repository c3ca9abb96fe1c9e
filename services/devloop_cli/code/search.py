"""`devloop code search`."""

from pathlib import Path

from devloop_cli.code.inputs import GlossaryPath, Repo, analysis_of
from devloop_cli.code.output import print_json, print_lines
from devloop_cli.options import Json
from devloop_indexer.code import search as searching
from devloop_indexer.code.project_files import read_glossary


def search(
    *text: str, repo: Repo = Path(), limit: int = 10, glossary: GlossaryPath = None, as_json: Json = False
) -> None:
    """Find files by their paths, symbols and contents, best first.

    Parameters
    ----------
    text
        Words or names, in English or Chinese. Put -- before one that starts with a hyphen.
    limit
        The most files to list.
    as_json
        Print the result as JSON.
    """
    known = read_glossary(glossary) if glossary else None
    hits = searching.search(analysis_of(repo), " ".join(text), limit, known)
    if as_json:
        print_json({"hits": hits})
    elif not hits:
        print("No file has these words. Try the code's own names, or translate them with --glossary.")
    else:
        print_lines(line for hit in hits for line in (f"{hit.path}:{hit.line}  ({hit.why})", f"    {hit.snippet}"))
