"""Ranked search of a repository's paths, symbols and contents."""

from devloop_indexer.code.search.hits import Hit, search
from devloop_indexer.code.search.query import Glossary

__all__ = ["Glossary", "Hit", "search"]
