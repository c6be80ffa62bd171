"""Print the title of each page within two links of a URL: scrape.py https://example.org/"""

import sys
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from warc2zim.crawl import Budget, Collector, LimitRule, blocking, stage

collector = Collector(allowed_domains=[urlsplit(sys.argv[1]).hostname], budget=Budget(depth=2))
collector.limit(LimitRule("*", parallelism=2, delay=0.1, random_delay=0.1))
collector.on_html("a[href]")(lambda link, page: page.follow(link["href"]))
collector.on_error(lambda request, error: print(request.url, error, file=sys.stderr))

pages = stage(lambda response: response if response.is_html else None)
parse = blocking(lambda page: BeautifulSoup(page.text, "lxml"))
collector.pipe(pages | parse | (lambda soup: soup.title), lambda title: print(title.get_text()))

collector.visit(sys.argv[1])
collector.run()
