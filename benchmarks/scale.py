"""Times and weighs very large fields, and fields on all cores.

    python benchmarks/scale.py [--huge]

Memory is the growth of the peak resident size, which this reads from Linux's /proc.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import gridway as gw
from common import (
    best_of,
    clutter,
    duration,
    largest_region,
    pick_cells,
    print_header,
    print_row,
    processor,
)


def friction(side: int) -> NDArray[np.float32]:
    """Costs from 1 to 9."""
    costs = np.random.default_rng(0).random((side, side), np.float32)
    costs *= 8
    costs += 1
    return costs


def field(costs: NDArray[np.float32], threads: int | None = None) -> NDArray[np.float64]:
    """From the array to every cell's cost from the middle, with 8 moves."""
    middle = (len(costs) // 2,) * 2
    return gw.Grid(costs, moves=8).field_from(middle, threads=threads).costs


def memory(name: str) -> int:
    """A size from this process's status, in bytes."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(name))


def weigh(costs: NDArray[np.float32]) -> tuple[float, float, NDArray[np.float64]]:
    """The time of a field on all cores, the most bytes a cell that it took, and the field."""
    Path("/proc/self/clear_refs").write_text("5")
    before, started = memory("VmRSS"), time.perf_counter()
    totals = field(costs)
    return time.perf_counter() - started, (memory("VmHWM") - before) / costs.size, totals


def through_command(costs: NDArray[np.float32], command: list[str]) -> tuple[float, float]:
    """The time on one thread and the peak bytes a cell of the whole process, `.npy` to `.npy`."""
    with tempfile.TemporaryDirectory() as folder:
        given, result, middle = Path(folder, "in.npy"), Path(folder, "out.npy"), len(costs) // 2
        np.save(given, costs)
        words = [
            "field",
            given,
            "--moves=8",
            f"--from={middle},{middle}",
            "--threads=1",
            "-o",
            result,
        ]
        timed = ["/usr/bin/time", "--format=%M", *command, *words]
        took, done = best_of(lambda: subprocess.run(timed, capture_output=True, check=True))
        if not np.array_equal(np.load(result, mmap_mode="r"), field(costs)):
            sys.exit("the command and Python disagree")
    return took, int(done.stderr) * 1024 / costs.size


def large_fields(command: list[str]) -> None:
    """10000² beside 1024², on one thread."""
    small, large = friction(1024), friction(10_000)
    print_header("8 moves, float32", "1024²: ns a cell", "10000²", "Growth", "Peak bytes a cell")
    peak = weigh(large)[1]
    python = [best_of(lambda c=costs: field(c, 1), 2, 1)[0] for costs in (small, large)]
    (quick, _), (slow, command_peak) = (through_command(costs, command) for costs in (small, large))
    for name, (first, second), most in (
        ("Python", python, peak),
        ("Command", (quick, slow), command_peak),
    ):
        first, second = first / small.size * 1e9, second / large.size * 1e9
        print_row([name, f"{first:.1f}", f"{second:.1f}", f"{second / first:.2f}×", f"{most:.1f}"])


def all_cores() -> None:
    """Fields at 4096² on an existing grid, on one thread and on all."""
    walls, fractions = clutter(4096), friction(4096)
    region = largest_region(walls)
    print_header("4096², 25% walls", "Sources", "One thread", f"{os.cpu_count()} cores", "Speed-up")
    grids = {
        "4 moves, costs 1–9": gw.Grid(fractions.round(), walls=walls),
        "8 moves, float32": gw.Grid(fractions, walls=walls, moves=8),
    }
    for name, grid in grids.items():
        for sources in pick_cells(region, 1), pick_cells(region, 50):
            (one, alone), (many, shared) = (
                best_of(lambda g=grid, s=sources, t=threads: g.field_from(s, threads=t).costs, 5, 1)
                for threads in (1, None)
            )
            if not np.array_equal(alone, shared):
                sys.exit("threads changed the field")
            print_row([name, len(sources), duration(one), duration(many), f"{one / many:.2f}×"])


def huge_field() -> None:
    """25000² of one cost, against the closed form."""
    side, cost = 25_000, 1.5
    took, peak, totals = weigh(np.full((side, side), cost, np.float32))
    across, worst = np.abs(np.arange(side) - side // 2), 0.0
    for down, row in zip(across, totals, strict=True):
        expected = cost * (np.abs(across - down) + np.minimum(across, down) * math.sqrt(2))
        worst = max(worst, float(np.max(np.abs(row - expected) / np.maximum(expected, 1))))
    if worst > 1e-9:
        sys.exit(f"the field is off by {worst:.1e}")
    print(
        f"\n{side}²: {duration(took)}, {peak:.1f} bytes a cell, largest relative error {worst:.0e}"
    )


def main() -> None:
    """Prints the tables."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--command", default="target/release/gridway", help="the command to time")
    parser.add_argument("--huge", action="store_true", help="also run 25000², which needs 11 GB")
    args = parser.parse_args()
    print(f"gridway {gw.__version__} on {processor()}")
    all_cores()
    large_fields([args.command])
    if args.huge:
        huge_field()


if __name__ == "__main__":
    main()
