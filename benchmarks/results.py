"""Times what is done with a field, small queries on huge maps, edits and pictures, on one core.

Each is set beside a peer, a plain pass over the same bytes, or itself on a small map.
"""

import io
import math
from collections.abc import Callable, Iterator

import numpy as np
import tcod.path
from PIL import Image

import gridway as gw
from common import (
    best_of,
    clutter,
    duration,
    largest_region,
    pick_cells,
    pin_to_one_core,
    print_header,
    print_row,
    processor,
)

Work = Callable[[], object]
Row = tuple[str, Work, str, Work]


def from_a_field(side: int) -> Iterator[Row]:
    """Routes and next steps. Each run of the latter needs a field of its own."""
    walls = clutter(side)
    costs = np.random.default_rng(0).integers(1, 10, walls.shape, np.uint8)
    grid, (target, *cells) = (
        gw.Grid(costs, walls=walls),
        map(tuple, pick_cells(largest_region(walls), 201).tolist()),
    )
    field = grid.field_from(target)
    totals = np.nan_to_num(field.costs, posinf=2**31 - 1).astype(np.int32)

    def climb() -> list[object]:
        return [tcod.path.hillclimb2d(totals, cell, True, False) for cell in cells]

    for cell, path in zip(cells, climb(), strict=True):
        if costs[tuple(path[:-1].T)].sum(dtype=int) != field.route(cell).cost:
            raise SystemExit("the routes disagree")
    yield (
        f"200 routes out of a field, {side}²",
        lambda: [field.route(cell).cells for cell in cells],
        "tcod hillclimb2d",
        climb,
    )

    def lowest_neighbours() -> object:
        edged = np.pad(grid.field_from(target).costs, 1, constant_values=math.inf)
        return np.argmin([edged[1:-1, :-2], edged[1:-1, 2:], edged[:-2, 1:-1], edged[2:, 1:-1]], 0)

    yield (
        f"A field and its next steps, {side}²",
        lambda: grid.field_from(target).next_steps,
        "the same field and NumPy's argmin",
        lowest_neighbours,
    )

    def pillow() -> None:
        shades = np.nan_to_num(field.costs * (255 / totals[totals < 2**31 - 1].max()), posinf=0)
        Image.fromarray(shades.astype(np.uint8)).save(io.BytesIO(), "PNG", compress_level=1)

    yield (
        f"A field's notebook picture, {side}²",
        field._repr_png_,
        "Pillow, full size in grey",
        pillow,
    )


def on_a_huge_map() -> Iterator[Row]:
    """Work that should not feel the map's size."""
    costs = np.random.default_rng(0).integers(1, 10, (16384, 16384), np.uint8)
    huge, small = gw.Grid(costs), gw.Grid(costs[:256, :256])

    def movement_range(grid: gw.Grid) -> object:
        return grid.field_from((128, 128), max_cost=60).reached

    yield (
        "A movement range of cost 60, 16384²",
        lambda: movement_range(huge),
        "the same on 256²",
        lambda: movement_range(small),
    )
    patches = [np.full((100, 100), cost) for cost in (2.0, 3.0)]

    def edit(target: gw.Grid | np.ndarray) -> None:
        for patch in patches:
            target[50:150, 50:150] = patch

    yield (
        "Two edits of 100×100 cells, 16384²",
        lambda: edit(huge),
        "the same on 256²",
        lambda: edit(small),
    )
    yield (
        "Two edits of 100×100 cells, 256²",
        lambda: edit(small),
        "NumPy assignment",
        lambda: edit(costs),
    )


def main() -> None:
    """Prints a row for each piece of work."""
    pin_to_one_core()
    print(f"gridway {gw.__version__} on one core of {processor()}")
    print_header("Work", "gridway", "Beside", "Its time", "Speed-up")
    for rows in from_a_field(256), from_a_field(2048), on_a_huge_map():
        for name, ours, other, theirs in rows:
            mine, its = (best_of(work, 3, 0.2)[0] for work in (ours, theirs))
            print_row([name, duration(mine), other, duration(its), f"{its / mine:.2g}×"])


if __name__ == "__main__":
    main()
