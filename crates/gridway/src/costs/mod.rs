//! The cells' costs, stored in the narrowest type that holds them.

mod builder;
mod number;
mod value;
mod walled;
mod window;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use builder::checked_cost;
pub use builder::{GridBuilder, Zero};
pub(crate) use number::{Number, is_whole};
pub use value::CostValue;
pub(crate) use window::{Window, convert_run};

use crate::cell::Shape;
use crate::simd::prefetch;
use crate::{Buffer, Rect, Result};

/// Cells in a patch.
const PATCH: usize = 64;

/// Costs by index. Clones share memory, and an edit never copies more than the patches.
#[derive(Clone)]
pub(crate) struct Costs {
    pub shape: Shape,
    pub summary: Summary,
    base: Arc<Base>,
    /// Edits that could not go into `base`, because it was shared or is too narrow for them.
    patches: Option<Arc<FxHashMap<usize, Arc<[f64; PATCH]>>>>,
}

/// Costs by index, with `FAR` for walls.
pub(crate) enum Base {
    Bytes(Buffer<u8>),
    Singles(Buffer<f32>),
    Doubles(Buffer<f64>),
}

/// Runs an expression on the values of a [`Base`], whatever their type.
macro_rules! with_values {
    ($base:expr, $values:ident => $body:expr) => {
        match $base {
            Base::Bytes($values) => $body,
            Base::Singles($values) => $body,
            Base::Doubles($values) => $body,
        }
    };
}
pub(crate) use with_values;

/// What is known of all the costs. After edits the bounds may be loose, but are never wrong.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    /// No open cell costs less.
    pub least: f64,
    /// No open cell costs more.
    pub most: f64,
    /// Every open cell's cost is a whole number.
    pub whole: bool,
    /// The exact number of walls.
    pub walls: usize,
    /// If all open cells began with one cost: that cost, and how many have another now.
    usual: Option<(f64, usize)>,
}

impl Summary {
    const EMPTY: Self =
        Self { least: f64::INFINITY, most: 0.0, whole: true, walls: 0, usual: None };

    /// The cost of every open cell, if they are known to have just one.
    #[inline]
    pub fn uniform(&self) -> Option<f64> {
        self.usual.and_then(|(cost, others)| (others == 0).then_some(cost))
    }

    /// The same walls, with a cost of 1 everywhere else.
    pub fn flattened(&self) -> Self {
        Self { least: 1.0, most: 1.0, whole: true, walls: self.walls, usual: Some((1.0, 0)) }
    }

    /// Allows for penalties of up to `most` on some cells.
    pub fn add_penalties(&mut self, most: f64, whole: bool) {
        if most > 0.0 {
            (self.most, self.whole, self.usual) = (self.most + most, self.whole && whole, None);
        }
    }

    fn replace(&mut self, old: &[f64], new: &[f64]) {
        let walls = |costs: &[f64]| costs.iter().filter(|cost| cost.is_infinite()).count();
        self.walls = self.walls + walls(new) - walls(old);
        for &cost in new {
            self.least = if cost < self.least { cost } else { self.least };
            self.most = if cost > self.most && cost.is_finite() { cost } else { self.most };
            self.whole &= is_whole(cost);
        }
        if let Some((usual, others)) = &mut self.usual {
            let differing = |costs: &[f64]| {
                costs.iter().filter(|&cost| cost.is_finite() && cost != usual).count()
            };
            *others = *others + differing(new) - differing(old);
            if *others == 0 {
                (self.least, self.most, self.whole) = (*usual, *usual, is_whole(*usual));
            }
        }
    }
}

impl Costs {
    /// All the costs as they are stored, unless some are in patches.
    pub fn unpatched(&self) -> Option<&Base> {
        self.patches.is_none().then_some(&self.base)
    }

    /// One cost, infinite for a wall.
    #[inline(always)]
    pub fn get(&self, index: usize) -> f64 {
        match self.patches.as_ref().and_then(|patches| patches.get(&(index / PATCH))) {
            Some(patch) => patch[index % PATCH],
            None => with_values!(&*self.base, values => values[index].to_f64()),
        }
    }

    /// Fills `out` with the costs from index `start` on, with `T::FAR` for walls.
    #[inline(always)]
    pub fn read<T: Number>(&self, start: usize, out: &mut [T]) {
        with_values!(&*self.base, values => convert_run(&values[start..], out, Number::convert));
        if self.patches.is_some() {
            self.read_patches(start, out, T::from_f64);
        }
    }

