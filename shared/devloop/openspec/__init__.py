"""The OpenSpec format. Only `folder` touches a disk; the rest works on a mapping of paths to texts."""
