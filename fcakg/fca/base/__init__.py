"""The canonical base of implications, on packed rows."""
