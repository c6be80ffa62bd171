"""Scrapy's CrawlSpider on one site, for crawler.py. It follows links and stores nothing.

crawler_scrapy.py URL SECONDS        prints how many pages it fetched, in how many seconds
"""

import sys
import time
from urllib.parse import urlsplit

from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


def main(start: str, seconds: str) -> None:
    arrivals = []

    class Spider(CrawlSpider):
        name = "corpus"
        start_urls = (start,)
        allowed_domains = (urlsplit(start).hostname,)
        rules = (Rule(LinkExtractor(), callback="count", follow=True),)

        def count(self, response: object) -> None:
            arrivals.append(time.perf_counter())

    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": 16,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
            "DOWNLOAD_DELAY": 0,
            "CLOSESPIDER_TIMEOUT": float(seconds),
            "LOG_LEVEL": "ERROR",
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Spider)
    process.start()
    print(len(arrivals), arrivals[-1] - arrivals[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
