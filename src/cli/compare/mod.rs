//! `cocos-water compare`.

mod difference;
mod outcome;
mod report;
mod summary;
mod window;

use super::args::CompareOptions;
use super::capture::{Capture, find_captures};
use super::output::spare_inputs;
use super::screen::{NoScreen, Screen};
use super::{console, interrupt};
use crate::scene_file::{Player, Registry};
use crate::texture::decode;
use crate::{Headless, Result};
use difference::{ArrayDifference, FrameDifference, Limits};
use outcome::{Outcome, Verdict};
use report::Report;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use summary::Summary;

pub(super) fn run(options: &CompareOptions, registry: &Registry) -> Result<ExitCode> {
    let job = Job { options, registry, limits: Limits::from_options(options)? };
    let verdict = if options.window {
        window::run(&job)?
    } else {
        // A capture of state alone can be compared without a driver.
        match Headless::new() {
            Ok(mut headless) => job.run(Some(headless.driver().renderer.clone()), &mut headless),
            Err(error) => job.run(None, &mut NoScreen::because(error)),
        }?
        .verdict
    };
    Ok(ExitCode::from(match verdict {
        Verdict::Match => 0,
        Verdict::Differs => 1,
        Verdict::Error => super::FAILED,
    }))
}

struct Job<'a> {
    options: &'a CompareOptions,
    registry: &'a Registry,
    limits: Limits,
}

impl Job<'_> {
    /// Compares every capture, and prints and reports the result.
    fn run(&self, renderer: Option<String>, screen: &mut dyn Screen) -> Result<Summary> {
        let CompareOptions { captures, json, report, kernel, .. } = self.options;
        let found: Vec<(&PathBuf, Result<Vec<PathBuf>>)> =
            captures.iter().map(|path| (path, find_captures(path))).collect();
        let folders = || found.iter().flat_map(|(_, folders)| folders.iter().flatten());
        let mut report =
            report.as_deref().map(|path| start_report(path, folders(), self.limits)).transpose()?;

        let mut summary = Summary::new(self.limits, kernel.name(), renderer);
        let mut conclude = |outcome: Outcome| {
            if let Some(error) = &outcome.error {
                console::note(format_args!("error: {error}"));
            }
            let printed = if *json { Ok(()) } else { console::print(&outcome) };
            summary.add(outcome);
            printed
        };
        for (path, folders) in &found {
            match folders {
                Ok(folders) => {
                    for folder in folders {
                        let mut outcome = Outcome::new(folder);
                        let compared = self.compare(folder, screen, &mut outcome, report.as_mut());
                        interrupt::check()?;
                        conclude(compared.err().iter().fold(outcome, Outcome::failed))?;
                    }
                }
                Err(error) => conclude(Outcome::new(path).failed(error))?,
            }
        }

        let written = report.map(|report| report.finish(&summary)).transpose()?;
        console::print(if *json { summary.to_json()? } else { summary.to_string() })?;
        written.iter().for_each(|path| console::note(format_args!("wrote {}", path.display())));
        Ok(summary)
    }

    fn compare(
        &self,
        folder: &Path,
        screen: &mut dyn Screen,
        outcome: &mut Outcome,
        mut report: Option<&mut Report>,
    ) -> Result<()> {
        let Capture { scene, moments } = Capture::open(folder, self.registry)?;
        let mut player = Player::new(&scene, self.options.kernel.kernel())?;
        report.iter_mut().for_each(|report| report.begin(outcome, &scene));
        let progress = console::progress(moments.keys().last().map_or(0, |last| last + 1));

        for (&frame, moment) in &moments {
            let original = moment
                .picture
                .as_deref()
                .map(decode::open)
                .transpose()?
                .map(|image| image.into_rgb8());
            let port =
                screen.play_to(&mut player, frame, original.is_some(), &|| progress.inc(1))?;
            if let Some((original, port)) = original.zip(port) {
                let difference = FrameDifference::between(frame, &original, &port.0, self.limits);
                report
                    .as_mut()
                    .map_or(Ok(()), |report| report.add_frame(&original, &port.0, &difference))?;
                outcome.add_frame(difference);
            }
            for file in &moment.arrays {
                let entry = &scene.nodes[file.node];
                let (name, read) = &entry.description.arrays[file.array];
                let (original, port) = (file.read()?, player.node(file.node).and_then(read));
                let values = port.as_ref().map(|sheet| sheet.values());
                let difference = ArrayDifference::between(
                    frame,
                    [&entry.name, name],
                    &original,
                    values,
                    self.limits,
                );
                report.as_mut().map_or(Ok(()), |report| {
                    report.add_array(&original, port.as_ref(), &difference)
                })?;
                outcome.add_array(difference);
            }
        }
        Ok(())
    }
}

fn start_report<'a>(
    path: &Path,
    captures: impl Iterator<Item = &'a PathBuf> + Clone,
    limits: Limits,
) -> Result<Report> {
    spare_inputs(path, captures.clone().map(PathBuf::as_path))?;
    // Inside these two folders, a report would be mistaken for part of the capture.
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let mut parts = captures.flat_map(|capture| ["frames", "state"].map(|part| capture.join(part)));
    if let Some(part) = parts.find(|part| absolute(path).starts_with(absolute(part))) {
        return Err(crate::Error::invalid(format!(
            "the report cannot go into {}, which is being read",
            part.display()
        )));
    }
    Report::create(path, limits)
}
