//! Where an Esri grid lies.

use gridway::{Frame, Point};

/// An Esri grid's place as its header gave it, and its `.prj` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    pub(crate) x: Anchor,
    pub(crate) y: Anchor,
    pub(crate) cell_size: f64,
    pub(crate) projection: Option<Vec<u8>>,
}

/// One coordinate of the lower-left cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Corner(f64),
    Centre(f64),
}

impl Georeference {
    /// The place of a frame that is not turned.
    pub(crate) fn of(Frame { cell_size, origin, yaw }: Frame) -> Option<Self> {
        let (x, y) = (Anchor::Corner(origin.x), Anchor::Corner(origin.y));
        (yaw == 0.0).then_some(Self { x, y, cell_size, projection: None })
    }

    pub(crate) fn frame(&self) -> Frame {
        let corner = |anchor| match anchor {
            Anchor::Corner(corner) => corner,
            Anchor::Centre(centre) => centre - self.cell_size / 2.0,
        };
        Frame {
            origin: Point { x: corner(self.x), y: corner(self.y) },
            ..Frame::new(self.cell_size)
        }
    }
}
