//! The verdict on all captures, with what is said only once: the limits and the renderer.

use crate::base::error::one_line;
use crate::base::{Error, Result};
use crate::capture::{Limits, Report};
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
            Ok(report) => match report.not_compared().map(str::to_owned) {
                Some(why) => (Verdict::Error, Some(why), report),
                None => (Verdict::Differs, None, report),
            },
            Err(error) => (Verdict::Error, Some(error.to_string()), Report::new(&folder)),
        };
        Self { folder, verdict, error, report }
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.verdict {
            Verdict::Error if self.report.not_compared().is_none() => {
                write!(f, "ERROR    {}: could not compare", one_line(&self.report.capture))
            }
            _ => self.report.fmt(f),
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
    /// The files and folders that belong to no capture.
    pub(super) passed_over: Vec<String>,
}

impl Summary {
    pub(super) fn new(limits: Limits, kernel: &'static str, renderer: Option<String>) -> Self {
        let (captures, passed_over) = Default::default();
        Self { verdict: Verdict::Match, limits, kernel, renderer, captures, passed_over }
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
        let matches = self.captures.iter().filter(|outcome| outcome.verdict == Verdict::Match);
        let dry = matches.filter(|outcome| !outcome.report.water().is_checked());
        let failures = [
            (dry.count(), "with no moving water"),
            (count(Verdict::Differs), "different"),
            (count(Verdict::Error), "not compared"),
        ]
        .map(|(count, words)| if count > 0 { format!(", {count} {words}") } else { String::new() });
        format!(
            "{} of {} captures match{}",
            count(Verdict::Match),
            self.captures.len(),
            failures.concat()
        )
    }

    pub(super) fn conditions(&self) -> Vec<String> {
        let renderer = self.renderer.as_deref().unwrap_or("none");
        let passed_over =
            self.passed_over.iter().map(|path| format!("passed over: {}", one_line(path)));
        let always = [
            format!("limits: {}", self.limits),
            format!("renderer: {renderer}; {} kernel", self.kernel),
        ];
        passed_over.chain(always).collect()
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}\n{}", self.conditions().join("\n"), self.tally())
    }
}
