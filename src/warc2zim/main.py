"""The entry point that zimit imports: `from warc2zim.main import main`."""

from warc2zim.cli.convert import main

__all__ = ["main"]
