"""The knowledge site: a repository's modules, routes, components, docs and impact, in the common shell."""
