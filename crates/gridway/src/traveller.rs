//! Grids for travellers that are larger than a point.

use std::sync::Arc;

use crate::effort::Effort;
use crate::numbers::check;
use crate::terrain::Terrain;
use crate::zones::{Mask, Span, Stencil, whole};
use crate::{Cell, Grid, Rect, Result};

/// The size of a traveller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Traveller {
    /// A disc of this radius in map units, on the cell's centre.
    Clearance(f64),
    /// A block of cells, placed by its top-left one.
    Footprint {
        /// Its columns.
        width: usize,
        /// Its rows.
        height: usize,
    },
}

/// What a grid was made from.
#[derive(Clone)]
pub(crate) struct Body {
    /// Only its cells count: the grid that holds this may since have got other moves or a frame.
    original: Grid,
    traveller: Traveller,
    /// The cells at which the traveller overlaps a given one.
    stencil: Arc<Stencil>,
}

impl Grid {
    /// A grid whose open cells are those where a disc of `radius` map units fits.
    ///
    /// The disc stands on the cell's centre. It may touch a wall's square or the edge of the map,
    /// but not cross either. Hazards then keep away from every cell that it overlaps, while
    /// monsters still walk between the original walls. Edits go to the original cells.
    ///
    /// ```
    /// use gridway::{Cell, Grid};
    ///
    /// let room = Grid::from_walls(5, 3, &[false; 15])?.with_clearance(1.5)?;
    /// assert!(!room.is_wall(Cell::new(1, 1)));
    /// assert_eq!(room.wall_count(), 12);
    /// # Ok::<(), gridway::Error>(())
    /// ```
    pub fn with_clearance(&self, radius: f64) -> Result<Self> {
        check("clearance", radius, (0.0..f64::INFINITY).contains(&radius), "finite and 0 or more")?;
        let stencil = Stencil::disc(self.shape(), radius / self.cell_size());
        self.with_body(Traveller::Clearance(radius), stencil)
    }

    /// A grid whose open cells are the top-left corners of open blocks of `width × height` cells.
    ///
    /// Hazards and edits work as with [`Grid::with_clearance`].
    pub fn with_footprint(&self, width: usize, height: usize) -> Result<Self> {
        check("a footprint's width", width as f64, width > 0, "1 or more")?;
        check("a footprint's height", height as f64, height > 0, "1 or more")?;
        let stencil = Stencil::block(self.shape(), width, height);
        self.with_body(Traveller::Footprint { width, height }, stencil)
    }

    /// The grid that this one was made from, and for which traveller.
    ///
    /// It has this grid's moves, frame and edits, so the two give this grid again.
    pub fn original(&self) -> Option<(Self, Traveller)> {
        let body = self.body.as_deref()?;
        let original = self.with_rules_of_this(body.original.clone()).ok()?;
        let scale = self.cell_size() / body.original.cell_size();
        let traveller = match body.traveller {
            Traveller::Clearance(radius) => Traveller::Clearance(radius * scale),
            footprint => footprint,
        };
        Some((original, traveller))
    }

    /// The grid whose walls monsters walk between. Only its cells count.
    pub(crate) fn ground(&self) -> &Self {
        self.body.as_ref().map_or(self, |body| body.original.ground())
    }

    /// What the ground was grown by to give this grid, in order.
    pub(crate) fn body_stencils(&self) -> Vec<&Stencil> {
        self.body.as_deref().map_or_else(Vec::new, |body| {
            let mut stencils = body.original.body_stencils();
            stencils.push(&body.stencil);
            stencils
        })
    }

    /// Edits the original, and brings the cells around `area` up to date.
    pub(crate) fn edit_original(
        &mut self,
        area: Rect,
        cost: &dyn Fn(Cell) -> Result<f64>,
    ) -> Result<()> {
        self.edit_ground(area, cost).map(drop)
    }

    /// Gives the block of this grid's cells that may have changed.
    fn edit_ground(&mut self, area: Rect, cost: &dyn Fn(Cell) -> Result<f64>) -> Result<Rect> {
        let Some(body) = self.body.as_mut().map(Arc::make_mut) else {
            return self.store(area.clone(), cost).map(|()| area);
        };
        let changed = body.stencil.grow(&body.original.edit_ground(area, cost)?);
        let closed = body.closed(body.stencil.grow_back(&changed))?;
        let original = body.original.costs.clone();
        let open_cost = |cell| original.get(original.shape.index(cell));
        let cost = |cell| Ok(if closed.contains(cell) { f64::INFINITY } else { open_cost(cell) });
        self.store(changed.clone(), &cost).map(|()| changed)
    }

    fn with_body(&self, traveller: Traveller, stencil: Stencil) -> Result<Self> {
        let body = Body { original: self.clone(), traveller, stencil: Arc::new(stencil) };
        let closed = body.closed(whole(self.shape()))?;
        let mut grid = Self::of(self.costs.with_walls(&closed)?, self.zero());
        grid.body = Some(Arc::new(body));
        self.with_rules_of_this(grid)
    }

    fn with_rules_of_this(&self, grid: Self) -> Result<Self> {
        let grid = grid.with_moves(self.moves())?;
        self.frame().into_iter().try_fold(grid, Self::with_frame)
    }
}

impl Body {
    /// The cells of `area` where the traveller leaves the map or overlaps a wall in `area`.
    fn closed(&self, area: Rect) -> Result<Mask> {
        let (terrain, effort) = (Terrain::new(&self.original, None), Effort::default());
        let walls = Mask::of_terrain(&terrain, area.clone(), false, effort)?;
        let mut closed = walls.dilated(&self.stencil, effort)?;

        // The edge closes cells as a ring of walls around the map would.
        let (shape, (left, top), (right, bottom)) =
            (terrain.shape, self.stencil.reach_back(), self.stencil.reach());
        let inner_rows = top..shape.height.saturating_sub(bottom);
        let sides = area.y.clone().flat_map(|y| {
            let left = if inner_rows.contains(&y) { left } else { shape.width };
            let right = shape.width.saturating_sub(right);
            [(area.x.start, left.min(area.x.end)), (right.max(area.x.start), area.x.end)]
                .map(|(start, end)| Span { y, start, end })
        });
        closed.extend(sides.filter(|span| span.start < span.end));
        Ok(closed)
    }
}
