#!/usr/bin/env python3
"""Reproduce the figures in docs/speed.md, as Markdown tables.

    run.py --peer COMMAND [--work FOLDER] [PART ...]

Needs the `bench` extra, Debian (for the corpus), npm, Chromium, kiwix-serve and 10 GB of disk.
Run it on a machine that is doing nothing else.
"""

import argparse
import compileall
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median_low

import corpus
import inputs
import measure
from measure import Run

import warc2zim

HERE = Path(__file__).parent
OURS = [Path(sys.executable).with_name("warc2zim")]
PAGES = Path(sys.executable).with_name("warc2zim-pages")


def row(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def table(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


class Bench:
    def __init__(self, peer: list[str], work: Path) -> None:
        self.peer, self.work = peer, work
        (work / "out").mkdir(parents=True, exist_ok=True)

    def site(self, name: str) -> Path:
        warc = self.work / f"{name}.warc.gz"
        if not warc.exists():
            subprocess.run([sys.executable, HERE / "corpus.py", self.work, name], check=True)
        return warc

    def made_up(self, name: str, responses: Iterable[inputs.Response]) -> Path:
        warc = self.work / f"{name}.warc.gz"
        if not warc.exists():
            inputs.write(warc, responses)
        return warc

    def shape(self, name: str) -> Path:
        return self.made_up(name, inputs.SHAPES[name]())

    def convert(self, command: list, source: Path, name: str, *flags: object) -> tuple[Run, Path]:
        out, zim = self.work / "out", self.work / f"{name}.zim"
        form = ["--name", "site", "--output", out, "--zim-file", zim.name, "--description", "x"]
        run = measure.run([*command, source, *form, *flags], watch=out)
        return run, (out / zim.name).replace(zim)

    def convert_only(self, source: Path, command: list, *flags: object) -> Run:
        run, zim = self.convert(command, source, "discarded", *flags)
        zim.unlink()
        return run

    def in_turns(self, rounds: int, timed: Callable[[list], Run]) -> list[Run]:
        """Return our median run and the peer's."""
        pairs = [(timed(OURS), timed(self.peer)) for _ in range(rounds)]
        return [median_low(runs) for runs in zip(*pairs, strict=True)]

    def sites(self) -> None:
        """The corpus beside the peer: time, memory, size, cold reads, wholeness and search."""
        table(
            *("Site", "Ours, s", "Peer, s", "Speed-up", "Size ratio", "MiB, ours / peer"),
            *("Level 19: speed-up", "Level 19: size", "Cold read ratio", "Headings, ours / peer"),
        )
        ratios, times = [], {}
        for name in corpus.SITES:
            warc = self.site(name)
            ours, zim = self.convert(OURS, warc, name)
            peer, peers = self.convert(self.peer, warc, f"{name}-peer")
            tight, small = self.convert(OURS, warc, "tight", "--compression-level", 19)
            paths = measure.captured_paths(warc)
            have, want = measure.wholeness(zim, paths), measure.wholeness(peers, paths)
            for key, share in (("entries", 1), ("links", 0.99), ("found", 0.95)):
                if have[key] < share * want[key]:
                    print(f"{name} IS NOT WHOLE: {key} {have[key]} of {want[key]}")
            sizes = [one.stat().st_size / peers.stat().st_size for one in (zim, small)]
            cold = measure.cold_read(zim, paths) / measure.cold_read(peers, paths)
            speeds = [peer.seconds / one.seconds for one in (ours, tight)]
            ratios.append((speeds[0], sizes[0], speeds[1], sizes[1], cold))
            times[name] = ours.seconds, peer.seconds
            memory = f"{ours.mebibytes:.0f} / {peer.mebibytes:.0f}"
            hits = "{} / {}".format(*measure.heading_hits([zim, peers], paths))
            row(name, *times[name], *ratios[-1][:2], memory, *ratios[-1][2:], hits)
        means = [*map(geometric_mean, zip(*ratios, strict=True))]
        row("Geometric mean", "", "", *means[:2], "", *means[2:], "")
        draw_chart(times, self.work / "speed.svg")

    def shapes(self) -> None:
        """Archives of other shapes, beside the peer."""
        table("Archive", "Ours, s", "Peer, s", "Speed-up", "MiB, ours / peer")
        for name in inputs.SHAPES:
            ours, peer = self.in_turns(3, partial(self.convert_only, self.shape(name)))
            memory = f"{ours.mebibytes:.0f} / {peer.mebibytes:.0f}"
            row(name, ours.seconds, peer.seconds, peer.seconds / ours.seconds, memory)
        warc = self.made_up("one-page", inputs.one_page())
        for name, timed in (
            ("one page", partial(self.convert_only, warc)),
            ("--help", lambda command: measure.run([*command, "--help"])),
        ):
            ours, peer = self.in_turns(5, timed)
            row(name, ours.seconds, peer.seconds, peer.seconds / ours.seconds, "")

    def workers(self) -> None:
        """The JDK site on one core and on two."""
        table("Cores", "Workers", "Seconds")
        for cores, workers in (("0", 1), ("0,1", 1), ("0,1", 2)):
            command = ["taskset", "-c", cores, *OURS]
            run, _ = self.convert(command, self.site("jdk"), "workers", "--workers", workers)
            row(cores.count(",") + 1, workers, run.seconds)

    def serial(self) -> None:
        """How much of the work one thread must do."""
        table("Archive", "CPU, s", "Feeding thread, s")
        for name, warc in (
            ("jdk", self.site("jdk")),
            ("tiny", self.shape("tiny")),
            ("media", self.shape("media")),
        ):
            zim = self.work / "serial.zim"
            row(name, *measure.serial_cpu([*OURS, warc, "--output", zim, "--overwrite"]))
            zim.unlink()

    def scale(self) -> None:
        """Ten times the entries."""
        table("Entries", "Seconds", "MiB", "Scratch, MB")
        for count in (100_000, 1_000_000):
            warc = self.made_up(f"scale-{count}", inputs.tiny_records(count))
            run, _ = self.convert(OURS, warc, f"scale-{count}")
            row(f"{count:,}", run.seconds, round(run.mebibytes), run.scratch // 10**6)

    def features(self) -> None:
        """Each input format, option and command, on a small and a large site."""
        names, export = corpus.OTHER_SITES, self.work / "pages.jsonl"
        table("Seconds", *names)
        warcs = [self.site(name) for name in names]
        row("The peer", *(self.convert_only(one, self.peer).seconds for one in warcs))
        wholes = [self.convert(OURS, one, one.name) for one in warcs]
        row("Default", *(run.seconds for run, _ in wholes))
        for flags in (["--report", self.work / "report.html"], ["--shrink-images"]):
            row(f"`{flags[0]}`", *(self.convert_only(one, OURS, *flags).seconds for one in warcs))
        halves = (
            self.convert_only(warc, OURS, "--max-size", zim.stat().st_size // 2)
            for warc, (_, zim) in zip(warcs, wholes, strict=True)
        )
        row("`--max-size`, half of the whole", *(run.seconds for run in halves))
        for label, repack in inputs.FORMATS.items():
            seconds = []
            for warc in warcs:
                (source := self.work / "repacked").write_bytes(repack(warc))
                seconds.append(self.convert_only(source, OURS).seconds)
            row(label, *seconds)
        api = "import sys, warc2zim; warc2zim.convert(sys.argv[1], sys.argv[2], overwrite=True)"
        for label, before, after in (
            ("Python API", [sys.executable, "-c", api], [self.work / "feature.zim"]),
            ("`warc2zim-pages rank`", [PAGES, "rank"], []),
            ("`warc2zim-pages text`", [PAGES, "text", "--overwrite"], ["--output", export]),
        ):
            row(label, *(measure.run([*before, one, *after]).seconds for one in warcs))

    def page_load(self) -> None:
        """What the injected scripts add to a page load."""
        import page_load

        warc = self.made_up("one-page", inputs.one_page())
        zims = [
            self.convert(one, warc, name)[1] for one, name in ((OURS, "ours"), (self.peer, "peer"))
        ]
        table("Milliseconds", "No scripts", "Ours", "Peer")
        for label, times in page_load.compare(zims).items():
            row(label, *times)

    def crawler(self) -> None:
        """The crawler beside wget and Scrapy."""
        subprocess.run([sys.executable, HERE / "crawler.py"], check=True)


def draw_chart(times: dict[str, tuple[float, float]], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "axes.spines.top": False, "axes.spines.right": False}
    _, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
    for index, (label, colour) in enumerate((("warc2zim", "#2f74c0"), ("openZIM's", "#b0b0b0"))):
        places = [place + 0.4 * index - 0.2 for place in range(len(times))]
        seconds = [pair[index] for pair in times.values()]
        axes.bar_label(axes.barh(places, seconds, 0.38, label=label, color=colour), fmt=" %.0f s")
    axes.set_yticks(range(len(times)), list(times))
    axes.set_xlabel("seconds to convert")
    axes.invert_yaxis()
    axes.legend(frameon=False)
    plt.savefig(path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    parts = ["sites", "shapes", "workers", "serial", "scale", "features", "page_load", "crawler"]
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peer", required=True, help="the command that runs openZIM's warc2zim")
    parser.add_argument("--work", type=Path, default=Path("benchmark-work"))
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    arguments = parser.parse_args()
    compileall.compile_dir(Path(warc2zim.__file__).parent, quiet=1)  # as an installation does
    bench = Bench(shlex.split(arguments.peer), arguments.work.absolute())
    for part in arguments.parts or parts:
        getattr(bench, part)()
