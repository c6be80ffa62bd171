"""Turn web archives into ZIM files that work offline in kiwix-serve."""

from warc2zim.conversion import convert
from warc2zim.errors import Warc2ZimError
from warc2zim.report import Report

__all__ = ["Report", "Warc2ZimError", "convert"]
__version__ = "0.1.0"
