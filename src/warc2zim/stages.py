"""The conversion, stage by stage."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from warc2zim import selection
from warc2zim.book import describe, write_book
from warc2zim.budget import fit_budget
from warc2zim.catalog.build import read_inputs
from warc2zim.catalog.names import assign_names
from warc2zim.pages.graph import survey
from warc2zim.plan import Plan
from warc2zim.processes import Pool
from warc2zim.progress import Progress
from warc2zim.quality import write_report
from warc2zim.report import Report


def build(plan: Plan, scratch: Path, progress: Progress) -> tuple[Path, Report]:
    """Return the finished ZIM, which is still in `scratch`, and its report."""
    options = plan.options
    with Pool(plan.workers) as pool:
        catalog, listed_pages, losses, skipped = read_inputs(
            plan.inputs, scratch, pool, plan.rules, progress, all_headers=options.all_headers
        )
        skipped += selection.leave_out_unwanted(catalog, plan)
        naming = assign_names(catalog, plan.rules)
        main = selection.find_main_page(catalog, plan, listed_pages)
        book = describe(catalog, plan, main)

        graph = None
        if plan.usefulness or options.max_size or options.report:
            graph = survey(catalog, plan.rules, pool, progress, book.charsets, plan.usefulness)
        not_useful = selection.leave_out_useless(catalog, graph, main) if graph else []
        if not_useful:
            naming = assign_names(catalog, plan.rules)

        write = partial(write_book, book, catalog, plan, pool, progress)
        if graph and options.max_size:
            built, report = fit_budget(options.max_size, graph, main, catalog, plan.rules, write)
        else:
            built, report = write()

    skipped["redirects to something that is not in the archive"] = naming.redirects_out
    skipped["pages below --min-usefulness"] = len(not_useful)
    report = replace(
        report,
        losses=losses + naming.loops + report.losses,
        skipped=skipped + report.skipped,
        not_useful=not_useful,
        rules_fired=naming.rules_fired,
    )
    if graph and options.report:
        write_report(Path(options.report), report, catalog, graph)
    return built, report
