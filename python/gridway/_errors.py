"""The one exception that is gridway's own."""

from typing import Literal


class NoRoute(Exception):
    """The question was sound, and there is no way.

    `reason` is the first that applies of "start_blocked", "goal_blocked", "start_in_hazard",
    "goal_in_hazard", "over_budget", "walled_off" and "hazards_block". `cell` is the `(row, col)`
    of the endpoint at fault, if one is.
    """

    __module__ = "gridway"

    def __init__(
        self,
        message: str,
        reason: Literal[
            "start_blocked",
            "goal_blocked",
            "start_in_hazard",
            "goal_in_hazard",
            "over_budget",
            "walled_off",
            "hazards_block",
        ],
        cell: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(message, reason, cell)
        self.reason = reason
        self.cell = cell

    def __str__(self) -> str:
        return str(self.args[0])
