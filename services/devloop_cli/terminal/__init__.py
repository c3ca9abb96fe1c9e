"""What the commands print and ask. Quick commands use `text` and `help_page`, so those import little."""
