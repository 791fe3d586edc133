"""Times zones, travellers, safest and closest routes and snapping beside OpenCV, edt and SciPy.

All run in this process, on one core. A row is checked against the peers, and names the fastest of
those that gave the same answer. Both sides start from an existing map and an array of cells. For a
zone, gridway's time is a whole query that goes nowhere, `Hazard(...)` included; a peer's ends with
its mask, which it need not lay over the map.

    python benchmarks/zones.py
    python benchmarks/zones.py --sizes 1024 --works euclidean clearance --alone
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import cv2
import numpy as np

import gridway as gw
import zone_peers as peers
from common import (
    MAPS,
    Mask,
    best_of,
    duration,
    largest_region,
    pin_to_one_core,
    print_header,
    print_row,
    processor,
)
from zone_peers import Array, Peers

METRICS = ["steps", "manhattan", "chebyshev", "euclidean"]
CROWD = 100_000


@dataclass
class Job:
    """One row of the table."""

    name: str
    ours: Callable[[], Any]
    peers: Peers
    # Turns our result into the form that the peers give.
    answer: Callable[[Any], Any] = lambda result: result


@cache
def layout(name: str, size: int) -> tuple[Mask, gw.Grid]:
    walls = MAPS[name](size)
    return walls, gw.Grid(walls=walls)


def scatter(size: int, count: int) -> Array:
    """Any cells, walls among them. A single one is in the middle."""
    if count == 1:
        return np.array([[size // 2, size // 2]])
    return np.random.default_rng(count).integers(size, size=(count, 2))


def far_apart(walls: Mask) -> tuple[Array, Array]:
    """Two connected cells, near opposite corners."""
    cells = np.argwhere(largest_region(walls))
    sums = cells.sum(1)
    return cells[sums.argmin()], cells[sums.argmax()]


def find_zones(grid: gw.Grid, cell: Array, hazards: list[gw.Hazard]) -> list[gw.Hazard]:
    with suppress(gw.NoRoute):
        grid.route(cell, cell, avoid=hazards)
    return hazards


def unusable(grid: gw.Grid, walls: Mask, hazards: list[gw.Hazard]) -> Mask:
    """The open cells that are forbidden: those that cannot be a source."""
    try:
        return np.isinf(grid.field_from(~walls, avoid=hazards, max_cost=0).costs) & ~walls
    except gw.NoRoute:
        return ~walls


def zones(metric: str, size: int) -> Iterator[Job]:
    walls, grid = layout("walls" if metric == "steps" else "open", size)
    cell = np.argwhere(~walls[:8])[0]

    def ours(cells: Array, radius: int) -> list[gw.Hazard]:
        return find_zones(grid, cell, [gw.Hazard(cells, radius, metric)])

    for count in 1, 100, CROWD:
        cells = scatter(size, count)
        for radius in 1, 20, size // 8, size:
            name = f"{metric}, {count} monsters, radius {radius}"
            others = peers.zone(walls, cells, radius, metric)
            yield Job(name, partial(ours, cells, radius), others, partial(unusable, grid, walls))


def own_radii(size: int) -> Iterator[Job]:
    walls, grid = layout("open", size)
    for count, most in (CROWD, 4), (CROWD, 20), (1000, size // 8):
        cells = scatter(size, count)
        radii = np.random.default_rng(0).integers(most + 1, size=count).tolist()
        hazards = [gw.Hazard(*each, "euclidean") for each in zip(cells, radii, strict=True)]
        yield Job(
            f"{count} hazards made beforehand, radii to {most}",
            partial(find_zones, grid, cells[0], hazards),
            {"stamps": partial(peers.stamp, size, cells, radii, "euclidean")},
            partial(unusable, grid, walls),
        )


def travellers(work: str, size: int) -> Iterator[Job]:
    walls = np.zeros((size, size), bool)
    for row, col in scatter(size, size * size // 20_000):
        walls[row : row + 9, col : col + 30] = True
    friction = np.random.default_rng(0).uniform(1, 9, walls.shape).astype(np.float32)
    for kind, costs in ("walls", None), ("float32 costs", np.where(walls, np.inf, friction)):
        grid = gw.Grid(walls=walls) if costs is None else gw.Grid(costs)
        for cells in 1, 6, 70:
            if work == "clearance":
                ours = partial(grid.with_clearance, cells)
                others = peers.clearance(walls, cells)
            else:
                ours = partial(grid.with_footprint, (cells + 1, cells + 1))
                others = peers.footprint(walls, cells + 1)
            name = f"{work} {cells + (work == 'footprint')}, {kind}"
            if costs is None:
                yield Job(name, ours, others, lambda grid: np.isinf(grid.costs))
            else:
                yield Job(name, ours, peers.with_costs(others, costs), lambda grid: grid.costs)


def safest(size: int) -> Iterator[Job]:
    for name, metric, count in [
        ("open", "euclidean", 100),
        ("walls", "euclidean", 100),
        ("rooms", "steps", 1),
        ("walls", "steps", size * size // 1000),
    ]:
        walls, grid = layout(name, size)
        ends, dangers = far_apart(walls), scatter(size, count)
        yield Job(
            f"safest route, {name}, {metric}, {count} dangers",
            partial(grid.safest_route, *ends, dangers, metric=metric),
            {"distances, fills, dijkstra3d": partial(peers.safest, walls, *ends, dangers, metric)},
            lambda route: (round(route.margin, 3), route.cost),
        )


def closest(size: int) -> Iterator[Job]:
    for name in "open", "walls", "maze":
        walls = layout(name, size)[0].copy()
        goal = size * 3 // 4
        walls[goal - 9 : goal + 9, goal - 9 : goal + 9] = True
        walls[goal, goal] = False
        ends = far_apart(walls)[0], np.array([goal, goal])
        yield Job(
            f"closest, {name}",
            partial(gw.Grid(walls=walls).route, *ends, closest=True),
            {"dijkstra3d": partial(peers.closest, walls, *ends)},
            lambda route: route.cost,
        )


def snap(size: int) -> Iterator[Job]:
    for reach in 5, size // 4:
        rows, cols = np.ogrid[:size, :size]
        walls = (rows % (2 * reach) > 0) & (cols % (2 * reach) > 0)
        grid = gw.Grid(walls=walls)
        for count in 1, CROWD:
            cells = scatter(size, count) - (count == 1) * reach
            yield Job(
                f"snap {count} sources by up to {reach}, and their field at cost 0",
                partial(grid.field_from, cells, snap=2 * reach, max_cost=0),
                peers.snap(walls, cells, 2 * reach),
                lambda field, cells=cells: np.square(field.sources - cells).sum(1),
            )


WORKS: dict[str, Callable[[int], Iterator[Job]]] = {
    **{metric: partial(zones, metric) for metric in METRICS},
    "radii": own_radii,
    **{work: partial(travellers, work) for work in ("clearance", "footprint")},
    "safest": safest,
    "closest": closest,
    "snap": snap,
}


def measure(job: Job, size: int, alone: bool) -> None:
    ours, result = best_of(job.ours, 3, 0.03)
    if alone:
        print_row([job.name, f"{size}²", duration(ours), "", "", ""])
        return
    answer, best, fastest = job.answer(result), math.inf, None
    for name, peer in job.peers.items():
        took, theirs = best_of(peer, 1, 0.05)
        if took < best and np.array_equal(answer, peers.plain(theirs)):
            best, fastest = took, name
    if fastest is None:
        sys.exit(f"{job.name} at {size}²: no peer gives gridway's answer")
    ratio = f"{best / ours:.1f}×"
    print_row([job.name, f"{size}²", duration(ours), fastest, duration(best), ratio])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sizes", nargs="+", type=int, default=[1024, 4096])
    parser.add_argument("--works", nargs="+", choices=WORKS, default=list(WORKS))
    parser.add_argument("--alone", action="store_true", help="time only gridway, unchecked")
    options = parser.parse_args()
    pin_to_one_core()
    cv2.setNumThreads(1)
    print(processor())
    print_header("Work", "Size", "gridway", "Fastest peer", "Its time", "Speed-up")
    for work in options.works:
        for size in options.sizes:
            for job in WORKS[work](size):
                measure(job, size, options.alone)


if __name__ == "__main__":
    main()
