//! `gridway field`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gridway::{Field, Travel};
use gridway_io::draw::Scene;
use gridway_io::{Raster, RasterFormat};

use crate::args::FieldArgs;
use crate::outputs::{self, Target};
use crate::points::Points;
use crate::setting::{Question, Setting};
use crate::{Exit, console, progress};

/// No more snapped points than this are named one by one.
const MOST_NAMED: usize = 10;

/// What a file holds for each cell.
#[derive(Clone, Copy)]
enum Layer {
    Costs,
    Owners,
}

pub fn run(args: &FieldArgs, threads: Option<usize>) -> Result<Exit> {
    let question = Question { from: &args.from, to: &args.to, ..Question::default() };
    let (mut taken, mut files) = (question.inputs(&args.map), Vec::new());
    for (layer, paths) in [(Layer::Costs, &args.output), (Layer::Owners, &args.owners)] {
        for path in paths {
            files.push((layer, open(path, &mut taken)?));
        }
    }
    let setting = Setting::load(&args.map, question, threads)?;
    files.iter().try_for_each(|(_, target)| target.spare(&setting.map))?;
    let (travel, sources) = if args.to.is_empty() {
        (Travel::From, &setting.starts)
    } else {
        (Travel::To, &setting.goals)
    };
    let outcome = setting.outcome(progress::during("searching", |watcher| {
        setting.query().watch(watcher).field(travel, &sources.cells, sources.offsets().as_deref())
    }))?;
    let field = match outcome {
        Ok(field) => field,
        Err(why) => {
            console::tell(setting.explanation(why));
            return Ok(Exit::Negative);
        }
    };
    tell_snapped(&setting, sources, &field);

    for (layer, target) in &mut files {
        save(&setting, &field, *layer, target)?;
    }
    files.into_iter().try_for_each(|(_, target)| target.file.commit())?;
    if args.output.is_empty() {
        let raster = Raster::costs(&field)?;
        progress::while_printing("writing", |watcher| {
            console::print(|out| Ok(raster.watched(watcher).write(RasterFormat::Csv, out)?))
        })?;
    }
    Ok(Exit::Answered)
}

fn open<'a>(path: &'a Path, taken: &mut Vec<PathBuf>) -> Result<Target<'a>> {
    if RasterFormat::of(path).is_none() && !outputs::is_png(path) {
        bail!(
            "{} must end in .npy, .csv, .tsv, .asc or .png, which picks the format",
            path.display()
        );
    }
    Target::open(path, taken)
}

fn save(setting: &Setting, field: &Field, layer: Layer, target: &mut Target) -> Result<()> {
    let (format, raster) = match (RasterFormat::of(target.path), layer) {
        (None, Layer::Costs) => {
            return target.draw(Scene::field(field)?.dangers(&setting.dangers.cells));
        }
        (None, Layer::Owners) => {
            return target.draw(Scene::owners(field)?.dangers(&setting.dangers.cells));
        }
        (Some(format), Layer::Costs) => (format, Raster::costs(field)?),
        (Some(format), Layer::Owners) => (format, Raster::owners(field)?),
    };
    let raster = raster.georeference(setting.map.georeference());
    Ok(progress::during("writing", |watcher| {
        raster.watched(watcher).write_to(format, &mut target.file)
    })?)
}

/// Says where `--snap` put the sources that it moved.
fn tell_snapped(setting: &Setting, sources: &Points, field: &Field) {
    let mut moved = sources.cells.iter().zip(field.sources()).filter(|(asked, used)| asked != used);
    for (&asked, &used) in moved.by_ref().take(MOST_NAMED) {
        let (asked, used) = (setting.name(sources, asked), setting.coordinates().name(used));
        console::tell(format_args!("snapped {asked} to {used}"));
    }
    if let more @ 1.. = moved.count() {
        console::tell(format_args!("snapped {more} more"));
    }
}
