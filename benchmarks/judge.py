"""Times `gridway rescue` and `gridway safe-path` as whole processes, beside other programs.

    python benchmarks/judge.py target/release/gridway BASELINES

BASELINES is a folder with programs named `rescue` and `safe-path` that read standard input.
Everything runs on one core, and the outputs must agree. Peak memory needs GNU time.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common import (
    Mask,
    duration,
    largest_region,
    maze,
    pin_to_one_core,
    print_header,
    print_row,
    processor,
)

Symbols = NDArray[np.uint8]
LEVELS = ("avx512", "avx2")


def case(header: str, cells: Symbols) -> bytes:
    """One case as the judges write it."""
    ends = np.full((len(cells), 1), ord("\n"), np.uint8)
    return f"{header}\n".encode() + np.hstack([cells, ends]).tobytes()


def prison(walls: Mask, guards: float, rng: np.random.Generator) -> bytes:
    """A Rescue case with the Angel and a friend as near to opposite corners as has a route."""
    cells = np.where(rng.random(walls.shape) < guards, ord("x"), ord(".")).astype(np.uint8)
    cells[walls] = ord("#")
    rows, cols = np.nonzero(largest_region(walls))
    for symbol, end in ("a", (rows + cols).argmin()), ("r", (rows + cols).argmax()):
        cells[rows[end], cols[end]] = ord(symbol)
    return case("{} {}".format(*walls.shape), cells)


def prisons(count: int, walls: Callable[[np.random.Generator], Mask], guards: float) -> bytes:
    """`count` different cases."""
    rng = np.random.default_rng(1)
    return b"".join(prison(walls(rng), guards, rng) for _ in range(count))


def tiny_prisons(count: int) -> bytes:
    """Cases of 7×8 with 20% walls, 10% guards, and the Angel and a friend anywhere."""
    rng = np.random.default_rng(1)
    cells = rng.choice(np.frombuffer(b".#x", np.uint8), (count, 56), p=[0.7, 0.2, 0.1])
    angels = rng.integers(56, size=count)
    cells[np.arange(count), angels] = ord("a")
    cells[np.arange(count), (angels + rng.integers(1, 56, size=count)) % 56] = ord("r")
    return b"".join(case("7 8", one.reshape(7, 8)) for one in cells)


def safe_path(rows: int, cols: int) -> bytes:
    """S and F in opposite corners, and up to 100 monsters that leave a way between them."""
    cells = np.full((rows, cols), ord("."), np.uint8)
    reach, rng = (5 if rows > 4 else 1), np.random.default_rng(1)
    if min(rows, cols) > 1:
        columns = np.linspace(2 * reach + 2, cols - 2 * reach - 3, 100).astype(int)
        cells[rng.integers(rows, size=100), columns] = ord("M")
    cells[0, 0], cells[-1, -1] = ord("S"), ord("F")
    return case(f"{rows} {cols} {reach}", cells)


def inputs() -> Iterator[tuple[str, str, Callable[[], bytes]]]:
    """Each input's problem, name and maker."""
    floor = np.zeros((200, 200), bool)
    yield "rescue", "500 × 200², half guards", lambda: prisons(500, lambda _: floor, 0.5)
    yield (
        "rescue",
        "500 × 200², 20% walls, 10% guards",
        lambda: prisons(500, lambda rng: rng.random(floor.shape) < 0.2, 0.125),
    )
    yield "rescue", "500 × 200², open floor", lambda: prisons(500, lambda _: floor, 0)
    yield (
        "rescue",
        "500 × 200², mazes",
        lambda: prisons(500, lambda rng: maze(200, int(rng.integers(1 << 30))), 0),
    )
    yield "rescue", "200000 × 7×8", lambda: tiny_prisons(200_000)
    for shape in (447, 447), (1, 200_000), (200_000, 1), (4, 50_000):
        yield "safe-path", "{}×{}".format(*shape), lambda shape=shape: safe_path(*shape)


def run(command: list[str], source: Path, level: str) -> tuple[float, list[bytes]]:
    """The time from starting a process until it has ended, and the words that it printed."""
    environment = {**os.environ, "GRIDWAY_SIMD": level}
    with source.open("rb") as given, tempfile.TemporaryFile() as printed:
        files = [
            (os.POSIX_SPAWN_DUP2, given.fileno(), 0),
            (os.POSIX_SPAWN_DUP2, printed.fileno(), 1),
        ]
        started = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawn(command[0], command, environment, file_actions=files), 0
        )
        took = time.perf_counter() - started
        if status != 0:
            raise SystemExit(f"{command} failed")
        printed.seek(0)
        return took, printed.read().split()


def peak_megabytes(command: list[str], source: Path) -> str:
    """Asks GNU time, since a child of this process would be charged with this one's memory."""
    if not Path("/usr/bin/time").exists():
        return "?"
    timed = ["/usr/bin/time", "--format=%M", *command, str(source)]
    return f"{int(subprocess.run(timed, capture_output=True, check=True).stderr) / 1024:.1f} MB"


def compare(ours: list[str], theirs: list[str], source: Path) -> list[str]:
    """Takes turns between the programs, so that noise falls on all, and keeps each one's best."""
    commands = [(theirs, ""), *((ours, level) for level in LEVELS)]
    best, turns, until = [np.inf] * len(commands), 0, time.monotonic() + 2
    while turns < 3 or time.monotonic() < until:
        times, outputs = zip(
            *(run(command, source, level) for command, level in commands), strict=True
        )
        if any(output != outputs[0] for output in outputs):
            raise SystemExit(f"{ours} and {theirs} disagree")
        best, turns = list(map(min, best, times)), turns + 1
    return [duration(best[0]), *(f"{duration(took)}, {best[0] / took:.1f}×" for took in best[1:])]


def main() -> None:
    """Prints a row for each input."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gridway", help="the command, built for release")
    parser.add_argument("baselines", type=Path, help="a folder with `rescue` and `safe-path`")
    parser.add_argument("--only", default="", help="inputs whose problem or name holds this")
    args = parser.parse_args()
    pin_to_one_core()
    print(f"One core of {processor()}. A level that it lacks falls back to the best that it has.")
    print_header("Problem", "Input", "Baseline", *LEVELS, "Resident")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "input.txt")
        for problem, name, make in inputs():
            if args.only in f"{problem} {name}":
                source.write_bytes(make())
                ours = [args.gridway, problem]
                figures = compare(ours, [str(args.baselines / problem)], source)
                print_row([problem, name, *figures, peak_megabytes(ours, source)])


if __name__ == "__main__":
    main()
