//! PNG pictures for notebooks.

use std::sync::{Arc, Weak};

use gridway::{Cell, Grid, GridBuilder, Rect, Route};
use gridway_io::draw::Scene;
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::hazard::{self, Hazards};
use crate::map::{Map, SharedMap};

/// The longer side of a picture, in pixels.
const SIDE: usize = 640;
/// The most cells of a grid that its routes keep alive.
const SMALL: usize = 512 * 512;

pub fn png<'s>(
    py: Python,
    scene: impl FnOnce() -> gridway::Result<Scene<'s>> + Send,
) -> PyResult<Vec<u8>> {
    py.detach(|| {
        let mut bytes = Vec::new();
        scene().or_raise()?.within(SIDE).write_png(&mut bytes)?;
        Ok(bytes)
    })
}

/// What a route is drawn on.
///
/// Owning its map would stop edits from being in place, and make a list of routes hold many large
/// grids. So the map is only there until it is edited or, unless it is small, dropped.
#[derive(Clone, Default)]
pub struct Backdrop {
    searched: Weak<Map>,
    _keeper: Option<Arc<SharedMap>>,
    hazards: Hazards,
    dangers: Vec<Cell>,
}

impl Backdrop {
    pub fn new(shared: &Arc<SharedMap>, searched: &Arc<Map>, hazards: Hazards) -> Self {
        let keeper = (searched.width() * searched.height() <= SMALL).then(|| shared.clone());
        Self { searched: Arc::downgrade(searched), _keeper: keeper, hazards, dangers: Vec::new() }
    }

    pub fn with_dangers(self, dangers: Vec<Cell>) -> Self {
        Self { dangers, ..self }
    }

    pub fn draw(&self, py: Python, route: &Route) -> PyResult<Vec<u8>> {
        let Some(map) = self.searched.upgrade() else {
            let (ground, route) = py.detach(|| on_blank_ground(route)).or_raise()?;
            return png(py, || Ok(Scene::new(&ground).route(&route)));
        };
        let hazards = hazard::on(&map, &self.hazards)?;
        let zones = py.detach(|| map.query().avoid(&hazards).zones()).or_raise()?;
        let lairs = hazards.iter().flat_map(|hazard| &hazard.cells);
        let dangers: Vec<_> = lairs.chain(&self.dangers).copied().collect();
        png(py, || Ok(Scene::new(&map).zones(&zones).dangers(&dangers).route(route)))
    }
}

/// An empty grid just large enough for `route`, and the route moved onto it.
fn on_blank_ground(route: &Route) -> gridway::Result<(Grid, Route)> {
    let waypoints = route.waypoints().iter();
    let area = Rect::around(waypoints.clone().copied()).unwrap_or(route.start().into());
    let mut ground = GridBuilder::new(area.x.len(), area.y.len())?;
    let row = vec![false; area.x.len()];
    area.y.clone().try_for_each(|_| ground.push_walls(&row))?;
    let moved = waypoints.map(|cell| Cell::new(cell.x - area.x.start, cell.y - area.y.start));
    Ok((ground.finish()?, Route::from_parts(route.cost(), route.length(), moved.collect())?))
}
