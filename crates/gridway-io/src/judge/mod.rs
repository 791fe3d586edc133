//! The two contest formats, *Rescue* and *Safe Path*.
//!
//! Input is read as a stream, so memory follows the largest case and not the file.
//!
//! ```
//! use gridway_io::judge::Problem;
//!
//! let input = "1 4\nr.xa\n1 3\nr#a\n";
//! assert_eq!(Problem::Rescue.answers(input.as_bytes())?, [Some(4), None]);
//! # Ok::<(), gridway_io::judge::Error>(())
//! ```

mod case;
mod cells;
mod reader;
mod schedule;
mod text;

use std::io::{self, Read, Write};

use self::case::Case;
use self::reader::Reader;
use crate::draw::TextStyle;

/// A contest problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// HDU 1242: the least time for any friend to reach Angel, past guards that cost 2.
    Rescue,
    /// Codeforces Gym 101755H: the fewest steps from S to F, out of the monsters' reach.
    SafePath,
}

/// How [`Problem::write_answers`] runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Draws each case's map under its answer.
    pub show: Option<TextStyle>,
    /// The most threads to use; by default one for each core.
    pub threads: Option<usize>,
}

/// Why the cases stopped short.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input breaks the format. Each count is from 1.
    #[error("case {case}, line {line}, column {column}: {message}")]
    Input {
        /// The case at fault.
        case: usize,
        /// The line of the input.
        line: usize,
        /// The character of that line.
        column: usize,
        /// What was expected, and what was found.
        message: String,
    },
    /// The engine ran out of memory.
    #[error(transparent)]
    Engine(#[from] gridway::Error),
}

type Result<T> = std::result::Result<T, Error>;

impl Problem {
    /// Each case's answer, or `None` where it has no route. Cases run on all cores.
    pub fn answers(self, mut input: impl Read + Send) -> Result<Vec<Option<u64>>> {
        let mut answers = Vec::new();
        let solve = |mut case: Case, answers: &mut Vec<_>| {
            answers.push(case.answer()?);
            Ok(())
        };
        schedule::run(Reader::new(self, &mut input), None, solve, |more, _| {
            answers.extend(more);
            Ok(())
        })?;
        Ok(answers)
    }

    /// Writes each case's answer as the judge expects it, in order.
    ///
    /// The answers before a bad case are written and flushed. So is each answer whose case ends
    /// the input so far, which lets a person or a program give one case at a time.
    pub fn write_answers(
        self,
        mut input: impl Read + Send,
        mut out: impl Write + Send,
        options: Options,
    ) -> Result<()> {
        let solve = |mut case: Case, text: &mut Vec<u8>| {
            match case.answer()? {
                Some(answer) => text.extend(itoa::Buffer::new().format(answer).as_bytes()),
                None => text.extend(self.no_route().as_bytes()),
            }
            text.push(b'\n');
            options.show.map_or(Ok(()), |style| case.draw(text, style))
        };
        let written =
            schedule::run(Reader::new(self, &mut input), options.threads, solve, |text, due| {
                out.write_all(&text)?;
                if due {
                    out.flush()?;
                }
                Ok(())
            });
        written.and(out.flush().map_err(Error::Io))
    }

    fn no_route(self) -> &'static str {
        match self {
            Self::Rescue => "Poor ANGEL has to stay in the prison all his life.",
            Self::SafePath => "-1",
        }
    }
}
