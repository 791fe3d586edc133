"""Times routes on the Moving AI benchmarks, through Rust and Python, beside nano-astar.

    python benchmarks/routes.py DATA [--maps WORD ...] [--moves 4|8] [--rows N] [--unprepared]

DATA is a folder that holds `NAME.map` and `NAME.map.scen` files, at any depth. Every program
answers the same evenly spaced rows of each scenario on one core, and the answers are compared.
"""

import argparse
import json
import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean

import nano_astar
import numpy as np
from numpy.typing import NDArray

import gridway as gw
from common import best_of, duration, pin_to_one_core, print_header, print_row, processor

Figures = dict[str, float]
Cells = NDArray[np.int64]

# The search was tuned on these maps and on no others.
TUNED = (
    "brc202d",
    "den520d",
    "Aftershock",
    "Shanghai_0_1024",
    "16room_000",
    "random512-25-0",
    "maze512-1-0",
)
UNPREPARED = {
    "first": "Rust, first pass",
    "route": "Rust, route",
    "cost": "Rust, cost",
    "python_route": "Python, routes",
    "python_cost": "Python, costs",
}
PREPARED = {f"prepared_{key}": title for key, title in UNPREPARED.items() if key != "first"}


def build_example() -> str:
    """Builds the Rust half of this benchmark, and gives its path."""
    command = ["cargo", "build", "--release", "-p", "gridway-io", "--example", "time_routes"]
    output = subprocess.check_output([*command, "--message-format=json"], cwd=Path(__file__).parent)
    return str(next(filter(None, (json.loads(m).get("executable") for m in output.splitlines()))))


def time_rust(example: str, path: Path, moves: int, rows: int, *extras: str) -> Figures:
    """What the Rust half measures. It checks its answers against the scenario's."""
    output = subprocess.check_output([example, path, str(moves), str(rows), *extras], text=True)
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def sample(path: Path, count: int) -> tuple[Cells, Cells]:
    """The starts and goals of the rows that the Rust half takes."""
    rows = np.loadtxt(f"{path}.scen", np.int64, skiprows=1, usecols=(5, 4, 7, 6), ndmin=2)
    count = min(count, len(rows))
    rows = rows[np.arange(count) * len(rows) // count]
    return rows[:, :2].copy(), rows[:, 2:].copy()


def time_python(path: Path, moves: int, rows: int, prepare: bool, rust_sum: float) -> Figures:
    """Seconds a query for nano-astar, and for gridway's batches."""
    grid, (starts, goals) = gw.load(path, moves=moves), sample(path, rows)
    walls = np.isinf(grid.costs).astype(np.uint8)
    heuristic = "octile" if moves == 8 else "manhattan"

    def nano_cost(start: list[int], goal: list[int]) -> float:
        found = nano_astar.astar(walls, start, goal, heuristic, diagonal=moves == 8)
        return float(found[1]) if found else math.inf

    seconds, expected = best_of(
        lambda: list(map(nano_cost, starts.tolist(), goals.tolist())), 1, 0.1
    )
    np.testing.assert_allclose(sum(filter(math.isfinite, expected)), rust_sum, rtol=1e-6)

    def time_batches(prefix: str, asked: gw.Grid | gw.Prepared) -> Figures:
        for_routes, routes = best_of(lambda: asked.routes(starts, goals, threads=1), 2, 0.1)
        for_costs, costs = best_of(lambda: asked.route_costs(starts, goals, threads=1), 2, 0.1)
        for found in costs, [math.inf if route is None else route.cost for route in routes]:
            np.testing.assert_allclose(found, expected, rtol=1e-6, err_msg=path.name)
        return {f"{prefix}python_route": for_routes, f"{prefix}python_cost": for_costs}

    times = {"nano": seconds, **time_batches("", grid)}
    if prepare:
        times |= time_batches("prepared_", grid.prepare())
    return {name: time / len(starts) for name, time in times.items()}


def print_table(
    results: dict[str, Figures],
    columns: dict[str, str],
    notes: dict[str, tuple[str, Callable[[float], str]]],
) -> None:
    """One row a map, with each time and how many times faster than nano-astar it is."""
    notes = {key: note for key, note in notes.items() if key in next(iter(results.values()))}

    def print_figures(name: str, maps: Iterable[str]) -> None:
        keys = ["nano", *columns, *notes]
        mean = {key: geometric_mean(results[map_][key] or 1e-9 for map_ in maps) for key in keys}
        times = (f"{duration(mean[key])} ({mean['nano'] / mean[key]:.0f}×)" for key in columns)
        others = (show(mean[key]) for key, (_, show) in notes.items())
        print_row([name, duration(mean["nano"]), *times, *others])

    print_header("Map", "nano-astar", *columns.values(), *(title for title, _ in notes.values()))
    for group, is_tuned in ("tuning", True), ("other", False):
        names = [name for name in results if (name in TUNED) == is_tuned]
        for name in names:
            print_figures(name, [name])
        if names:
            print_figures(f"**Geometric mean, {len(names)} {group} maps**", names)


def main() -> None:
    """Runs the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of maps and scenarios")
    parser.add_argument("--maps", nargs="+", default=[""], help="only names that hold one of these")
    parser.add_argument("--moves", type=int, nargs="+", choices=(8, 4), default=(8, 4))
    parser.add_argument("--rows", type=int, default=400, help="how many to take of each scenario")
    parser.add_argument("--unprepared", action="store_true", help="leave out prepared grids")
    parser.add_argument("--example", help="the path of time_routes, if it is built already")
    args = parser.parse_args()
    paths = [path.with_suffix("") for path in sorted(args.data.rglob("*.map.scen"))]
    paths = [path for path in paths if any(word in path.stem for word in args.maps)]
    if not paths:
        sys.exit(f"no such maps with scenarios in {args.data}")
    example = args.example or build_example()

    # The Rust half comes first, while two cores are still allowed.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    prepares = {moves: moves == 8 and not args.unprepared for moves in args.moves}
    results: dict[int, dict[str, Figures]] = {moves: {} for moves in args.moves}
    for moves, prepare in prepares.items():
        extras = ["prepare"] * prepare + ["cores"] * (cores != 1)
        for path in paths:
            results[moves][path.stem] = time_rust(example, path, moves, args.rows, *extras)
    pin_to_one_core()
    # Once glibc has freed a block this large, it stops returning smaller ones to the system.
    # Otherwise nano-astar would pay for fresh pages on every query.
    np.ones(30 << 20, np.uint8)

    print(f"{processor()}; time a query over {args.rows} rows a map, and speed against nano-astar.")
    print("A first pass starts on a new grid. Other passes find what the grid has cached by then.")
    speed_up = ("Two cores against one", "{:.2f}×".format)
    for moves, prepare in prepares.items():
        for path in paths:
            figures = results[moves][path.stem]
            figures |= time_python(path, moves, args.rows, prepare, figures["sum"])
        print(f"\n### {moves} moves, no preparation")
        print_table(results[moves], UNPREPARED, {"two_cores": speed_up})
        if prepare:
            print(f"\n### {moves} moves, prepared")
            memory = ("Index", lambda size: f"{size / 1e6:.1f} MB")
            notes = {"preparing": ("Preparing", duration), "bytes": memory}
            print_table(results[moves], PREPARED, {**notes, "prepared_two_cores": speed_up})


if __name__ == "__main__":
    main()
