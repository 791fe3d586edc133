"""The libraries that fields.py times beside gridway.

Each function here does a peer's set-up, which is free: its preferred type and layout, SciPy's
graph, and hazards already worked into the costs. It returns the call to time, and a function that
turns that call's result into costs or cells.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray
from scipy import sparse
from skimage.graph import MCP, MCP_Geometric

Array = NDArray[Any]
Cell = tuple[int, int]
Call = tuple[Callable[[], Any], Callable[[Any], Array]]


class Terrain:
    """Costs with infinity at walls, and the rules for moving over them. Corners are avoided."""

    def __init__(self, costs: Array, moves: int = 4, step_cost: str = "entry") -> None:
        self.costs, self.moves, self.step_cost = costs, moves, step_cost

    def integers(self, dtype: type[np.integer]) -> Array:
        """The costs as tcod takes them, with 0 at walls."""
        return np.where(np.isinf(self.costs), 0, self.costs).astype(dtype)

    @cached_property
    def graph(self) -> sparse.csr_array:
        """Every allowed step, between cells that are numbered row by row."""
        rows, cols = self.costs.shape
        padded = np.pad(self.costs.astype(float), 1, constant_values=np.inf)
        around = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
        steps = [step for step in around if self.moves == 8 or 0 in step]
        strides = np.array([down * cols + right for down, right in steps], np.int32)
        weights, ends = (
            np.empty(rows * cols * len(steps)),
            np.empty(rows * cols * len(steps), np.int32),
        )
        firsts = np.zeros(rows * cols + 1, np.int32)
        # A few rows at a time stay in the cache.
        for top in range(0, rows, 8):
            band = np.stack([self._weights(padded[top : top + 10], *step) for step in steps], 1)
            cells = np.arange(top * cols, top * cols + len(band), dtype=np.int32)
            allowed = np.isfinite(band)
            firsts[cells + 1] = firsts[cells[0]] + allowed.sum(1).cumsum()
            places = slice(firsts[cells[0]], firsts[cells[-1] + 1])
            picked = np.flatnonzero(allowed)
            weights[places], ends[places] = (
                band.take(picked),
                (cells[:, None] + strides).take(picked),
            )
        used = firsts[-1]
        return sparse.csr_array((weights[:used], ends[:used], firsts), (rows * cols,) * 2)

    def _weights(self, padded: Array, down: int, right: int) -> Array:
        """The cost of one step from each cell inside the border; infinity if it is not allowed."""
        rows, cols = padded.shape

        def shifted(down: int, right: int) -> Array:
            return padded[1 + down : rows - 1 + down, 1 + right : cols - 1 + right]

        here, there = shifted(0, 0), shifted(down, right)
        price = there if self.step_cost == "entry" else (here + there) / 2
        blocked = np.isinf(here + shifted(down, 0) + shifted(0, right))
        return np.where(blocked, np.inf, price * np.hypot(down, right)).ravel()

    def number(self, cells: Any) -> Array:
        return np.ravel_multi_index(np.transpose(cells), self.costs.shape)


def scipy_field(terrain: Terrain, sources: list[Cell]) -> Call:
    graph, numbers = terrain.graph, terrain.number(sources)
    search = partial(sparse.csgraph.dijkstra, graph, indices=numbers, min_only=True)
    return search, lambda costs: costs.reshape(terrain.costs.shape)


def dijkstra3d_field(terrain: Terrain, sources: list[Cell]) -> Call:
    costs = np.asfortranarray(terrain.costs, np.float32)
    return partial(dijkstra3d.distance_field, costs, sources, connectivity=4), np.asarray


def tcod_field(terrain: Terrain, sources: list[Cell]) -> Call:
    costs, far = terrain.integers(np.uint8), np.iinfo(np.int32).max

    def search() -> Array:
        totals = tcod.path.maxarray(costs.shape, np.int32)
        totals[tuple(np.transpose(sources))] = 0
        return tcod.path.dijkstra2d(totals, costs, 1, None, out=totals)

    return search, lambda totals: np.where(totals == far, np.inf, totals)


def skimage_field(terrain: Terrain, sources: list[Cell]) -> Call:
    costs = np.array(terrain.costs, float, order="F")
    kind = MCP_Geometric if terrain.step_cost == "mean" else MCP
    if kind is MCP:
        # MCP charges for the start. No cheapest way enters a source, so nothing else changes.
        costs[tuple(np.transpose(sources))] = 0

    def search() -> Array:
        return kind(costs, fully_connected=terrain.moves == 8).find_costs(sources)[0]

    return search, np.asarray


def field_peers(terrain: Terrain) -> dict[str, Callable[[Terrain, list[Cell]], Call]]:
    """Those that can follow the terrain's rules."""
    if terrain.moves == 4:
        return {
            "dijkstra3d": dijkstra3d_field,
            "SciPy": scipy_field,
            "tcod": tcod_field,
            "scikit-image": skimage_field,
        }
    # With 8 moves tcod sums integers, and dijkstra3d and MCP give diagonals a length of 1.
    # MCP_Geometric has the mean step cost, but no corner rule.
    if terrain.step_cost == "mean" and np.isfinite(terrain.costs).all():
        return {"SciPy": scipy_field, "scikit-image": skimage_field}
    return {"SciPy": scipy_field}


def scipy_route(terrain: Terrain, start: Cell, goal: Cell) -> Call:
    graph, (first, last) = terrain.graph, terrain.number([start, goal])

    def cells(found: tuple[Array, Array, Array]) -> Array:
        path = [last]
        while path[-1] != first:
            path.append(found[1][path[-1]])
        return np.transpose(np.unravel_index(path[::-1], terrain.costs.shape))

    search = partial(sparse.csgraph.dijkstra, return_predecessors=True, min_only=True)
    return partial(search, graph, indices=first), cells


def dijkstra3d_route(terrain: Terrain, start: Cell, goal: Cell, **method: bool) -> Call:
    costs = np.asfortranarray(terrain.costs, np.float32)
    return partial(dijkstra3d.dijkstra, costs, start, goal, connectivity=4, **method), np.asarray


def pyastar2d_route(terrain: Terrain, start: Cell, goal: Cell) -> Call:
    return partial(pyastar2d.astar_path, terrain.costs.astype(np.float32), start, goal), np.asarray


def tcod_route(terrain: Terrain, start: Cell, goal: Cell) -> Call:
    graph = tcod.path.SimpleGraph(cost=terrain.integers(np.uint16), cardinal=1, diagonal=0)

    def search() -> Array:
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start)
        return finder.path_to(goal)

    return search, np.asarray


def skimage_route(terrain: Terrain, start: Cell, goal: Cell) -> Call:
    costs = np.asfortranarray(terrain.costs, float)

    def search() -> list[Cell]:
        finder = MCP(costs, fully_connected=False)
        finder.find_costs([start], [goal])
        return finder.traceback(goal)

    return search, np.asarray


ROUTE_PEERS: dict[str, Callable[[Terrain, Cell, Cell], Call]] = {
    "pyastar2d": pyastar2d_route,
    "dijkstra3d": dijkstra3d_route,
    "dijkstra3d A*": partial(dijkstra3d_route, compass=True),
    "dijkstra3d two-way": partial(dijkstra3d_route, bidirectional=True),
    "SciPy": scipy_route,
    "tcod": tcod_route,
    "scikit-image": skimage_route,
}
