"""How users of OpenCV, edt, SciPy and dijkstra3d do the jobs of zones.py.

Each job offers every method that is not hopeless at its size.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import cv2
import dijkstra3d
import edt
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, spatial

from common import Mask

Array = NDArray[Any]
Peers = dict[str, Callable[[], Any]]

DISTANCES = {
    "manhattan": (cv2.DIST_L1, 3),
    "chebyshev": (cv2.DIST_C, 3),
    "euclidean": (cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
}


def plain(answer: Any) -> Any:
    """An answer in the form that is compared. A peer may put off work that only the check needs."""
    return answer() if callable(answer) else answer


def marked(size: int, cells: Array, value: int = 1) -> Array:
    """An image that holds `value` at `cells`, and the other of 0 and 1 elsewhere."""
    image = np.zeros((size, size), np.uint8) if value else np.ones((size, size), np.uint8)
    image[cells[:, 0], cells[:, 1]] = value
    return image


@cache
def ball(radius: int, metric: str) -> Array:
    rows, cols = (
        np.abs(np.arange(-radius, radius + 1))[:, None],
        np.abs(np.arange(-radius, radius + 1)),
    )
    if metric == "euclidean":
        return (rows**2 + cols**2 <= radius**2).view(np.uint8)
    return ((rows + cols if metric == "manhattan" else np.maximum(rows, cols)) <= radius).view(
        np.uint8
    )


def stamp(size: int, cells: Array, radii: Sequence[int], metric: str) -> Array:
    image = np.zeros((size, size), np.uint8)
    for (row, col), radius in zip(cells.tolist(), radii, strict=True):
        top, left = max(row - radius, 0), max(col - radius, 0)
        part = image[top : row + radius + 1, left : col + radius + 1]
        kernel = ball(radius, metric)[top - row + radius :, left - col + radius :]
        part |= kernel[: part.shape[0], : part.shape[1]]
    return image


def walk(free: Array, cells: Array, radius: int) -> Array:
    """Steps of four moves, by repeated dilation of the block that they can reach."""
    image = marked(len(free), cells)
    low, high = np.maximum(cells.min(0) - radius, 0), cells.max(0) + radius + 1
    block = np.s_[low[0] : high[0], low[1] : high[1]]
    zone = image[block]
    for _ in range(radius):
        zone = cv2.bitwise_and(cv2.dilate(zone, ball(1, "manhattan")), free[block])
    image[block] = zone
    return image


def search(costs: Array, cells: Array) -> Array:
    """The steps from the nearest of `cells`, which may be walls, over costs of 1 and infinity."""
    return dijkstra3d.distance_field(costs.T, cells[:, ::-1].tolist(), connectivity=4).T


def unit_costs(walls: Mask) -> Array:
    return np.where(walls, np.float32(np.inf), np.float32(1))


def zone(walls: Mask, cells: Array, radius: int, metric: str) -> Peers:
    size, peers = len(walls), Peers()
    if metric == "steps":
        costs = unit_costs(walls)
        if radius <= 512:
            peers["OpenCV dilations"] = partial(walk, (~walls).view(np.uint8), cells, radius)
        if radius > 20:
            peers["dijkstra3d"] = lambda: partial(
                np.logical_and, search(costs, cells) <= radius, ~walls
            )
        return peers
    kernel = ball(radius, metric)
    if len(cells) * (10_000 + min(kernel.size, size * size)) < 200 * size * size:
        peers["stamps"] = partial(stamp, size, cells, [radius] * len(cells), metric)
    if radius <= 20 or (metric == "chebyshev" and radius <= 128):
        peers["OpenCV dilate"] = lambda: cv2.dilate(marked(size, cells), kernel)
    transform = lambda: cv2.distanceTransform(marked(size, cells, 0), *DISTANCES[metric])  # noqa: E731
    peers["OpenCV distances"] = lambda: transform() <= radius
    if metric == "euclidean":
        peers["edt"] = lambda: edt.edtsq(marked(size, cells, 0)) <= radius**2
    return peers


def grow_walls(walls: Mask, kernel: Array, anchor: tuple[int, int] = (-1, -1)) -> Array:
    edge = {"borderType": cv2.BORDER_CONSTANT, "borderValue": 1}
    return cv2.dilate(walls.view(np.uint8), kernel, anchor=anchor, **edge)


def clearance(walls: Mask, radius: int) -> Peers:
    gaps = np.maximum(np.abs(np.arange(-radius, radius + 1)) - 0.5, 0)
    kernel = (gaps[:, None] ** 2 + gaps**2 < radius**2).view(np.uint8)

    def by_distances() -> Mask:
        # At twice the resolution, the nearest point of a wall's square is a pixel.
        fine = np.ones((2 * len(walls) + 1,) * 2, np.uint8)
        fine[1::2, 1::2] = ~walls
        fine = cv2.erode(fine, np.ones((3, 3), np.uint8))
        fine[[0, -1]] = fine[:, [0, -1]] = 0
        return cv2.distanceTransform(fine, *DISTANCES["euclidean"])[1::2, 1::2] < 2 * radius

    peers: Peers = {"OpenCV distances": by_distances} if radius > 20 else {}
    if kernel.size * walls.size < 3e10:
        peers["OpenCV dilate"] = partial(grow_walls, walls, kernel)
    return peers


def footprint(walls: Mask, side: int) -> Peers:
    return {"OpenCV dilate": partial(grow_walls, walls, np.ones((side, side), np.uint8), (0, 0))}


def with_costs(peers: Peers, costs: Array) -> Peers:
    """The same peers, each going on to put its walls into a copy of `costs`."""

    def closed(peer: Callable[[], Array]) -> Array:
        return np.where(peer().view(bool), np.float32(np.inf), costs)

    return {name: partial(closed, peer) for name, peer in peers.items()}


def safest(
    walls: Mask, start: Array, goal: Array, dangers: Array, metric: str
) -> tuple[float, int]:
    """The margin, by bisection with flood fills, and the cost."""
    if metric == "steps":
        levels = search(unit_costs(walls), dangers)
    else:
        levels = edt.edtsq(marked(len(walls), dangers, 0))
    levels[walls] = -1
    low, high = 0, int(min(levels[tuple(start)], levels[tuple(goal)], walls.size * 2))
    while low < high:
        middle = (low + high + 1) // 2
        free = (levels >= middle).view(np.uint8)
        cv2.floodFill(free, None, start[::-1].tolist(), 2)
        low, high = (middle, high) if free[tuple(goal)] == 2 else (low, middle - 1)
    path = dijkstra3d.binary_dijkstra((levels >= low).T, start[::-1], goal[::-1], connectivity=4)
    return round(low if metric == "steps" else low**0.5, 3), len(path) - 1


def closest(walls: Mask, start: Array, goal: Array) -> float:
    """The cost of the reachable cell nearest to `goal`, looked for in the block around it."""
    costs = search(unit_costs(walls), start[None])
    corner = np.maximum(goal - 256, 0)
    cells = np.argwhere(np.isfinite(costs[corner[0] :, corner[1] :][:512, :512])) + corner
    squares = np.square(cells - goal).sum(1)
    return float(costs[tuple(cells[squares == squares.min()].T)].min())


def snap(walls: Mask, cells: Array, radius: int) -> Peers:
    """The square of each cell's distance from its nearest open one."""

    def squares(nearest: Array) -> Callable[[], Array]:
        return lambda: np.square(nearest - cells).sum(1)

    def by_transform() -> Callable[[], Array]:
        nearest = ndimage.distance_transform_edt(walls, return_distances=False, return_indices=True)
        return squares(nearest[:, cells[:, 0], cells[:, 1]].T)

    def by_tree() -> Callable[[], Array]:
        free = np.argwhere(~walls)
        return squares(free[spatial.KDTree(free, balanced_tree=False).query(cells)[1]])

    def by_looking() -> Callable[[], Array]:
        corner = np.maximum(cells[0] - radius, 0)
        block = walls[corner[0] : cells[0, 0] + radius + 1, corner[1] : cells[0, 1] + radius + 1]
        free = np.argwhere(~block) + corner
        return squares(free[np.square(free - cells[0]).sum(1).argmin()])

    if len(cells) == 1:
        return {"NumPy": by_looking}
    return {"SciPy distances": by_transform} | ({"SciPy tree": by_tree} if radius > 20 else {})