    /// Fills `out` from index `start` on with 1 for open cells and `T::FAR` for walls.
    #[inline(always)]
    pub fn read_flat<T: Number>(&self, start: usize, out: &mut [T]) {
        with_values!(&*self.base, values => convert_run(&values[start..], out, Number::flatten));
        if self.patches.is_some() {
            self.read_patches(start, out, f64::flatten);
        }
    }

    /// [`Costs::read`], or with `flat` [`Costs::read_flat`], for each row of `window`.
    #[inline(always)]
    pub fn read_window<T: Number>(
        &self,
        window: &Window<impl Fn(usize) -> usize>,
        flat: bool,
        out: &mut [T],
    ) {
        with_values!(&*self.base, values => if flat {
            window.copy(values, out, Number::flatten);
        } else {
            window.copy(values, out, Number::convert);
        });
        if self.patches.is_some() {
            let convert = if flat { f64::flatten } else { T::from_f64 };
            window.for_each_row(out, |start, row| self.read_patches(start, row, convert));
        }
    }

    /// Asks the processor to fetch the costs of `cells`, which will soon be read.
    #[inline(always)]
    pub fn prefetch(&self, cells: &Rect) {
        with_values!(&*self.base, values => {
            let values: &[_] = values;
            for y in cells.y.clone() {
                prefetch(&values[y * self.shape.width..][cells.x.clone()]);
            }
        });
    }

    #[inline(never)]
    fn read_patches<T>(&self, start: usize, out: &mut [T], convert: fn(f64) -> T) {
        let cells = start..start + out.len();
        let Some(patches) = &self.patches else { return };
        for number in cells.start / PATCH..cells.end.div_ceil(PATCH) {
            let Some(patch) = patches.get(&number) else { continue };
            for index in cells.start.max(number * PATCH)..cells.end.min((number + 1) * PATCH) {
                out[index - cells.start] = convert(patch[index % PATCH]);
            }
        }
    }

    /// Sets the costs of `cells` to the checked values that `cost` gives for 0, 1, 2, …
    pub fn set_run(
        &mut self,
        cells: Range<usize>,
        cost: impl Fn(usize) -> Result<f64>,
    ) -> Result<()> {
        for number in cells.start / PATCH..cells.end.div_ceil(PATCH) {
            let part = cells.start.max(number * PATCH)..cells.end.min((number + 1) * PATCH);
            let mut costs = [0.0; PATCH];
            for (place, index) in costs.iter_mut().zip(part.clone()) {
                *place = cost(index - cells.start)?;
            }
            self.set_within_patch(part.start, &costs[..part.len()])?;
        }
        Ok(())
    }

    fn set_within_patch(&mut self, start: usize, costs: &[f64]) -> Result<()> {
        let mut patch = [f64::INFINITY; PATCH];
        let (number, part) = (start / PATCH, start % PATCH..start % PATCH + costs.len());
        self.read(start, &mut patch[part.clone()]);
        if patch[part.clone()] == *costs {
            return Ok(());
        }
        let patch_count = self.patches.as_ref().map_or(0, |patches| patches.len());
        if patch_count > 16 + self.shape.cells() / PATCH / 32 {
            // By now the edits have paid for a copy, and reading through them is getting slow.
            *self = GridBuilder::copy_of(self)?;
        }
        self.summary.replace(&patch[part.clone()], costs);

        let patched = self.patches.as_ref().is_some_and(|patches| patches.contains_key(&number));
        if !patched
            && let Some(base) = Arc::get_mut(&mut self.base)
            && with_values!(base, values => store_exactly(&mut values[start..][..costs.len()], costs))
        {
            return Ok(());
        }
        self.read(number * PATCH, &mut patch[..PATCH.min(self.shape.cells() - number * PATCH)]);
        patch[part].copy_from_slice(costs);
        Arc::make_mut(self.patches.get_or_insert_default()).insert(number, Arc::new(patch));
        Ok(())
    }
}

/// Writes `costs` to `places` if their type can hold them all, and says whether it can.
fn store_exactly<T: Number>(places: &mut [T], costs: &[f64]) -> bool {
    let fits = costs.iter().fold(true, |fits, &cost| fits & (T::from_f64(cost).to_f64() == cost));
    if fits {
        convert_run(costs, places, T::from_f64);
    }
    fits
}
