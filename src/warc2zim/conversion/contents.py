"""Write a catalog out as a ZIM: our own entries, the captured ones, and what leads to them."""

from pathlib import Path

from warc2zim.catalog import kept, write_order
from warc2zim.catalog.lookup import Lookup
from warc2zim.catalog.names import KeyKind
from warc2zim.catalog.store import Catalog
from warc2zim.conversion.description import Description
from warc2zim.conversion.feeder import Feeder
from warc2zim.conversion.report import Report
from warc2zim.conversion.settings import Settings
from warc2zim.rewrite.links import CUSTOM_CSS, RUNTIME
from warc2zim.support.progress import Progress
from warc2zim.support.workers import Pool
from warc2zim.web import mime
from warc2zim.zim import redirects
from warc2zim.zim.module_batches import add_module_scripts
from warc2zim.zim.render import Renderer
from warc2zim.zim.runtime import runtime_entries
from warc2zim.zim.site_search.boxes import find_site_search
from warc2zim.zim.site_search.entries import SearchEntries
from warc2zim.zim.writer import ZimWriter


def write_contents(
    described: Description, catalog: Catalog, settings: Settings, pool: Pool, progress: Progress
) -> tuple[Path, Report]:
    """Write the kept entries to a file beside the catalog."""
    path, title = catalog.path.with_name("book.zim"), described.metadata["Title"]
    report = Report(settings.output, title, described.main.url if described.main else "")
    report.language, report.language_basis = (
        described.metadata["Language"],
        described.language_basis,
    )
    report.notices += described.notices
    writer = ZimWriter(
        path,
        described.metadata,
        described.icon,
        settings.options.compression_level,
        settings.workers,
        kept.count_entries(catalog),
    )

    site_search = find_site_search(catalog, Lookup(catalog, settings.rules), described.main)
    search = SearchEntries(writer, path.parent) if site_search.needs_index else None
    for_pages = {
        "search": site_search.for_browser(),
        "moduleSources": add_module_scripts(writer, catalog),
    }
    main_path = (
        described.main.path if described.main else redirects.add_file_list(writer, catalog, title)
    )
    if described.custom_css is not None:
        writer.add(CUSTOM_CSS, mime.CSS, described.custom_css.encode())
    options, main_id = settings.options, described.main.id if described.main else 0
    renderer = Renderer(
        catalog,
        settings.rules,
        described.charsets,
        described.custom_css is not None,
        options.shrink_images,
        None if options.failed_items is None else Path(options.failed_items),
        write_order.repeated_pages(catalog, main_id),
        described.heeds_noindex,
        settings.edits,
        with_words=search is not None,
    )
    Feeder(writer, catalog, pool, report, progress, search).write(renderer, main_id)
    for entry in runtime_entries(
        catalog, settings.rules, for_pages, languages=report.language, main_path=main_path
    ):
        writer.add_later(*entry)
    if search:
        search.finish(described.metadata, main_path)
    added = redirects.add_redirects(writer, catalog)
    report.redirects, report.aliases = added[KeyKind.REDIRECT], added[KeyKind.ALIAS]

    if "?" in main_path:
        redirects.lead_to_page(writer, RUNTIME + "start.html", main_path)
        main_path = RUNTIME + "start.html"
    writer.finish(main_path, progress)
    report.size = path.stat().st_size
    return path, report
