//! The verdict on all captures, with what is said only once: the limits and the renderer.

use crate::capture::{Limits, Report};
use crate::error::{Error, Result, one_line};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Match,
    Differs,
    Error,
}

/// The report on one capture, or why there is none.
#[derive(Serialize)]
pub(super) struct Outcome {
    #[serde(skip)]
    pub(super) folder: PathBuf,
    pub(super) verdict: Verdict,
    pub(super) error: Option<String>,
    #[serde(flatten)]
    pub(super) report: Report,
}

impl Outcome {
    pub(super) fn new(folder: PathBuf, compared: Result<Report>) -> Self {
        let (verdict, error, report) = match compared {
            Ok(report) if report.matches() => (Verdict::Match, None, report),
            Ok(report) => (Verdict::Differs, None, report),
            Err(error) => (Verdict::Error, Some(error.to_string()), Report::new(&folder)),
        };
        Self { folder, verdict, error, report }
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.verdict {
            Verdict::Error => {
                write!(f, "ERROR    {}: could not compare", one_line(&self.report.capture))
            }
            Verdict::Match | Verdict::Differs => self.report.fmt(f),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Summary {
    pub(super) verdict: Verdict,
    limits: Limits,
    kernel: &'static str,
    renderer: Option<String>,
    pub(super) captures: Vec<Outcome>,
}

impl Summary {
    pub(super) fn new(limits: Limits, kernel: &'static str, renderer: Option<String>) -> Self {
        Self { verdict: Verdict::Match, limits, kernel, renderer, captures: Vec::new() }
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        self.verdict = self.verdict.max(outcome.verdict);
        self.captures.push(outcome);
    }

    pub(super) fn to_json(&self) -> Result<String> {
        serde_json::to_string_pretty(self).map_err(Error::invalid)
    }

    pub(super) fn tally(&self) -> String {
        let count =
            |verdict| self.captures.iter().filter(|outcome| outcome.verdict == verdict).count();
        let failures = [(Verdict::Differs, "different"), (Verdict::Error, "not compared")].map(
            |(verdict, word)| {
                if count(verdict) > 0 {
                    format!(", {} {word}", count(verdict))
                } else {
                    String::new()
                }
            },
        );
        format!(
            "{} of {} captures match{}",
            count(Verdict::Match),
            self.captures.len(),
            failures.concat()
        )
    }

    pub(super) fn conditions(&self) -> [String; 2] {
        let renderer = self.renderer.as_deref().unwrap_or("none");
        [
            format!("limits: {}", self.limits),
            format!("renderer: {renderer}; {} kernel", self.kernel),
        ]
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}\n{}", self.conditions().join("\n"), self.tally())
    }
}
