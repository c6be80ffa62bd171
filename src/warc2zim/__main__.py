"""`python -m warc2zim`."""

from warc2zim.cli.convert import main

raise SystemExit(main())
