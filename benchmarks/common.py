"""What the benchmarks share: maps, timing, pinning and tables."""

import math
import os
import platform
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse

Mask = NDArray[np.bool_]
T = TypeVar("T")


def open_floor(size: int, seed: int = 0) -> Mask:
    """No walls."""
    return np.zeros((size, size), bool)


def clutter(size: int, seed: int = 0) -> Mask:
    """A quarter of the cells are walls, at random."""
    return np.random.default_rng(seed).random((size, size), np.float32) < 0.25


def rooms(size: int, seed: int = 0) -> Mask:
    """Square rooms with one door in each wall, 21 cells apart so as not to line up with tiles."""
    pitch, rng = 21, np.random.default_rng(seed)
    walls = np.zeros((size, size), bool)
    lines, firsts = np.arange(pitch - 1, size - 1, pitch), np.arange(0, size - 1, pitch)
    walls[lines, :] = walls[:, lines] = True
    for side in walls, walls.T:
        widths = np.minimum(pitch - 1, size - firsts)
        side[lines[:, None], firsts + rng.integers(widths, size=(len(lines), len(firsts)))] = False
    return walls


def maze(size: int, seed: int = 0) -> Mask:
    """Corridors one cell wide with no loops, dug by a random depth-first walk."""
    side = (size + 1) // 2
    nodes = np.arange(side * side, dtype=np.int32).reshape(side, side)
    edged = np.pad(nodes, 1, "edge")
    around = np.stack([edged[:-2, 1:-1], edged[2:, 1:-1], edged[1:-1, :-2], edged[1:-1, 2:]], -1)
    shuffled = np.random.default_rng(seed).permuted(around.reshape(-1, 4), axis=1).ravel()
    starts = np.arange(0, shuffled.size + 1, 4, dtype=np.int32)
    graph = sparse.csr_array((np.ones(shuffled.size), shuffled, starts))
    parents = sparse.csgraph.depth_first_order(graph, 0)[1]
    walls = np.ones((size, size), bool)
    walls[::2, ::2] = False
    child, parent = np.divmod(nodes.ravel()[1:], side), np.divmod(parents[1:], side)
    walls[child[0] + parent[0], child[1] + parent[1]] = False
    return walls


MAPS: dict[str, Callable[[int], Mask]] = {
    "open": open_floor,
    "walls": clutter,
    "rooms": rooms,
    "maze": maze,
}


def largest_region(walls: Mask) -> Mask:
    """The largest set of open cells that four moves connect."""
    labels, _ = ndimage.label(~walls)
    return labels == np.bincount(labels.ravel())[1:].argmax() + 1


def pick_cells(mask: Mask, count: int, seed: int = 0) -> NDArray[np.int64]:
    """Different `(row, col)` cells of `mask`, at random."""
    picked = np.random.default_rng(seed).choice(np.flatnonzero(mask), count, replace=False)
    return np.stack(np.divmod(picked, mask.shape[1]), 1)


def pin_to_one_core() -> None:
    """Keeps this process on one core. Call it before the first query, which counts the cores."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    else:
        print("This system cannot pin a process, so large queries may use several cores.\n")


def best_of(work: Callable[[], T], runs: int = 3, seconds: float = 0.0) -> tuple[float, T]:
    """The least time of at least `runs` calls that take at least `seconds` in all, and a result."""
    best, spent = math.inf, 0.0
    while True:
        started = time.perf_counter()
        result = work()
        took = time.perf_counter() - started
        best, spent, runs = min(best, took), spent + took, runs - 1
        if runs <= 0 and spent >= seconds:
            return best, result
        # Freeing the result belongs to no run.
        del result


def processor() -> str:
    """The processor's name."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


def duration(seconds: float) -> str:
    """A time with three digits and a fitting unit."""
    for unit, size in ("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def print_header(*names: str) -> None:
    """Starts a Markdown table."""
    print()
    print_row(names)
    print_row("---" for _ in names)


def print_row(cells: Iterable[object]) -> None:
    """Adds a row to a Markdown table at once, so that a long run shows its progress."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
