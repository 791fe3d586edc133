//! Files to write. Each is checked before the work, and all appear only after it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gridway_io::draw::Scene;
use gridway_io::{Map, Output};

/// A file that is open for writing, and still has its old contents.
pub struct Target<'a> {
    pub path: &'a Path,
    pub file: Output,
}

impl<'a> Target<'a> {
    /// Opens `path`, unless it is one of the files that are `taken`, which it then joins.
    pub fn open(path: &'a Path, taken: &mut Vec<PathBuf>) -> Result<Self> {
        refuse_taken(path, taken)?;
        taken.push(path.into());
        Ok(Self { path, file: Output::create(path)? })
    }

    /// Fails if this is a file that `map` named, which is known only once the map is read.
    pub fn spare(&self, map: &Map) -> Result<()> {
        refuse_taken(self.path, map.companion().as_slice())
    }

    pub fn draw(&mut self, scene: Scene) -> Result<()> {
        scene.write_png(&mut self.file).with_context(|| self.path.display().to_string())
    }
}

pub fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// Fails if writing `path` would replace one of the files that are `taken`.
fn refuse_taken(path: &Path, taken: &[impl AsRef<Path>]) -> Result<()> {
    let identity = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    if taken.iter().any(|other| identity(other.as_ref()) == identity(path)) {
        bail!("{} is already read or written by this command; choose another name", path.display());
    }
    Ok(())
}
