"""Turn web archives into ZIM files that work offline in kiwix-serve."""

__version__ = "0.1.0"
