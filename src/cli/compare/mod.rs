//! `cocos-water compare`.

mod film;
mod report;
mod summary;

use super::args::CompareOptions;
use super::output::spare_inputs;
use super::{console, viewer};
use crate::base::{Error, Limit, Result};
use crate::capture::{
    BUDGET, Capture, Comparer, INDENT, Limits, Report, Screen, Step, Verdict, explain, passed_over,
};
use crate::scene_file::Registry;
use film::Film;
use report::Page;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use summary::{Outcome, Summary};

pub(super) fn run(options: &CompareOptions, registry: &Registry) -> Result<ExitCode> {
    let limits = limits(options)?;
    let new_comparer = || Comparer { limits, kernel: options.kernel, screen: Screen::open() };
    let film = Film::prepare(options, registry)?;
    // The window comes first. Nobody should wait for it, and a recording may grow while it is open.
    if options.window {
        viewer::show_beside(&options.captures, registry, new_comparer())?;
    }
    let mut comparer = new_comparer();
    let summary = compare_all(options, registry, &mut comparer)?;
    if let Some(film) = film {
        film.write(&summary, &mut comparer)?;
    }
    Ok(ExitCode::from(match summary.verdict {
        Verdict::Match | Verdict::Still => 0,
        Verdict::Differs => 1,
        Verdict::Error => super::FAILED,
    }))
}

fn limits(options: &CompareOptions) -> Result<Limits> {
    let &CompareOptions { state_limit, levels, percent, allow_still, no_hints, .. } = options;
    Limit::new("--percent", 0.0, 100.0).check(percent as f32)?;
    Limit::new("--state-limit", 0.0, f32::MAX).check(state_limit.unwrap_or(0.0) as f32)?;
    let limits = match state_limit {
        _ if options.exact => Limits::EXACT,
        Some(state) => Limits::new(state, levels, percent)?,
        None => Limits { levels, percent, ..Limits::default() },
    };
    Ok(Limits { allow_still, hints: !no_hints, ..limits })
}

/// Compares every capture, and prints and reports the result.
fn compare_all(
    options: &CompareOptions,
    registry: &Registry,
    comparer: &mut Comparer,
) -> Result<Summary> {
    let &CompareOptions { ref captures, json, ref report, .. } = options;
    let found = captures.iter().flat_map(|path| match Capture::find(path) {
        Ok(folders) => folders.into_iter().map(|folder| (folder, Ok(()))).collect(),
        Err(error) => vec![(path.clone(), Err(error))],
    });
    let found: Vec<(PathBuf, Result<()>)> = found.collect();
    let mut page = None;
    if let Some(path) = report {
        spare_inputs(path, found.iter().map(|(folder, _)| folder.as_path()))?;
        page = Some(Page::create(path, captures)?);
    }
    let mut reporter = Reporter { page, failure: None };

    let mut summary = Summary::new(comparer);
    let mut used = BTreeSet::new();
    let say = |text: &dyn Display| if json { Ok(()) } else { console::print(text) };
    for (folder, found) in found {
        used.extend(folder.canonicalize());
        let compared = found.and_then(|()| {
            let capture = Capture::open(&folder, registry)?;
            used.extend(capture.scene().files().flat_map(Path::canonicalize));
            if report.is_some() {
                let given = captures.iter().find(|given| folder.starts_with(given));
                console::name_files_from_outside(capture.scene(), given.unwrap_or(&folder));
            }
            compare(&capture, comparer, &mut reporter, &say)
        });
        let (error, report) = match compared {
            Ok(report) => (report.not_compared().map(str::to_owned), report),
            Err(error) => {
                console::note(format_args!("error: {error}"));
                let report = Report::new(&folder, comparer.limits);
                say(&report)?;
                (Some(error.to_string()), report)
            }
        };
        let mut outcome = Outcome { error, report };
        // The images are dropped, or memory would grow with the number of captures.
        outcome.report.images = None;
        reporter.write(|page| page.end_capture(&outcome));
        summary.add(outcome);
    }

    let others = captures.iter().flat_map(|path| passed_over(path, &used));
    summary.passed_over = others.map(|path| path.display().to_string()).collect();
    let as_json = || serde_json::to_string_pretty(&summary).map_err(Error::invalid);
    console::print(if json { as_json()? } else { summary.to_string() })?;
    reporter.finish(&summary)?;
    Ok(summary)
}

/// The report, if one is asked for. A failure to write it fails the run, but is no verdict on a
/// capture, so it waits until all of those have been given.
struct Reporter {
    page: Option<Page>,
    failure: Option<Error>,
}

impl Reporter {
    fn write(&mut self, write: impl FnOnce(&mut Page) -> Result<()>) {
        if let Some(Err(error)) = self.page.as_mut().map(write) {
            self.page = None;
            self.failure = Some(error);
        }
    }

    fn finish(self, summary: &Summary) -> Result<()> {
        if let Some(error) = self.failure {
            return Err(error);
        }
        // A run that compared nothing must not cost an earlier report.
        let has_compared = |outcome: &Outcome| {
            outcome.report.worst_frame().is_some() || outcome.report.worst_array().is_some()
        };
        if let Some(page) = self.page.filter(|_| summary.captures.iter().any(has_compared)) {
            console::note(format_args!("wrote {}", page.finish(summary)?.display()));
        }
        Ok(())
    }
}

/// Says the verdict at once, and then searches for its cause.
fn compare(
    capture: &Capture,
    comparer: &mut Comparer,
    reporter: &mut Reporter,
    say: &dyn Fn(&dyn Display) -> Result<()>,
) -> Result<Report> {
    console::warn_of(capture.scene());
    let progress = console::progress(capture.moments.keys().last().map_or(0, |last| last + 1));
    let mut report = comparer.judge(capture, &mut |judge, step| {
        if let Step::Played = step {
            progress.inc(1);
        }
        reporter.write(|page| page.add(capture.scene(), judge, step));
    })?;
    drop(progress);
    say(&report)?;
    let said: Vec<_> = report.explanations().collect();

    let progress = console::bar(BUDGET, "{wide_bar} looking for the cause");
    explain(comparer, capture, &mut report, &mut |done| progress.set_position(done.into()));
    drop(progress);
    for line in report.explanations().filter(|line| !said.contains(line)) {
        say(&format_args!("{INDENT}{line}"))?;
    }
    Ok(report)
}
