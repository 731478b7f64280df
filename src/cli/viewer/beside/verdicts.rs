//! Runs `compare`'s check on the displayed capture, a few frames at a time between paints.

use crate::base::Result;
use crate::capture::{Capture, Check, Comparer, Report, Step, about_the_pictures};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

/// A file that changed within this time may still be being written.
const FRESH: Duration = Duration::from_secs(2);

pub(crate) struct Verdicts {
    check: Check,
    /// What was found in each frame that has been checked.
    captions: BTreeMap<u32, String>,
    /// The verdict on the whole capture. It is `None` until every frame has been checked.
    pub(crate) report: Option<Report>,
    /// Why the check cannot go on.
    pub(crate) failure: Option<String>,
}

impl Verdicts {
    pub(super) fn new(capture: &Capture, comparer: &Comparer) -> Result<Self> {
        let check = Check::new(capture, comparer.limits, comparer.kernel)?;
        Ok(Self { check, captions: BTreeMap::new(), report: None, failure: None })
    }

    pub(crate) fn caption(&self, frame: u32) -> Option<&str> {
        self.captions.get(&frame).map(String::as_str)
    }

    pub(crate) fn differing(&self) -> &BTreeSet<u32> {
        self.check.differing_frames()
    }

    /// The first frame from `from` on that has been checked.
    pub(crate) fn next_checked(&self, from: u32) -> Option<u32> {
        self.captions.range(from..).next().map(|(&frame, _)| frame)
    }

    pub(crate) fn latest(&self) -> Option<u32> {
        self.captions.keys().next_back().copied()
    }

    /// Checks frames up to `last`, until the time is up.
    pub(super) fn work(
        &mut self,
        last: u32,
        until: Instant,
        capture: &Capture,
        is_live: bool,
        comparer: &mut Comparer,
    ) {
        while self.failure.is_none()
            && Instant::now() < until
            && let Some((frame, moment)) = self.check.next(capture)
            && frame <= last
        {
            // A moment is the picture and the arrays of one frame.
            // Wait for a half-written file. It is neither a difference nor an error.
            let is_newest = capture.moments.keys().next_back() == Some(&frame);
            let may_be_unfinished = is_live && (is_newest || moment.files().any(is_fresh));
            if may_be_unfinished && self.check.expects_more_of(moment) {
                return;
            }

            let mut parts = Vec::new();
            let mut describe = |_: &_, step: Step<'_>| parts.extend(caption_of(&step));
            match self.check.step(capture, &mut comparer.screen, &mut describe) {
                Ok(_) => {
                    self.captions.insert(frame, parts.join("   "));
                }
                Err(_) if may_be_unfinished && self.check.has_not_started(frame) => return,
                Err(error) => self.failure = Some(error.to_string()),
            }
            self.report = None;
        }
    }

    /// Gives the verdict, if every frame has been checked.
    pub(super) fn conclude(&mut self, capture: &Capture) {
        if self.report.is_some() || self.failure.is_some() || self.check.next(capture).is_some() {
            return;
        }
        match self.check.conclude(capture) {
            Ok(mut report) => {
                report.notes.extend(about_the_pictures(capture, &report));
                self.report = Some(report);
            }
            Err(error) => self.failure = Some(error.to_string()),
        }
    }
}

fn caption_of(step: &Step<'_>) -> Option<String> {
    match step {
        Step::Played => None,
        Step::Frame { difference, .. } => Some(format!("Picture: {difference}.")),
        Step::Array { difference, .. } => Some(format!("{}: {difference}.", difference.array)),
    }
}

fn is_fresh(file: &Path) -> bool {
    let changed = file.metadata().and_then(|found| found.modified());
    changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < FRESH))
}
