//! `gridway route`.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail};
use gridway::{Hazard, NoRoute, Query, Route, Zones};
use gridway_io::draw::{Scene, Symbols};

use crate::args::RouteArgs;
use crate::outputs::{self, Target};
use crate::report::{Answer, no_route_json};
use crate::setting::{Question, Setting};
use crate::{Exit, console, progress};

pub fn run(args: &RouteArgs, threads: Option<usize>) -> Result<Exit> {
    let question = Question { from: &args.from, to: &args.to, list: None, safest: args.safest };
    let picture = match &args.picture {
        Some(path) if !outputs::is_png(path) => {
            bail!("--picture {} must end in .png", path.display())
        }
        Some(path) => Some(Target::open(path, &mut question.inputs(&args.map))?),
        None => None,
    };
    let setting = Setting::load(&args.map, question, threads)?;
    picture.iter().try_for_each(|picture| picture.spare(&setting.map))?;
    let outcome = if args.safest { safest(args, &setting)? } else { cheapest(args, &setting)? };

    let route = outcome.as_ref().ok().map(|answer| &answer.route);
    let zones =
        if args.show || picture.is_some() { setting.query().zones()? } else { Zones::default() };
    let lettering = |cell| setting.map.symbol_at(cell);
    let scene = scene(&setting, route).zones(&zones).lettering(&lettering);
    // The picture comes first, so that it is saved even if nobody reads our output to its end.
    if let Some(mut picture) = picture {
        picture.draw(scene)?;
        picture.file.commit()?;
    }

    let exit = if outcome.is_ok() { Exit::Answered } else { Exit::Negative };
    let mut text = Vec::new();
    match (&outcome, args.json) {
        (Ok(answer), true) => answer.json(setting.grid(), &mut text),
        (Ok(answer), false) => text = answer.summary(setting.coordinates()).into(),
        (Err(why), true) => no_route_json(why.reason, &setting.explain(*why), &mut text),
        (Err(why), false) => console::tell(setting.explanation(*why)),
    }
    console::print(|out| {
        out.write_all(&text)?;
        if args.json {
            writeln!(out)?;
        } else if args.show {
            out.write_all(if text.is_empty() { b"" } else { b"\n" })?;
            scene.write_text(out, console::text_style(io::stdout()))?;
        }
        Ok(())
    })?;
    if args.json && args.show {
        // Standard output stays valid JSON.
        scene.write_text(BufWriter::new(io::stderr()), console::text_style(io::stderr()))?;
    }
    Ok(exit)
}

fn cheapest(args: &RouteArgs, setting: &Setting) -> Result<Result<Answer, NoRoute>> {
    setting.outcome(progress::during("searching", |watcher| {
        let query = setting.query().closest(args.closest).watch(watcher);
        query.route(&setting.starts.cells, &setting.goals.cells).map(Answer::from)
    }))
}

/// The safest route outside the forbidden zones, or failing that, the reason and the safest of all.
fn safest(args: &RouteArgs, setting: &Setting) -> Result<Result<Answer, NoRoute>> {
    let search = |query: Query, relaxed| {
        let Setting { starts, goals, dangers, .. } = setting;
        setting.outcome(progress::during("searching", |watcher| {
            let query = query.closest(args.closest).watch(watcher);
            let found = query.safest_route(
                &starts.cells,
                &goals.cells,
                &dangers.cells,
                args.map.avoid.metric,
            )?;
            Ok(Answer { route: found.route, margin: Some(found.margin), relaxed })
        }))
    };
    let forbids = |hazard: &Hazard| hazard.penalty.is_none();
    let why = match search(setting.query(), false)? {
        Err(why) if setting.hazards.iter().any(forbids) => why,
        outcome => return Ok(outcome),
    };
    let penalties: Vec<_> =
        setting.hazards.iter().filter(|hazard| !forbids(hazard)).cloned().collect();
    let outcome = search(setting.query().avoid(&penalties), true)?;
    if outcome.is_ok() {
        console::tell(setting.explanation(why));
        console::tell("this is the safest route there is; it enters a forbidden zone");
    }
    Ok(outcome)
}

fn scene<'a>(setting: &'a Setting, route: Option<&'a Route>) -> Scene<'a> {
    let (Setting { starts, goals, dangers, .. }, usual) = (setting, Symbols::default());
    Scene::new(setting.grid())
        .route(route)
        .starts(&starts.cells)
        .goals(&goals.cells)
        .dangers(&dangers.cells)
        .symbols(Symbols {
            start: starts.symbol().unwrap_or(usual.start),
            goal: goals.symbol().unwrap_or(usual.goal),
            danger: dangers.symbol().unwrap_or(usual.danger),
        })
}
