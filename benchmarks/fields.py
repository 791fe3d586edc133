"""Times fields and routes from Python beside dijkstra3d, pyastar2d, SciPy, tcod and scikit-image.

All run in this process, on one core, and their answers are compared. gridway's time runs from the
NumPy array to the NumPy result, `Grid(...)` included; the peers' set-up is free. Every peer that
can do a job is timed at 256², and at larger sizes those that were within 1.5× of the fastest.

    python benchmarks/fields.py                                      # everything: some minutes
    python benchmarks/fields.py --sizes 1024 --maps maze --works 4:1-9 route --alone
"""

import argparse
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from statistics import geometric_mean
from typing import Any

import numpy as np
from scipy import ndimage

import gridway as gw
from common import (
    MAPS,
    Mask,
    best_of,
    duration,
    largest_region,
    pick_cells,
    pin_to_one_core,
    print_header,
    print_row,
    processor,
)
from field_peers import ROUTE_PEERS, Array, Call, Cell, Terrain, field_peers
from gridway import _native

# Each work's moves, dearest cost and step cost. With 8 moves, costs are float64 with fractions.
FIELDS = {
    "4:1": (4, 1, "entry"),
    "4:1-2": (4, 2, "entry"),
    "4:1-9": (4, 9, "entry"),
    "8:entry": (8, 9, "entry"),
    "8:mean": (8, 9, "mean"),
}
WORKS = [*FIELDS, "route", "hazards", "short"]
TARGETS = {"field, 4 moves": 20, "field, 8 moves": 12, "route": 20, "maze": 3}
OWNERS = "owners and costs ÷ costs"
TRIAL_SIZE = 256


@dataclass
class Job:
    """One row of the table."""

    name: str
    kind: str
    ours: Callable[[], Any]
    peers: Callable[[], dict[str, Callable[[], Call]]]
    # Whether a peer solved the job, given our answer and its own. Exits if ours is at fault.
    check: Callable[[Any, Array], bool]
    with_owners: Callable[[], Any] | None = None


@cache
def layout(name: str, size: int) -> tuple[Mask, Mask]:
    """A map's walls, and the region in which endpoints lie."""
    walls = MAPS[name](size)
    return walls, largest_region(walls)


def random_costs(walls: Mask, dearest: int, fractions: bool = False) -> Array:
    rng = np.random.default_rng(1)
    if fractions:
        costs = rng.uniform(1, dearest, walls.shape)
    else:
        costs = rng.integers(1, dearest + 1, walls.shape, np.uint8).astype(np.float32)
    costs[walls] = np.inf
    return costs


def as_pairs(cells: Array) -> list[Cell]:
    return [(row, col) for row, col in cells.tolist()]


def field_jobs(work: str, map_name: str, size: int, counts: list[int]) -> Iterator[Job]:
    moves, dearest, step_cost = FIELDS[work]
    walls, region = layout(map_name, size)
    terrain = Terrain(random_costs(walls, dearest, moves == 8), moves, step_cost)

    def ours(sources: list[Cell], owners: bool = False) -> Any:
        field = gw.Grid(terrain.costs, moves=moves, step_cost=step_cost).field_from(sources)
        return (field.costs, field.owners) if owners else field.costs

    def peers(sources: list[Cell]) -> dict[str, Callable[[], Call]]:
        return {
            name: partial(call, terrain, sources) for name, call in field_peers(terrain).items()
        }

    def check(found: Array, theirs: Array) -> bool:
        if not np.allclose(found, theirs, rtol=1e-9, atol=0):
            sys.exit(f"the fields differ: {work}, {map_name}, {size}")
        return True

    for count in counts:
        sources = as_pairs(pick_cells(region, count, seed=2))
        yield Job(
            f"field {work} from {count}",
            f"field, {moves} moves",
            partial(ours, sources),
            partial(peers, sources),
            check,
            partial(ours, sources, owners=True) if count > 1 else None,
        )


def with_zone(costs: Array, hazard: gw.Hazard) -> Array:
    """The costs with a hazard's zone worked in, without gridway's help."""
    radius, zone = int(hazard.radius), np.zeros(costs.shape, bool)
    for row, col in hazard.cells:
        top, left = max(row - radius, 0), max(col - radius, 0)
        window = np.s_[top : row + radius + 1, left : col + radius + 1]
        seed = np.zeros_like(zone[window])
        seed[row - top, col - left] = True
        is_open = np.isfinite(costs[window])
        zone[window] |= ndimage.binary_dilation(seed, iterations=radius, mask=is_open)
    return np.where(zone, costs + (hazard.penalty or math.inf), costs)


