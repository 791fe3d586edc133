//! From `--avoid` and its settings to hazards.

use std::collections::HashMap;

use anyhow::{Result, bail};
use gridway::Hazard;

use crate::args::AvoidArgs;
use crate::points::Points;

/// One hazard for each `--avoid`, and one for each row of a file that has settings of its own.
///
/// A danger with no radius is an error, unless the radius is `optional`; then it has no zone.
pub fn gather(args: &AvoidArgs, dangers: &Points, optional: bool) -> Result<Vec<Hazard>> {
    let mut hazards: Vec<Hazard> = Vec::new();
    // Forbidden zones do not add up, so all that are alike can be one hazard, which is faster.
    let mut forbidden = HashMap::new();
    for (group, cells) in dangers.groups() {
        let mut shared = None;
        for (number, &cell) in cells.iter().enumerate() {
            let row = group.rows.get(number);
            let own = row.map_or((None, None, None), |row| (row.radius, row.metric, row.penalty));
            let (metric, penalty) = (own.1.or(args.metric), own.2.or(args.penalty));
            let Some(radius) = own.0.or(args.radius) else {
                if optional && penalty.is_none() {
                    continue;
                }
                let line = row.map(|row| format!(", line {},", row.line)).unwrap_or_default();
                bail!(
                    "--avoid {}{line} needs a --radius; 0 avoids just the cells themselves",
                    group.place
                );
            };
            let mut add = || {
                hazards.push(Hazard { cells: Vec::new(), radius, metric, penalty });
                hazards.len() - 1
            };
            let place = match penalty {
                _ if own == (None, None, None) => *shared.get_or_insert_with(add),
                Some(_) => add(),
                None => {
                    let key = (radius.to_bits(), metric.map(|metric| metric.name()));
                    *forbidden.entry(key).or_insert_with(add)
                }
            };
            hazards[place].cells.push(cell);
        }
    }
    Ok(hazards)
}
