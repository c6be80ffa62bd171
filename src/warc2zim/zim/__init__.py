"""Entries, metadata, search text, packing and publishing of the ZIM file."""
