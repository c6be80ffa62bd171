"""Streaming manifests: keep the variants that were recorded, so that players pick one of those."""

import re
from urllib.parse import urljoin

from lxml import etree

from warc2zim.rewrite.links import Linker, Role

_HLS_URL = re.compile(r'^(?!#)(\S.*?)\s*$|(?<=[:,]URI=")([^"]+)')
_HLS_VARIANT = re.compile(r"^#EXT-X-STREAM-INF:.*\n(?:#.*\n|\s*\n){0,8}([^#\s]\S*).*\n?", re.M)
_DASH_IDENTIFIER = re.compile(r"\$(RepresentationID|Bandwidth)\$")


def rewrite_hls(source: str, linker: Linker) -> str:
    """Rewrite a playlist. A changed line follows its original, which stands in a #WZ comment."""
    if any(linker.is_archived(variant[1]) for variant in _HLS_VARIANT.finditer(source)):
        source = _HLS_VARIANT.sub(lambda one: one[0] if linker.is_archived(one[1]) else "", source)
    lines = []
    for line in source.splitlines():
        new = _HLS_URL.sub(lambda url: linker(url[1] or url[2], Role.RESOURCE), line)
        lines += [line] if new == line else [f"#WZ {line}", new]
    return "\n".join(lines) + "\n"


def rewrite_dash(source: str, linker: Linker) -> str:
    """Drop unrecorded representations. Only scripts play DASH, so its URLs can stay as they are."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False)
    manifest = etree.fromstring(source.encode(), parser)
    changed = False
    for group in manifest.iter("{*}AdaptationSet"):
        choices = group.findall("{*}Representation")
        absent = [one for one in choices if not linker.is_archived(_first_file(one, linker))]
        if 0 < len(absent) < len(choices):
            changed = True
            for representation in absent:
                group.remove(representation)
    return etree.tostring(manifest, encoding="unicode") if changed else source


def _first_file(representation: etree._Element, linker: Linker) -> str:
    """Return the URL of the initialisation segment, or else of the representation's only file."""
    base, first = linker.url, ""
    for level in (*reversed(list(representation.iterancestors())), representation):
        base = urljoin(base, (level.findtext("{*}BaseURL") or "").strip())
        for found in (level.find("{*}SegmentTemplate"), level.find("{*}*/{*}Initialization")):
            if found is not None:
                first = found.get("initialization") or found.get("sourceURL") or first
    values = {"RepresentationID": "id", "Bandwidth": "bandwidth"}
    first = _DASH_IDENTIFIER.sub(lambda name: representation.get(values[name[1]], ""), first)
    return urljoin(base, first)
