"""The crawler as a library. docs/crawler-api.md is the manual."""

from warc2zim.crawl.collector import Collector
from warc2zim.crawl.discovery import LinkFinder
from warc2zim.crawl.fetcher import Network
from warc2zim.crawl.frontier import Budget
from warc2zim.crawl.hosts import LimitRule
from warc2zim.crawl.messages import FetchError, Kind, Request, Response, SkipError
from warc2zim.crawl.pipeline import Stage, blocking, stage
from warc2zim.crawl.scope import Scope
from warc2zim.crawl.state import State

__all__ = [
    "Budget",
    "Collector",
    "FetchError",
    "Kind",
    "LimitRule",
    "LinkFinder",
    "Network",
    "Request",
    "Response",
    "Scope",
    "SkipError",
    "Stage",
    "State",
    "blocking",
    "stage",
]
