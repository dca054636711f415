"""Files as people save them. `docs/files.md` gives the forms, and how one is chosen."""
