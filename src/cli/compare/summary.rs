//! The verdict on all captures, with the facts that they share: the limits, the renderer and the kernel.

use crate::base::one_line;
use crate::capture::{Comparer, Limits, Report, Screen, Verdict};
use crate::scene_file::name_of;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// The report on one capture, or why there is none.
#[derive(Serialize)]
pub(super) struct Outcome {
    pub(super) error: Option<String>,
    #[serde(flatten)]
    pub(super) report: Report,
}

#[derive(Serialize)]
pub(super) struct Summary {
    pub(super) verdict: Verdict,
    limits: Limits,
    #[serde(skip)]
    counts: Counts,
    kernel: &'static str,
    renderer: Option<String>,
    pub(super) captures: Vec<Outcome>,
    /// The files and folders that belong to no capture.
    pub(super) passed_over: Vec<String>,
}

/// How many captures have each verdict.
#[derive(Default)]
struct Counts {
    matching: usize,
    still: usize,
    differing: usize,
    not_compared: usize,
}

impl Summary {
    pub(super) fn new(comparer: &Comparer) -> Self {
        let renderer = match &comparer.screen {
            Screen::Gl(headless) => Some(headless.driver().renderer.clone()),
            Screen::Missing(_) => None,
        };
        Self {
            verdict: Verdict::Error,
            limits: comparer.limits,
            counts: Counts::default(),
            kernel: name_of(comparer.kernel),
            renderer,
            captures: Vec::new(),
            passed_over: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        let counts = &mut self.counts;
        match outcome.report.verdict {
            Verdict::Match => counts.matching += 1,
            Verdict::Still => counts.still += 1,
            Verdict::Differs => counts.differing += 1,
            Verdict::Error => counts.not_compared += 1,
        }
        self.captures.push(outcome);

        // A capture with no moving water proves nothing, so it needs another that matches, or `--allow-still`.
        self.verdict = if counts.not_compared > 0 {
            Verdict::Error
        } else if counts.differing > 0 {
            Verdict::Differs
        } else if counts.matching > 0 {
            Verdict::Match
        } else if self.limits.allow_still {
            Verdict::Still
        } else {
            Verdict::Error
        };
    }

    pub(super) fn tally(&self) -> String {
        let Counts { matching, still, differing, not_compared } = self.counts;
        let mut tally = format!("{matching} of {} captures match", self.captures.len());
        let others = [
            (still, "with no moving water"),
            (differing, "different"),
            (not_compared, "not compared"),
        ];
        for (count, words) in others {
            if count > 0 {
                tally += &format!(", {count} {words}");
            }
        }
        if still == self.captures.len() && !self.limits.allow_still {
            tally += "; disturb the water while you record, or pass `--allow-still`";
        }
        tally
    }

    pub(super) fn conditions(&self) -> Vec<String> {
        let renderer = self.renderer.as_deref().unwrap_or("none");
        let mut lines = Vec::new();
        for path in &self.passed_over {
            lines.push(format!("passed over: {}", one_line(path)));
        }
        lines.push(format!("limits: {}", self.limits));
        lines.push(format!("renderer: {renderer}; {} kernel", self.kernel));
        lines
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}\n{}", self.conditions().join("\n"), self.tally())
    }
}
