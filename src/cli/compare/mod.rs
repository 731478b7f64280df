//! `cocos-water compare`.

mod pair;
mod report;
mod summary;

use super::args::CompareOptions;
use super::output::protect_inputs;
use super::{console, viewer};
use crate::base::{Error, Limit, Result};
use crate::capture::{
    BUDGET, Capture, Comparer, INDENT, Limits, Report, Screen, Step, Verdict, explain, passed_over,
};
use crate::scene_file::Registry;
use pair::PairAnimation;
use report::Page;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use summary::{Outcome, Summary};

/// The exit status when a capture differs.
const DIFFERS: u8 = 1;

pub(super) fn run(options: &CompareOptions, registry: &Registry) -> Result<ExitCode> {
    let limits = limits(options)?;
    let kernel = options.kernel;
    let pair = PairAnimation::prepare(options, registry)?;

    // The window comes first: the user need not wait for the check, and a recording may grow meanwhile.
    if options.window {
        let comparer = Comparer { limits, kernel, screen: Screen::open() };
        viewer::show_beside(&options.captures, registry, comparer)?;
    }

    let mut comparer = Comparer { limits, kernel, screen: Screen::open() };
    let summary = compare_all(options, registry, &mut comparer)?;
    if let Some(pair) = pair {
        pair.write(&summary, &mut comparer)?;
    }
    Ok(ExitCode::from(match summary.verdict {
        Verdict::Match | Verdict::Still => 0,
        Verdict::Differs => DIFFERS,
        Verdict::Error => super::FAILED,
    }))
}

fn limits(options: &CompareOptions) -> Result<Limits> {
    let &CompareOptions { state_limit, levels, percent, allow_still, no_hints, .. } = options;
    Limit::new("--percent", 0.0, 100.0).check(percent as f32)?;
    Limit::new("--state-limit", 0.0, f32::MAX).check(state_limit.unwrap_or(0.0) as f32)?;

    let limits = if options.exact {
        Limits::EXACT
    } else if let Some(state) = state_limit {
        Limits::new(state, levels, percent)?
    } else {
        Limits { levels, percent, ..Limits::default() }
    };
    Ok(Limits { allow_still, hints: !no_hints, ..limits })
}

/// Compares every capture, and prints and reports the result.
fn compare_all(
    options: &CompareOptions,
    registry: &Registry,
    comparer: &mut Comparer,
) -> Result<Summary> {
    let found = find_all(&options.captures);
    let mut page = None;
    if let Some(path) = &options.report {
        protect_inputs(path, found.iter().map(|found| found.folder.as_path()))?;
        page = Some(Page::create(path, &options.captures)?);
    }
    let mut reporter = Reporter { page, failure: None, is_json: options.json };

    let mut summary = Summary::new(comparer);
    let mut used = BTreeSet::new();
    for Found { folder, error } in found {
        if let Ok(real) = folder.canonicalize() {
            used.insert(real);
        }
        let opened = match error {
            Some(error) => Err(error),
            None => open(&folder, options, registry, &mut used),
        };

        // One capture's error does not stop the others, but it does fail the run.
        let mut outcome =
            match opened.and_then(|capture| compare(&capture, comparer, &mut reporter)) {
                Ok(report) => Outcome { error: report.not_compared().map(str::to_owned), report },
                Err(error) => {
                    console::note(format_args!("error: {error}"));
                    let report = Report::new(&folder, comparer.limits);
                    reporter.say(&report)?;
                    Outcome { error: Some(error.to_string()), report }
                }
            };

        // The images are dropped, or memory would grow with the number of captures.
        outcome.report.images = None;
        reporter.write(|page| page.end_capture(&outcome));
        summary.add(outcome);
    }

    for given in &options.captures {
        for path in passed_over(given, &used) {
            summary.passed_over.push(path.display().to_string());
        }
    }
    if options.json {
        console::print(serde_json::to_string_pretty(&summary).map_err(Error::invalid)?)?;
    } else {
        console::print(&summary)?;
    }
    reporter.finish(&summary)?;
    Ok(summary)
}

/// A capture's folder, or a path from the command line with the error from searching it.
struct Found {
    folder: PathBuf,
    error: Option<Error>,
}

fn find_all(given: &[PathBuf]) -> Vec<Found> {
    let mut found = Vec::new();
    for path in given {
        match Capture::find(path) {
            Ok(folders) => {
                found.extend(folders.into_iter().map(|folder| Found { folder, error: None }));
            }
            Err(error) => found.push(Found { folder: path.clone(), error: Some(error) }),
        }
    }
    found
}

/// Opens a capture, and adds the real paths of the files that its scene names to `used`.
fn open(
    folder: &Path,
    options: &CompareOptions,
    registry: &Registry,
    used: &mut BTreeSet<PathBuf>,
) -> Result<Capture> {
    let capture = Capture::open(folder, registry)?;
    used.extend(capture.scene().files().filter_map(|path| path.canonicalize().ok()));
    if options.report.is_some() {
        let given = options.captures.iter().find(|given| folder.starts_with(given));
        console::name_files_from_outside(capture.scene(), given.map_or(folder, PathBuf::as_path));
    }
    Ok(capture)
}

/// Where the results go: the terminal, and the report if one is asked for.
struct Reporter {
    page: Option<Page>,
    /// An error from writing the report. It fails the run, but only after every capture has its verdict.
    failure: Option<Error>,
    /// Whether standard output is reserved for one JSON document.
    is_json: bool,
}

impl Reporter {
    fn say(&self, text: impl Display) -> Result<()> {
        if self.is_json { Ok(()) } else { console::print(text) }
    }

    fn write(&mut self, write: impl FnOnce(&mut Page) -> Result<()>) {
        let Some(page) = &mut self.page else { return };
        if let Err(error) = write(page) {
            self.page = None;
            self.failure = Some(error);
        }
    }

    fn finish(self, summary: &Summary) -> Result<()> {
        if let Some(error) = self.failure {
            return Err(error);
        }
        let Some(page) = self.page else { return Ok(()) };

        // A run that compared nothing must not replace an earlier report.
        let has_compared = summary.captures.iter().any(|outcome| {
            outcome.report.worst_frame().is_some() || outcome.report.worst_array().is_some()
        });
        if has_compared {
            let index = page.finish(summary)?;
            console::note(format_args!("wrote {}", index.display()));
        }
        Ok(())
    }
}

/// Compares one capture and prints the verdict at once. Then it searches for the cause of any difference.
fn compare(capture: &Capture, comparer: &mut Comparer, reporter: &mut Reporter) -> Result<Report> {
    console::print_warnings(capture.scene());
    let progress = console::progress(capture.moments.keys().last().map_or(0, |last| last + 1));
    let mut report = comparer.judge(capture, &mut |judge, step| {
        if let Step::Played = step {
            progress.inc(1);
        }
        reporter.write(|page| page.add(capture.scene(), judge, step));
    })?;
    drop(progress);
    reporter.say(&report)?;
    let said: Vec<_> = report.explanations().collect();

    let progress = console::bar(BUDGET, "{wide_bar} looking for the cause");
    explain(comparer, capture, &mut report, &mut |done| progress.set_position(done.into()));
    drop(progress);
    for line in report.explanations().filter(|line| !said.contains(line)) {
        reporter.say(format_args!("{INDENT}{line}"))?;
    }
    Ok(report)
}
