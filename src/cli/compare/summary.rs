//! The verdict on all captures, with what is said only once: the limits and the renderer.

use crate::base::one_line;
use crate::capture::{Comparer, Limits, Report, Screen, Verdict};
use crate::scene_file::name_of;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

/// The report on one capture, or why there is none.
#[derive(Serialize)]
pub(super) struct Outcome {
    #[serde(skip)]
    pub(super) folder: PathBuf,
    pub(super) error: Option<String>,
    #[serde(flatten)]
    pub(super) report: Report,
}

#[derive(Serialize)]
pub(super) struct Summary {
    pub(super) verdict: Verdict,
    limits: Limits,
    /// Of each verdict, in their order.
    #[serde(skip)]
    counts: [usize; 4],
    kernel: &'static str,
    renderer: Option<String>,
    pub(super) captures: Vec<Outcome>,
    /// The files and folders that belong to no capture.
    pub(super) passed_over: Vec<String>,
}

impl Summary {
    pub(super) fn new(&Comparer { limits, kernel, ref screen }: &Comparer) -> Self {
        let gl = if let Screen::Gl(headless) = screen { Some(headless.driver()) } else { None };
        let (kernel, renderer) = (name_of(kernel), gl.map(|driver| driver.renderer.clone()));
        let (counts, captures, passed_over) = Default::default();
        Self { verdict: Verdict::Error, limits, counts, kernel, renderer, captures, passed_over }
    }

    /// A still capture beside one that matches does no harm. By itself it proves nothing.
    pub(super) fn add(&mut self, outcome: Outcome) {
        self.counts[outcome.report.verdict as usize] += 1;
        self.captures.push(outcome);
        self.verdict = match self.counts.map(|count| count > 0) {
            [.., true] => Verdict::Error,
            [_, _, true, _] => Verdict::Differs,
            [true, ..] => Verdict::Match,
            _ if self.limits.allow_still => Verdict::Still,
            _ => Verdict::Error,
        };
    }

    pub(super) fn tally(&self) -> String {
        let [matches, others @ ..] = self.counts;
        let mut tally = format!("{matches} of {} captures match", self.captures.len());
        let words = ["with no moving water", "different", "not compared"];
        for (count, words) in others.into_iter().zip(words).filter(|&(count, _)| count > 0) {
            tally += &format!(", {count} {words}");
        }
        if others[0] == self.captures.len() && !self.limits.allow_still {
            tally += "; disturb the water while you record, or pass `--allow-still`";
        }
        tally
    }

    pub(super) fn conditions(&self) -> Vec<String> {
        let renderer = self.renderer.as_deref().unwrap_or("none");
        let passed_over =
            self.passed_over.iter().map(|path| format!("passed over: {}", one_line(path)));
        let limits = format!("limits: {}", self.limits);
        let always = [limits, format!("renderer: {renderer}; {} kernel", self.kernel)];
        passed_over.chain(always).collect()
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}\n{}", self.conditions().join("\n"), self.tally())
    }
}
