"""How a person's approval names the content that they were shown."""

HASH_CHARACTERS = 8


def change_reference(change_id: str, content_hash: str, is_rewritten: bool) -> str:
    """Each design gets a new id, so the id is enough until someone rewrites one of the change's files."""
    return f"{change_id}@{content_hash[:HASH_CHARACTERS]}" if is_rewritten else change_id
