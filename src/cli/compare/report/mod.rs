//! The HTML report: one page, with its images and plots in a folder beside it.
//!
//! Each entry is written as it is compared, as one line of JSON, so memory does not grow with them.

use super::summary::{Outcome, Summary};
use crate::capture::Judge;
use crate::capture::compare::Step;
use crate::cli::output::PendingFolder;
use crate::cli::plot;
use crate::error::{Error, Result};
use crate::platform::Frame;
use crate::scene_file::{SceneFile, Sheet};
use image::{DynamicImage, RgbImage};
use serde_json::{Value, json};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

const THUMBNAIL_SIDE: u32 = 192;

pub(super) struct Page {
    index: PathBuf,
    html: BufWriter<File>,
    folder: PendingFolder,
    files: usize,
    /// The time of the last frame added from this capture, and its number.
    clock: (f64, u32),
}

/// What comes before the data, and what comes after.
fn frame_of_page() -> (String, String) {
    let page = include_str!("page.html")
        .replacen("/* style */", include_str!("page.css"), 1)
        .replacen("/* script */", include_str!("page.js"), 1);
    let (head, tail) = page.split_once("{ \"data\": null }").unwrap_or_default();
    (head.to_owned(), tail.to_owned())
}

impl Page {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let mut folder = PendingFolder::create(path, "report")?;
        let html = BufWriter::new(folder.create_file("index.html")?);
        let mut page =
            Self { index: path.join("index.html"), html, folder, files: 0, clock: (0.0, 0) };
        page.write(&frame_of_page().0)?;
        Ok(page)
    }

    pub(super) fn add(&mut self, scene: &SceneFile, judge: &Judge, step: Step<'_>) -> Result<()> {
        let entry = match step {
            Step::Played => return Ok(()),
            Step::Frame { original, port, difference } => {
                let (seconds, since) = self.clock;
                let passed: f64 =
                    (since..difference.frame).map(|frame| f64::from(scene.dt(frame))).sum();
                self.clock = (seconds + passed, difference.frame);
                json!({ "shot": {
                    "frame": difference.frame,
                    "seconds": self.clock.0,
                    "differs": difference.differs,
                    "caption": difference.to_string(),
                    "original": self.save(original.clone())?,
                    "port": self.save(port.clone())?,
                    "difference": self.save(judge.amplified(original, port))?,
                }})
            }
            Step::Array { original, port, difference } => {
                let (plot, legend) = match port {
                    Some(port) if port.rows() > 1 && difference.wrong_size.is_none() => {
                        let gaps: Vec<f32> =
                            port.values().iter().zip(original).map(|(a, b)| a - b).collect();
                        let scale = plot::peak(&gaps).max(judge.limits.state as f32);
                        let heat_map = plot::heat_map(&Sheet::new(port.columns(), gaps), scale);
                        (
                            self.save(heat_map)?,
                            format!("port minus original, full colour at {scale:.1e}"),
                        )
                    }
                    _ => {
                        let curves = plot::curves(original, port.map_or(&[], Sheet::values));
                        (
                            self.save_file("svg", curves.as_bytes())?,
                            "original in orange, port in blue".to_owned(),
                        )
                    }
                };
                json!({ "array": {
                    "frame": difference.frame,
                    "name": format!("{}.{}", difference.node, difference.array),
                    "differs": difference.differs,
                    "caption": difference.to_string(),
                    "plot": plot,
                    "legend": legend,
                }})
            }
        };
        self.write_line(&entry)
    }

    /// Claims the entries since the last capture. `images` are those of its worst frame.
    pub(super) fn end_capture(
        &mut self,
        outcome: &Outcome,
        images: Option<[RgbImage; 3]>,
    ) -> Result<()> {
        let shown = images
            .map(|[_, port, difference]| if outcome.report.matches() { port } else { difference });
        let small =
            shown.map(|image| DynamicImage::from(image).thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE));
        let entry = json!({ "capture": {
            "name": outcome.report.capture,
            "verdict": outcome.verdict,
            "firstDifferingFrame": outcome.report.first_differing_frame(),
            "details": outcome.error.iter().cloned().chain(outcome.report.details()).collect::<Vec<_>>(),
            "thumbnail": small.map(|small| self.save(small.into_rgb8())).transpose()?,
        }});
        self.clock = (0.0, 0);
        self.write_line(&entry)
    }

    /// Ends the page, and returns its path.
    pub(super) fn finish(mut self, summary: &Summary) -> Result<PathBuf> {
        self.write_line(
            &json!({ "summary": { "tally": summary.tally(), "conditions": summary.conditions() } }),
        )?;
        self.write(&frame_of_page().1)?;
        self.html.flush().map_err(Error::io("write", &self.index))?;
        drop(self.html);
        self.folder.finish()?;
        Ok(self.index)
    }

    /// With no `<` in it, no name can end the script element. The page only ever sets text.
    fn write_line(&mut self, entry: &Value) -> Result<()> {
        self.write(&format!("{}\n", entry.to_string().replace('<', "\\u003c")))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.html.write_all(text.as_bytes()).map_err(Error::io("write", &self.index))
    }

    fn save(&mut self, image: RgbImage) -> Result<String> {
        self.save_file("png", &Frame(image).to_png()?)
    }

    /// Files are numbered, so that no name from a scene is part of a path.
    fn save_file(&mut self, extension: &str, bytes: &[u8]) -> Result<String> {
        self.files += 1;
        let name = format!("pictures/{:05}.{extension}", self.files);
        self.folder.write(&name, bytes)?;
        Ok(name)
    }
}
