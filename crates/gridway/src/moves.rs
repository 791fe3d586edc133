//! The one statement of which steps are allowed and what they cost.

use std::f64::consts::SQRT_2;
use std::ops::{BitAnd, BitOr};

use crate::costs::Number;
use crate::numbers::check;
use crate::{Cell, Result, words};

/// How a traveller moves. The default is four directions, paying for each cell entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moves {
    /// Which cells are one step away.
    pub neighbours: Neighbours,
    /// When a diagonal step may pass walls.
    pub corners: Corners,
    /// The length of a diagonal step in cells, from 1 to 2.
    pub diagonal: f64,
    /// Which cells' costs a step pays.
    pub step_cost: StepCost,
}

impl Moves {
    /// Four directions.
    pub const FOUR: Self = Self {
        neighbours: Neighbours::Four,
        corners: Corners::Avoid,
        diagonal: SQRT_2,
        step_cost: StepCost::Entry,
    };

    /// Eight directions, with diagonals √2 long that cut no corners.
    pub const EIGHT: Self = Self { neighbours: Neighbours::Eight, ..Self::FOUR };

    pub(crate) fn checked(self) -> Result<Self> {
        check("diagonal", self.diagonal, (1.0..=2.0).contains(&self.diagonal), "from 1 to 2")?;
        Ok(self)
    }

    #[inline]
    pub(crate) fn has_diagonals(self) -> bool {
        self.neighbours == Neighbours::Eight
    }

    /// Whether diagonal steps reach cells that straight ones cannot. Under the other corner rules,
    /// each can be made as two straight ones.
    pub(crate) fn diagonals_connect(self) -> bool {
        self.has_diagonals() && self.corners == Corners::Squeeze
    }

    /// The directions in use, the straight ones first.
    #[inline]
    pub(crate) fn directions(self) -> &'static [Direction] {
        &Direction::ALL[..if self.has_diagonals() { 8 } else { 4 }]
    }

    /// Whether a step from `from` ends on an open cell and keeps the corner rule.
    #[inline]
    pub(crate) fn allows(
        self,
        from: Cell,
        direction: Direction,
        is_open: impl Fn(Cell) -> bool,
    ) -> bool {
        let to = from.step(direction);
        let passes = || {
            let sides = (is_open(Cell::new(to.x, from.y)), is_open(Cell::new(from.x, to.y)));
            self.corners.passes(sides.0, sides.1, true)
        };
        is_open(to) && (!direction.is_diagonal() || passes())
    }

    /// The length in cells of the shortest way across `dx` columns and `dy` rows without walls.
    #[inline]
    pub(crate) fn open_distance(self, dx: usize, dy: usize) -> f64 {
        let diagonal = if self.has_diagonals() { self.diagonal } else { 2.0 };
        dx.abs_diff(dy) as f64 + dx.min(dy) as f64 * diagonal
    }
}

impl Default for Moves {
    fn default() -> Self {
        Self::FOUR
    }
}

/// Which cells are one step away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Neighbours {
    /// Those that share a side.
    #[default]
    Four,
    /// Those that share a side or a corner.
    Eight,
}

words!(Neighbours as "moves": Four = "4", Eight = "8");

/// What a diagonal step needs of the two cells that it passes between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Corners {
    /// Both are open.
    #[default]
    Avoid,
    /// At least one is open.
    Cut,
    /// Nothing.
    Squeeze,
}

words!(Corners as "corners": Avoid = "avoid", Cut = "cut", Squeeze = "squeeze");

impl Corners {
    /// The rule on whether each side is open, for truth values, bits or vector masks alike.
    #[inline(always)]
    pub(crate) fn passes<T: BitAnd<Output = T> + BitOr<Output = T>>(
        self,
        one: T,
        other: T,
        always: T,
    ) -> T {
        match self {
            Self::Avoid => one & other,
            Self::Cut => one | other,
            Self::Squeeze => always,
        }
    }
}

/// Which cells' costs a step pays, times its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepCost {
    /// The cost of the cell entered.
    #[default]
    Entry,
    /// The mean of both cells' costs.
    Mean,
}

words!(StepCost as "step cost": Entry = "entry", Mean = "mean");

/// Which way the traveller goes in a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    /// From the field's sources to each cell.
    From,
    /// From each cell to the field's sources, which are targets.
    To,
}

/// A step to a neighbouring cell. North is towards row 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    West,
    East,
    North,
    South,
    NorthWest,
    SouthEast,
    NorthEast,
    SouthWest,
}

impl Direction {
    /// All eight, in the order in which ties are broken. `direction as usize` is its place here.
    pub const ALL: [Self; 8] = [
        Self::West,
        Self::East,
        Self::North,
        Self::South,
        Self::NorthWest,
        Self::SouthEast,
        Self::NorthEast,
        Self::SouthWest,
    ];

    /// What the step adds to x and to y.
    #[inline(always)]
    pub const fn offset(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)][self as usize]
    }

    /// The step that adds `dx` and `dy`, which are -1, 0 or 1 and not both 0.
    #[inline(always)]
    pub(crate) const fn toward(dx: isize, dy: isize) -> Self {
        Self::ALL[[4, 2, 6, 0, 0, 1, 7, 3, 5][(dy * 3 + dx + 4) as usize]]
    }

    /// Whether the step changes both x and y.
    #[inline(always)]
    pub const fn is_diagonal(self) -> bool {
        self as u8 >= 4
    }

    /// The step back.
    #[inline(always)]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

/// What a search pays for a step, as factors on the costs of the cell left and the cell entered.
///
/// Each pair holds the factor for a straight step, then for a diagonal one. Every kernel works out
/// a price as [`Prices::step`] does before adding it, so all of them agree to the last bit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prices<T = f64> {
    pub leave: [T; 2],
    pub enter: [T; 2],
}

impl Prices {
    pub fn new(moves: Moves, cell_size: f64, travel: Travel) -> Self {
        // A search from targets runs against the traveller, so it leaves the cell that is entered.
        let (leave, enter) = match (moves.step_cost, travel) {
            (StepCost::Entry, Travel::From) => (0.0, 1.0),
            (StepCost::Entry, Travel::To) => (1.0, 0.0),
            (StepCost::Mean, _) => (0.5, 0.5),
        };
        let lengths = [cell_size, cell_size * moves.diagonal];
        Self {
            leave: lengths.map(|length| length * leave),
            enter: lengths.map(|length| length * enter),
        }
    }
}

impl<T: Number> Prices<T> {
    /// The price of a step between open cells that cost `left` and `entered`.
    #[inline(always)]
    pub fn step(&self, left: T, entered: T, diagonal: bool) -> T {
        let kind = usize::from(diagonal);
        self.leave[kind] * left + self.enter[kind] * entered
    }
}
