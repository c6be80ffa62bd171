"""The `warc2zim` command as a process of its own, and `python -m warc2zim`."""

from warc2zim.cli.convert import main
from warc2zim.support.fork import allow_forking


def run() -> int:
    """Run the command and return its exit code."""
    allow_forking()
    return main()


if __name__ == "__main__":
    raise SystemExit(run())
