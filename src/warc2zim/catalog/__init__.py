"""What the archive will hold: one entry per URL, and every name that leads to it."""
