//! The verdict on all captures, with what is said only once: the limits and the renderer.

use super::difference::Limits;
use super::outcome::{Outcome, Verdict};
use crate::{Error, Result};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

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
        let Limits { exact, state, levels, percent } = self.limits;
        let limits = if exact {
            "limits: exact; the same bits and the same pixels".to_owned()
        } else {
            format!(
                "limits: state within {state:e}; at most {percent}% of a frame's pixels off by more than {levels} levels"
            )
        };
        [
            limits,
            format!(
                "renderer: {}; {} kernel",
                self.renderer.as_deref().unwrap_or("none"),
                self.kernel
            ),
        ]
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}\n{}", self.conditions().join("\n"), self.tally())
    }
}
