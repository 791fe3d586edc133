//! What a caller can say about a map that its file does not.

use std::fmt;
use std::str::FromStr;

use gridway::{Corners, GridBuilder, Moves, Neighbours, StepCost, Zero};

use super::Legend;
use crate::{Error, Result};

/// How to read a map. The default takes everything from the file, and refuses what is ambiguous.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// The format, if the file's contents and name should not decide it.
    pub format: Option<Format>,
    /// The costs of symbols in a text or Moving AI map, and of the numbers 0 to 9 in a table.
    pub legend: Legend,
    /// Symbols that are named as points. They are open unless the legend or the format says more.
    pub points: Vec<char>,
    /// What a cost of zero means.
    pub zero: Option<Zero>,
    /// A cost, perhaps NaN, that marks walls.
    pub nodata: Option<f64>,
    /// Whether an image's light pixels are the walls.
    pub invert: bool,
    /// What a ROS map's unknown cells are; walls by default.
    pub unknown: Option<Terrain>,
    /// Whether to take an Esri grid that seems to be in degrees as a flat plane.
    pub planar: bool,
    /// What fills up the short rows of a text map.
    pub ragged: Option<Terrain>,
    /// What the spaces in a text map are.
    pub spaces: Option<Spaces>,
    /// Replaces the format's 4 or 8 moves.
    pub moves: Option<Neighbours>,
    /// Replaces the corner rule.
    pub corners: Option<Corners>,
    /// Replaces the length of a diagonal step.
    pub diagonal: Option<f64>,
    /// Replaces the format's step cost.
    pub step_cost: Option<StepCost>,
}

impl LoadOptions {
    pub(super) fn builder(&self, width: usize, height: usize) -> Result<GridBuilder> {
        Ok(GridBuilder::new(width, height)?.zero(self.zero).nodata(self.nodata))
    }

    pub(super) fn moves_in(&self, format: Format) -> Moves {
        let usual = match format {
            Format::MovingAi | Format::Ros => Moves::EIGHT,
            Format::Esri => Moves { step_cost: StepCost::Mean, ..Moves::EIGHT },
            Format::Text | Format::Csv | Format::Npy | Format::Image => Moves::FOUR,
        };
        Moves {
            neighbours: self.moves.unwrap_or(usual.neighbours),
            corners: self.corners.unwrap_or(usual.corners),
            diagonal: self.diagonal.unwrap_or(usual.diagonal),
            step_cost: self.step_cost.unwrap_or(usual.step_cost),
        }
    }

    /// Refuses an option that asks for other walls than `format` can give it.
    pub(super) fn check_apply_to(&self, format: Format) -> Result<()> {
        let pictured = matches!(format, Format::Image | Format::Ros);
        let idle = [
            ("legend", !self.legend.is_empty() && pictured),
            ("nodata", self.nodata.is_some() && pictured),
            ("invert", self.invert && format != Format::Image),
            ("unknown", self.unknown.is_some() && format != Format::Ros),
        ];
        match idle.into_iter().find(|&(_, idle)| idle) {
            Some((name, _)) => Err(Error::content(format!(
                "the {name} option does not apply to a map in {format} format"
            ))),
            None => Ok(()),
        }
    }
}

/// Declares an option's values with the words that users type, and perhaps other spellings.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident as $option:literal {
        $($(#[$value_doc:meta])* $value:ident = $word:literal $(| $alias:literal)*,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($(#[$value_doc])* $value,)+
        }

        impl $type {
            /// The word for each value.
            pub const NAMES: &[&str] = &[$($word),+];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(Self::NAMES[*self as usize])
            }
        }

        impl FromStr for $type {
            type Err = gridway::Error;

            fn from_str(word: &str) -> gridway::Result<Self> {
                match word {
                    $($word $(| $alias)* => Ok(Self::$value),)+
                    _ => Err(gridway::Error::BadName {
                        name: $option,
                        value: word.into(),
                        expected: Self::NAMES,
                    }),
                }
            }
        }
    };
}

choice! {
    /// A kind of map file. Its usual extensions parse too.
    Format as "format" {
        /// One symbol for each cell.
        Text = "text" | "txt",
        /// A table of costs, parted by commas, semicolons, tabs or spaces.
        Csv = "csv" | "tsv",
        /// A NumPy array of costs.
        Npy = "npy",
        /// A map of the Moving AI benchmarks.
        MovingAi = "movingai" | "map",
        /// A PNG, PGM or BMP picture with dark walls.
        Image = "image" | "png" | "pgm" | "pbm" | "ppm" | "pnm" | "bmp",
        /// A ROS map's YAML file.
        Ros = "ros" | "yaml" | "yml",
        /// An Esri ASCII grid.
        Esri = "asc" | "esri",
    }
}

choice! {
    /// What stands in for cells that a file leaves undecided.
    Terrain as "the kind of cell" {
        /// Walls.
        Wall = "wall",
        /// Cells of cost 1.
        Open = "open",
    }
}

impl Terrain {
    pub(super) fn cost(self) -> f64 {
        match self {
            Self::Wall => f64::INFINITY,
            Self::Open => 1.0,
        }
    }
}

choice! {
    /// What the spaces in a text map are.
    Spaces as "spaces" {
        /// They only set the cells apart.
        Between = "between",
        /// Each is an open cell.
        Cells = "cells",
    }
}
