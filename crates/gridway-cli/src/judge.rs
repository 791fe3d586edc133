//! `gridway rescue` and `gridway safe-path`.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result};
use gridway::Watcher;
use gridway_io::judge::{Options, Problem};

use crate::args::JudgeArgs;
use crate::{Exit, console, progress};

pub fn run(problem: Problem, args: &JudgeArgs, threads: Option<usize>) -> Result<Exit> {
    let options = Options { show: args.show.then(|| console::text_style(io::stdout())), threads };
    console::print(|out| match args.file.as_deref().filter(|&path| path != "-") {
        None => problem.write_answers(io::stdin(), out, options).context("standard input"),
        Some(path) => progress::while_printing("solving", |watcher| -> Result<()> {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            Ok(problem.write_answers(Watched { file, size, done: 0, watcher }, out, options)?)
        })
        .with_context(|| path.display().to_string()),
    })?;
    Ok(Exit::Answered)
}

/// A file that reports the share of it that has been read.
struct Watched<'a> {
    file: File,
    /// Zero where it is unknown, as for a pipe.
    size: u64,
    done: u64,
    watcher: &'a Watcher<'a>,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.done += count as u64;
        if self.done < self.size {
            let _ = (self.watcher)(self.done as f64 / self.size as f64);
        }
        Ok(count)
    }
}
