"""Write tides.warc, the small made-up site that the README converts."""

import io
from pathlib import Path

from warcio import StatusAndHeaders, WARCWriter

SITE = "https://tides.example"
HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{}</title>
<meta name="description" content="A pocket guide to the tides">
<link rel="icon" href="/wave.svg"><link rel="stylesheet" href="/style.css?v=3"></head>
<body><nav><a href="/">Home</a> <a href="/guide?topic=springs">Spring tides</a></nav>
"""
FILES = {
    "/": (
        "text/html",
        HEAD.format("Tides")
        + """<main><h1><img src="/wave.svg" alt="" width="40"> Tides</h1>
<p>The Moon and the Sun raise the sea twice a day.</p><p id="next"></p></main>
<script>fetch("/api/next?_=" + Date.now()).then((reply) => reply.json()).then((tide) => {
  next.textContent = `${location.host} says: high water at ${tide.high}.`;
});</script>""",
    ),
    "/guide?topic=springs": (
        "text/html",
        HEAD.format("Spring tides")
        + "<main><h1>Spring tides</h1><p>At new and full moon, the two pulls add up.</p></main>",
    ),
    "/api/next?_=1735689600000": ("application/json", '{"high": "06:42"}'),
    "/style.css?v=3": ("text/css", "body { font: 18px/1.5 system-ui; margin: 3em; color: #134 }"),
    "/wave.svg": (
        "image/svg+xml",
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
        '<path d="M0 8q4-6 8 0t8 0v8H0z" fill="#18a"/></svg>',
    ),
}

with Path(__file__).with_name("tides.warc").open("wb") as file:
    writer = WARCWriter(file, gzip=False)
    for path, (media_type, text) in FILES.items():
        head = StatusAndHeaders("200 OK", [("Content-Type", media_type)], "HTTP/1.1")
        body = io.BytesIO(text.encode())
        writer.write_record(
            writer.create_warc_record(SITE + path, "response", body, http_headers=head)
        )
