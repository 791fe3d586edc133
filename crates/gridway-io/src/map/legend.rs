//! The costs that a caller gives to symbols.

use std::collections::BTreeMap;
use std::str::FromStr;

use gridway::MAX_COST;

use super::Terrain;
use crate::{Error, Result};

/// The costs of map symbols, written as `x=2,T=wall,~=open`.
///
/// ```
/// let legend: gridway_io::Legend = "x=2.5, T=wall".parse()?;
/// assert_eq!(legend.cost('x'), Some(2.5));
/// assert_eq!(legend.cost('T'), Some(f64::INFINITY));
/// # Ok::<(), gridway_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend(BTreeMap<char, f64>);

impl Legend {
    /// Gives `symbol` a cost, or infinity for a wall. It must not have another already.
    pub fn insert(&mut self, symbol: char, cost: f64) -> Result<()> {
        if !(0.0..=MAX_COST).contains(&cost) && cost != f64::INFINITY {
            return Err(Error::content(format!(
                "the legend gives {symbol:?} the cost {cost:?}, but a cost is from 0 to {MAX_COST:e}"
            )));
        }
        if *self.0.entry(symbol).or_insert(cost) != cost {
            return Err(Error::content(format!("the legend gives {symbol:?} two costs")));
        }
        Ok(())
    }

    /// The cost of `symbol`, if it has one.
    pub fn cost(&self, symbol: char) -> Option<f64> {
        self.0.get(&symbol).copied()
    }

    /// Whether it names no symbol.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromStr for Legend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut legend = Self::default();
        let mut rest = text;
        while !rest.trim().is_empty() {
            let malformed = || {
                Error::content(format!(
                    "a legend's entry is one symbol, =, and a cost, wall or open, as in \
                     x=2,T=wall; found {rest:?}"
                ))
            };
            // The symbol may itself be a space, a comma or an equals sign.
            let (symbol, after) = split_symbol(rest.trim_start())
                .or_else(|| split_symbol(rest))
                .ok_or_else(malformed)?;
            let (value, others) = after.split_once(',').unwrap_or((after, ""));
            let value = value.trim().to_ascii_lowercase();
            let cost = value.parse().map(Terrain::cost).or_else(|_| value.parse());
            legend.insert(symbol, cost.map_err(|_| malformed())?)?;
            rest = others;
        }
        Ok(legend)
    }
}

/// The symbol that an entry starts with, and what follows its equals sign.
fn split_symbol(entry: &str) -> Option<(char, &str)> {
    let mut chars = entry.chars();
    Some((chars.next()?, chars.as_str().trim_start().strip_prefix('=')?))
}