def route_job(work: str, map_name: str, size: int) -> Job:
    walls, region = layout(map_name, size)
    costs, radius = random_costs(walls, 9), max(size // 50, 1)
    # From near one corner to near the opposite one, so that no zone shuts an end in.
    near = min(3 * radius + 21, size // 4)
    start = as_pairs(np.argwhere(region[:8, :8]))[0]
    goal = as_pairs(np.argwhere(region[-8:, -8:]) + size - 8)[-1]
    lairs = region.copy()
    lairs[:near, :near] = lairs[-near:, -near:] = False
    # A forbidden zone would cut a maze's only route.
    monsters, penalty = pick_cells(lairs, 100, seed=3), 20 if map_name == "maze" else None

    def hazards() -> list[gw.Hazard]:
        return [gw.Hazard(monsters, radius, penalty=penalty)] if work == "hazards" else []

    def ours() -> tuple[float, Array]:
        route = gw.Grid(costs).route(start, goal, avoid=hazards())
        return route.cost, route.cells

    @cache
    def terrain() -> Terrain:
        return Terrain(with_zone(costs, *hazards()) if hazards() else costs)

    def replay(cells: Array) -> float:
        cells = cells.astype(int)
        if (
            as_pairs(cells[[0, -1]]) != [start, goal]
            or (abs(np.diff(cells, axis=0)).sum(1) != 1).any()
        ):
            return math.inf
        return terrain().costs[tuple(cells[1:].T)].sum(dtype=float)

    def check(found: tuple[float, Array], theirs: Array) -> bool:
        if not found[0] == replay(found[1]) <= replay(theirs):
            sys.exit(f"gridway's route is wrong: {work}, {map_name}, {size}")
        return found[0] == replay(theirs)

    def peers() -> dict[str, Callable[[], Call]]:
        return {name: partial(call, terrain(), start, goal) for name, call in ROUTE_PEERS.items()}

    return Job("route, 100 hazards" if work == "hazards" else "route", "route", ours, peers, check)


def jobs(options: argparse.Namespace, map_name: str, size: int) -> Iterator[Job]:
    for work in options.works:
        if work in FIELDS:
            yield from field_jobs(work, map_name, size, options.sources)
        elif work != "short":
            yield route_job(work, map_name, size)


def time_ours(work: Callable[[], Any], level: str) -> tuple[float, Any]:
    _native.select_simd(level)
    return best_of(work, runs=2, seconds=0.1)


def time_peers(job: Job, size: int, answer: Any, only: set[str] | None) -> dict[str, float]:
    """The times of the peers that solve the job."""
    times = {}
    for name, set_up in job.peers().items():
        if only is None or name in only:
            call, decode = set_up()
            took, result = best_of(call, runs=5 if size <= 256 else 3 if size <= 1024 else 1)
            if job.check(answer, decode(result)):
                times[name] = took
    return times


def contenders(job: Job) -> tuple[set[str], dict[str, float]]:
    """The peers worth timing on larger maps, and every peer's time on this small one."""
    times = time_peers(job, TRIAL_SIZE, job.ours(), None)
    return {name for name, took in times.items() if took <= 1.5 * min(times.values())}, times


def compare(options: argparse.Namespace) -> dict[tuple[str, int, str], list[float]]:
    """Prints a row for each job, and returns the ratios by target, size and instruction set."""
    ratios, trials = defaultdict(list), {}
    columns = [] if options.alone else ["Fastest peer", "ns a cell"]
    for level in options.levels:
        columns += [f"{level}: ns a cell", *([] if options.alone else ["Speed-up"]), "With owners"]
    print_header("Work", "Map", "Size", *columns)
    for size, map_name in ((size, name) for size in options.sizes for name in options.maps):
        if not options.alone and map_name not in trials:
            small = jobs(options, map_name, TRIAL_SIZE)
            trials[map_name] = {job.name: contenders(job) for job in small}
        for job in jobs(options, map_name, size):
            ours = {level: time_ours(job.ours, level) for level in options.levels}
            row, answer = [job.name, map_name, f"{size}²"], ours[options.levels[0]][1]
            if not options.alone:
                chosen, times = trials[map_name][job.name]
                if size != TRIAL_SIZE:
                    times = time_peers(job, size, answer, chosen)
                    times = times or time_peers(job, size, answer, None)
                peer = min(times, key=times.__getitem__)
                row += [peer, f"{times[peer] / size**2 * 1e9:.3g}"]
            for level, (took, found) in ours.items():
                if found is not answer:
                    np.testing.assert_equal(found, answer, f"{level} gives another answer")
                row.append(f"{took / size**2 * 1e9:.3g}")
                if not options.alone:
                    target = "maze" if map_name == "maze" else job.kind
                    ratios[target, size, level].append(times[peer] / took)
                    row.append(f"{times[peer] / took:.1f}×")
                more = job.with_owners and time_ours(job.with_owners, level)[0] / took
                row.append(f"{more:.2f}×" if more else "")
                if more:
                    ratios[OWNERS, size, level].append(more)
            print_row(row)
    return ratios


def summarise(ratios: dict[tuple[str, int, str], list[float]], options: argparse.Namespace) -> None:
    sizes = [f"{size}²: worst, geometric mean" for size in options.sizes]
    print_header("Work", "Instructions", "Target", *sizes)
    for name, level in ((name, level) for name in [*TARGETS, OWNERS] for level in options.levels):
        rows = [ratios[name, size, level] for size in options.sizes]
        if name == OWNERS:
            target, worst = "≤ 2×", max
        else:
            target, worst = f"≥ {TARGETS[name] * (1 if level == 'avx512' else 2 / 3):.3g}×", min
        if all(rows):
            figures = [f"{worst(row):.1f}×, {geometric_mean(row):.1f}×" for row in rows]
            print_row([name, level, target, *figures])


def time_short_routes(grid: gw.Grid, trips: list[tuple[Cell, Cell, Cell]], edits: bool) -> float:
    """The mean time of a trip's route, perhaps after a wall has come or gone at its third cell."""
    steps = [(*trip, cost) for trip in trips for cost in (math.inf, grid[trip[2]])] * 5

    def bare() -> None:
        for start, goal, _, _ in steps:
            grid.route(start, goal)

    def edited() -> None:
        for start, goal, cell, cost in steps:
            grid[cell] = cost
            grid.route(start, goal)

    return best_of(edited if edits else bare, runs=3, seconds=0.05)[0] / len(steps)


def ten_step_trips(grid: gw.Grid, region: Mask) -> list[tuple[Cell, Cell, Cell]]:
    """Starts and goals ten steps apart, each with an open cell that is not on their route."""
    trips, rng = [], np.random.default_rng(4)
    for start in as_pairs(pick_cells(region[20:44, 20:44], 20, seed=4) + 20):
        field = grid.field_from(start)
        near = [cell for cell in as_pairs(np.argwhere(region)) if math.dist(cell, start) <= 15]
        goals = [cell for cell in near if grid.route(start, cell).steps == 10]
        goal = goals[rng.integers(len(goals))]
        route = grid.route(start, goal)
        if not math.isclose(route.cost, field.cost(goal)):
            sys.exit(f"the route from {start} to {goal} and the field differ")
        aside = set(near) - set(as_pairs(route.cells))
        trips.append((start, goal, min(aside, key=lambda cell: (math.dist(cell, start), cell))))
    return trips


def compare_short_routes(options: argparse.Namespace) -> None:
    """The same trips on a 64² grid, and where that grid lies in the middle of a 4096² one."""
    times = ["4096² (≤ 5 µs)", "÷ 64² (≤ 2×)", "After an edit", "÷ 64² (≤ 2×)"]
    print_header("Route of 10 steps", "Map", "Instructions", *times)
    middle = 2016
    window = np.s_[middle : middle + 64, middle : middle + 64]
    for map_name in options.maps:
        walls = layout(map_name, 4096)[0].copy()
        walls[window], region = layout(map_name, 64)
        for moves, dearest in (4, 1), (4, 9), (8, 1), (8, 9):
            costs = random_costs(walls, dearest)
            small, large = gw.Grid(costs[window], moves=moves), gw.Grid(costs, moves=moves)
            trips = ten_step_trips(small, region)
            moved = [tuple(as_pairs(np.add(trip, middle))) for trip in trips]
            for here, there in zip(trips, moved, strict=True):
                if not math.isclose(small.route(*here[:2]).cost, large.route(*there[:2]).cost):
                    sys.exit(f"the route from {here[0]} differs between the two grids")
            for level in options.levels:
                _native.select_simd(level)
                row = [f"{moves} moves, costs up to {dearest}", map_name, level]
                for edits in False, True:
                    took = time_short_routes(large, moved, edits)
                    row += [duration(took), f"{took / time_short_routes(small, trips, edits):.2f}×"]
                print_row(row)


def main() -> None:
    known = _native.simd_levels()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", nargs="+", type=int, default=[256, 1024, 4096])
    parser.add_argument("--maps", nargs="+", choices=list(MAPS), default=list(MAPS))
    parser.add_argument("--works", nargs="+", choices=WORKS, default=WORKS)
    parser.add_argument("--sources", nargs="+", type=int, default=[1, 50])
    levels = [level for level in known if level in (known[0], "avx2")]
    parser.add_argument("--levels", nargs="+", choices=known, default=levels)
    parser.add_argument("--alone", action="store_true", help="time no peers, so check less")
    options = parser.parse_args()

    pin_to_one_core()
    print(f"gridway {gw.__version__} on one core of {processor()}")
    if options.works != ["short"]:
        summarise(compare(options), options)
    if "short" in options.works:
        compare_short_routes(options)


if __name__ == "__main__":
    main()
