"""The warc2zim-crawl command."""

from collections.abc import Sequence

from warc2zim.cli import terminal

PROGRAM = "warc2zim-crawl"


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""

    def command() -> int:
        # Loaded here, the libraries load faster, and Ctrl+C meanwhile gives no traceback.
        from warc2zim.cli.crawl_run import run_crawl

        return run_crawl(PROGRAM, argv)

    return terminal.run(PROGRAM, command)
