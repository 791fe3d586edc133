//! `rescue` and `safe-path`, against solvers that share no code with the engine.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use fastrand::Rng;

use crate::support::Folder;

const POOR: &str = "Poor ANGEL has to stay in the prison all his life.";

struct Map {
    width: usize,
    cells: Vec<u8>,
}

impl Map {
    /// A map drawn from `ground`, with each of `marks` on a cell of its own.
    fn random(rng: &mut Rng, ground: &[u8], marks: &[u8]) -> Self {
        let sides = [1, 2, 3, 7, 8, 15, 16, 17, 33];
        let (width, height) = match rng.usize(..40) {
            0 => (rng.usize(100..300), rng.usize(30..60)),
            _ => (rng.choice(sides).unwrap(), rng.choice(sides).unwrap()),
        };
        let height = height.max(marks.len().div_ceil(width));
        let mut cells = Vec::from_iter((0..width * height).map(|_| *rng.choice(ground).unwrap()));
        cells[..marks.len()].copy_from_slice(marks);
        rng.shuffle(&mut cells);
        Self { width, cells }
    }

    fn text(&self, extra: &str) -> String {
        let rows = self.cells.chunks(self.width).map(|row| format!("{}\n", row.escape_ascii()));
        format!(
            "{} {}{extra}\n{}",
            self.cells.len() / self.width,
            self.width,
            String::from_iter(rows)
        )
    }

    /// Each cell's cost from the nearest `source`, by relaxing until nothing changes.
    fn costs(&self, source: u8, open: impl Fn(usize) -> bool) -> Vec<u64> {
        let count = self.cells.len();
        let is_source = |cell: usize| self.cells[cell] == source && open(cell);
        let mut costs =
            Vec::from_iter((0..count).map(|cell| if is_source(cell) { 0 } else { u64::MAX }));
        loop {
            let before = costs.clone();
            for cell in (0..count).chain((0..count).rev()) {
                let x = cell % self.width;
                let left = (x > 0).then(|| cell - 1);
                let right = (x + 1 < self.width).then_some(cell + 1);
                let below = (cell + self.width < count).then_some(cell + self.width);
                for from in [left, right, below, cell.checked_sub(self.width)].into_iter().flatten()
                {
                    if self.cells[cell] != b'#' && open(cell) {
                        let step = 1 + u64::from(self.cells[cell] == b'x');
                        costs[cell] = costs[cell].min(costs[from].saturating_add(step));
                    }
                }
            }
            if costs == before {
                return costs;
            }
        }
    }

    fn answer(&self, costs: &[u64], goal: u8, otherwise: &str) -> String {
        let cost = self.cells.iter().position(|&cell| cell == goal).map(|cell| costs[cell]);
        cost.filter(|&cost| cost < u64::MAX).map_or(otherwise.into(), |cost| cost.to_string())
            + "\n"
    }
}

/// Checks many cases in one file, on one core and on all.
fn check(command: &str, no_route: &str, mut case: impl FnMut(&mut Rng) -> (String, String)) {
    let mut rng = Rng::with_seed(1242);
    let (input, expected): (String, String) = (0..1000).map(|_| case(&mut rng)).unzip();
    assert!((100..900).contains(&expected.matches(no_route).count()), "both outcomes are common");
    let folder = Folder::new().with("cases.txt", &input);
    assert_eq!(folder.run(&format!("{command} cases.txt")).answer(), expected);
    assert_eq!(folder.run_with_input(&format!("{command} --threads 1"), &input).answer(), expected);
}

#[test]
fn rescue_agrees_with_a_naive_solver() {
    check("rescue", POOR, |rng| {
        let ground = rng.choice([&b"."[..], b".x", b".......##x", b"...##x"]).unwrap();
        let marks = rng.choice([&b"ar"[..], b"ar", b"ar", b"arrrr", b"a", b"r"]).unwrap();
        let map = Map::random(rng, ground, marks);
        (map.text(""), map.answer(&map.costs(b'r', |_| true), b'a', POOR))
    });
}

#[test]
fn safe_path_agrees_with_a_naive_solver() {
    check("safe-path", "-1", |rng| {
        let ground = rng.choice([&b"."[..], b"......#", b"................#M"]).unwrap();
        let marks = rng.choice([&b"SF"[..], b"SFM", b"SFMMM"]).unwrap();
        let (map, reach) =
            (Map::random(rng, ground, marks), rng.choice([0, 1, 2, 5, 1 << 40]).unwrap());
        let monsters = map.costs(b'M', |_| true);
        let costs = map.costs(b'S', |cell| monsters[cell] > reach);
        (map.text(&format!(" {reach}")), map.answer(&costs, b'F', "-1"))
    });
}

#[test]
fn answers_before_a_bad_case_are_printed() {
    let input = "1 3\nrxa\n".repeat(5000) + "1 3\nr?a\n" + &"1 2\nra\n".repeat(5000);
    let run = Folder::new().with("cases.txt", input).run("rescue cases.txt");
    let run = run.ends(2, "cases.txt: case 5001, line 10002, column 2: expected a cell");
    assert_eq!(run.out, "3\n".repeat(5000));
}

#[test]
fn empty_and_missing_files() {
    let folder = Folder::new();
    assert_eq!(folder.run("rescue -").answer(), "");
    folder.run("safe-path").ends(2, "standard input: case 1, line 1, column 1");
    folder.run("rescue absent.txt").ends(2, "absent.txt: ");
}

#[test]
fn each_answer_comes_before_the_next_case_is_typed() {
    let folder = Folder::new();
    let mut child =
        folder.command("rescue").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (case, answer) in [("1 3\nrxa\n", "3"), ("2 1\r\nr\r\na\r\n", "1")] {
        child.stdin.as_ref().unwrap().write_all(case.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn show_draws_the_route_and_the_deadly_zone() {
    let folder = Folder::new().with("case.txt", "3 5 1\nS.M.F\n.....\n.....\n");
    let plain = folder.run("safe-path case.txt --show").answer();
    assert_eq!(
        plain,
        "8\nS!M!F\n*.!.*\n*****\nS start  F goal  * route  M danger  ! forbidden\n\n"
    );
    let coloured = folder.command("safe-path case.txt --show").env("CLICOLOR_FORCE", "1").output();
    let coloured = String::from_utf8(coloured.unwrap().stdout).unwrap();
    assert_ne!(coloured, plain);
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}
