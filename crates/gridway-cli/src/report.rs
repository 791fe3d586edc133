//! A route as a summary for people, or as JSON for programs.

use gridway::{Cell, Grid, Reason, Route};
use gridway_io::write_number;

use crate::points::Coordinates;

/// A summary lists no more waypoints than this.
const MOST_LISTED: usize = 8;

/// A route, and what was found out along with it.
pub struct Answer {
    pub route: Route,
    /// Present for a safest route.
    pub margin: Option<f64>,
    /// Whether a safest route had to enter the forbidden zones.
    pub relaxed: bool,
}

impl From<Route> for Answer {
    fn from(route: Route) -> Self {
        Self { route, margin: None, relaxed: false }
    }
}

impl Answer {
    pub fn summary(&self, coordinates: Coordinates) -> String {
        let route = &self.route;
        let mut lines = vec![
            format!("cost {}", rounded(route.cost())),
            format!("length {}", rounded(route.length())),
        ];
        lines.extend(self.margin.map(|margin| format!("margin {}", rounded(margin))));
        lines.push(format!("from {}", coordinates.name(route.start())));
        if let [_, turns @ .., _] = route.waypoints()
            && !turns.is_empty()
        {
            let listed = turns.iter().take(MOST_LISTED).map(|&cell| coordinates.name(cell));
            let more = turns.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
            let words: Vec<_> = listed.chain(more.map(|more| format!("and {more} more"))).collect();
            lines.push(format!("via {}", words.join(" ")));
        }
        lines.push(format!("to {}\n", coordinates.name(route.goal())));
        lines.join("\n")
    }

    /// Appends one JSON object.
    pub fn json(&self, grid: &Grid, out: &mut Vec<u8>) {
        let route = &self.route;
        let waypoints = || route.waypoints().iter().copied();
        let in_cells = |cell: Cell| [cell.x as f64, cell.y as f64];
        out.extend(br#"{"cost": "#);
        write_number(out, route.cost());
        out.extend(br#", "length": "#);
        write_number(out, route.length());
        if let Some(margin) = self.margin {
            out.extend(br#", "margin": "#);
            if margin.is_finite() { write_number(out, margin) } else { out.extend(b"null") }
        }
        if self.relaxed {
            out.extend(br#", "relaxed": true"#);
        }
        pairs(out, "cells", route.cells().map(in_cells));
        pairs(out, "waypoints", waypoints().map(in_cells));
        if grid.frame().is_some() {
            let points = waypoints().map(|cell| grid.to_world(cell));
            pairs(out, "points", points.map(|point| [point.x, point.y]));
        }
        out.push(b'}');
    }
}

/// Appends the JSON object that stands for no route.
pub fn no_route_json(reason: Reason, message: &str, out: &mut Vec<u8>) {
    let message = serde_json::Value::from(message);
    out.extend(format!(r#"{{"cost": null, "reason": "{reason}", "message": {message}}}"#).bytes());
}

fn pairs(out: &mut Vec<u8>, key: &str, pairs: impl Iterator<Item = [f64; 2]>) {
    out.extend(format!(r#", "{key}": ["#).bytes());
    for (number, [x, y]) in pairs.enumerate() {
        out.extend(if number == 0 { "[" } else { ", [" }.as_bytes());
        write_number(out, x);
        out.extend(b", ");
        write_number(out, y);
        out.push(b']');
    }
    out.push(b']');
}

/// A whole number in full, and any other to 12 digits, so that twenty steps of 0.05 read as 1.
pub fn rounded(value: f64) -> String {
    let short = if value.fract() == 0.0 { None } else { format!("{value:.11e}").parse().ok() };
    let mut text = Vec::new();
    write_number(&mut text, short.unwrap_or(value));
    String::from_utf8_lossy(&text).into()
}
