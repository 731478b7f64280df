//! The HTML report: one page, with its images and plots in a folder beside it.
//!
//! Each entry is written as it is compared, as one line of JSON, so memory does not grow with them.

use super::summary::{Outcome, Summary};
use crate::base::{Error, Result};
use crate::capture::names::SCENE;
use crate::capture::{Judge, Step};
use crate::cli::output::PendingFolder;
use crate::cli::plot;
use crate::platform::Frame;
use crate::scene_file::{SceneFile, Sheet};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, Rgb, RgbImage};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

const THUMBNAIL_SIDE: u32 = 192;

pub(super) struct Page {
    index: PathBuf,
    html: BufWriter<File>,
    folder: PendingFolder,
    files: usize,
    names: HashSet<String>,
    /// The time of the last frame added from this capture, and its number.
    clock: (f64, u32),
    /// The parts of paths that would tell where the user keeps things, and what stands for each.
    private: Vec<(String, &'static str)>,
}

/// What comes before the data, and what comes after.
fn frame_of_page() -> (String, String) {
    let page = include_str!("page.html")
        .replacen("/* style */", include_str!("page.css"), 1)
        .replacen("/* zoom */", include_str!("zoom.js"), 1)
        .replacen("/* script */", include_str!("page.js"), 1);
    let (head, tail) = page.split_once("{ \"data\": null }").unwrap_or_default();
    (head.to_owned(), tail.to_owned())
}

impl Page {
    /// `given` are the paths of the captures, as the user gave them.
    pub(super) fn create(path: &Path, given: &[PathBuf]) -> Result<Self> {
        let folder = PendingFolder::create(path, Some("report"))?;
        let html = BufWriter::new(folder.create_file("index.html")?);
        let is_far = |path: &&PathBuf| path.has_root() || path.starts_with("..");
        let parents = given.iter().filter(is_far).filter_map(|path| {
            let folder = if path.ends_with(SCENE) { path.parent()? } else { path };
            Some((folder.parent()?.to_owned(), ""))
        });
        let private = parents
            .chain(std::env::home_dir().map(|home| (home, "~/")))
            .filter(|(folder, _)| folder.file_name().is_some());
        let private =
            private.map(|(folder, short)| (folder.join("").display().to_string(), short)).collect();
        let mut page = Self {
            index: path.join("index.html"),
            html,
            folder,
            files: 0,
            names: HashSet::new(),
            clock: (0.0, 0),
            private,
        };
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
                    "worst": (difference.largest_difference > 0).then_some([difference.x, difference.y]),
                    "pictures": self.save_shot(original, port, judge)?,
                }})
            }
            Step::Array { original, port, difference } => {
                let values = port.map_or(&[][..], Sheet::values);
                let (gaps, limit) = (gaps(original, values, judge), difference.limit as f32);
                let (plot, legend, ring) = match port {
                    Some(port) if port.rows() > 1 && difference.wrong_size.is_none() => {
                        let (scale, columns) = (plot::peak(&gaps).max(limit), port.columns());
                        let map = plot::heat_map(&Sheet::new(columns, gaps), scale, Some(limit));
                        let legend = format!(
                            "Port minus original: black where equal, grey within the limit, then orange \
                            if positive and blue if negative, up to {scale:.1e}. Magenta is NaN."
                        );
                        let ring = difference.differs.then_some([
                            ((difference.index % columns) as f32 + 0.5) / columns as f32,
                            1.0 - ((difference.index / columns) as f32 + 0.5) / port.rows() as f32,
                        ]);
                        (self.save(map)?, legend, ring)
                    }
                    _ => {
                        let gaps = if difference.wrong_size.is_none() { &gaps[..] } else { &[] };
                        let curves = plot::curves(original, values, gaps, limit);
                        let legend = "The original in orange, the port in blue, and port minus \
                            original below. Red marks values over the limit, and magenta NaN.";
                        (self.save_file("svg", curves.as_bytes())?, legend.to_owned(), None)
                    }
                };
                json!({ "array": {
                    "frame": difference.frame,
                    "name": format!("{}.{}", difference.node, difference.array),
                    "differs": difference.differs,
                    "caption": difference.to_string(),
                    "plot": plot,
                    "legend": legend,
                    "ring": ring,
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
        let worst = outcome.report.worst_frame().filter(|worst| worst.largest_difference > 0);
        // The page finds a capture by its name.
        let mut name = self.public(&outcome.report.capture);
        if !self.names.insert(name.clone()) {
            name += &format!(" ({})", self.files);
        }
        let entry = json!({ "capture": {
            "name": name,
            "verdict": outcome.report.verdict,
            "firstDifferingFrame": outcome.report.first_differing_frame(),
            "worstFrame": worst.map(|worst| worst.frame),
            "error": outcome.error.as_ref().map(|error| self.public(error)),
            "details": outcome.report.details(),
            "thumbnail": images.map(|images| self.save(thumbnail(images, outcome))).transpose()?,
        }});
        self.clock = (0.0, 0);
        self.write_line(&entry)
    }

    /// Ends the page, and returns its path.
    pub(super) fn finish(mut self, summary: &Summary) -> Result<PathBuf> {
        let conditions: Vec<_> =
            summary.conditions().iter().map(|line| self.public(line)).collect();
        self.write_line(
            &json!({ "summary": { "tally": summary.tally(), "conditions": conditions } }),
        )?;
        self.write(&frame_of_page().1)?;
        self.html.flush().map_err(Error::io("write", &self.index))?;
        drop(self.html);
        self.folder.finish()?;
        Ok(self.index)
    }

    /// The text with no absolute path in it.
    fn public(&self, text: &str) -> String {
        let text = self
            .private
            .iter()
            .fold(text.to_owned(), |text, (folder, short)| text.replace(folder, short));
        let shorten = |word: &str| match Path::new(word) {
            path if path.has_root() => path.file_name().unwrap_or_default().display().to_string(),
            _ => word.to_owned(),
        };
        text.split(' ').map(shorten).collect::<Vec<_>>().join(" ")
    }

    /// With no `<` in it, no name can end the script element. The page only ever sets text.
    fn write_line(&mut self, entry: &Value) -> Result<()> {
        self.write(&format!("{}\n", entry.to_string().replace('<', "\\u003c")))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.html.write_all(text.as_bytes()).map_err(Error::io("write", &self.index))
    }

    /// A script that hands the page a frame's pictures. The port's is left out if it is the same.
    fn save_shot(&mut self, original: &RgbImage, port: &RgbImage, judge: &Judge) -> Result<String> {
        let encode = |image| Frame(image).to_png().map(|png| BASE64_STANDARD.encode(png));
        let mut pictures = json!({
            "original": encode(original.clone())?,
            "difference": encode(judge.amplified(original, port))?,
        });
        if port != original {
            pictures["port"] = encode(port.clone())?.into();
        }
        let script = format!("Object.assign(document.currentScript.dataset, {pictures});\n");
        self.save_file("js", script.as_bytes())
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

/// Port minus original. It is zero for the same bits, even a NaN's, and only then if limits are exact.
fn gaps(original: &[f32], port: &[f32], judge: &Judge) -> Vec<f32> {
    let gap = |(original, port): (&f32, &f32)| match port - original {
        _ if port.to_bits() == original.to_bits() => 0.0,
        0.0 if judge.limits.exact => f32::MIN_POSITIVE,
        gap => gap,
    };
    original.iter().zip(port).map(gap).collect()
}

/// The port's picture. If it differs, it is tinted red around every pixel that is over the limit.
fn thumbnail([_, port, difference]: [RgbImage; 3], outcome: &Outcome) -> RgbImage {
    let plain = DynamicImage::from(port).thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE).into_rgb8();
    let mut small = plain.clone();
    if outcome.report.worst_frame().is_some_and(|worst| worst.differs) {
        let (width, height) = plain.dimensions();
        // Only a pixel that is over the limit has full red in the difference.
        for (x, y, _) in difference.enumerate_pixels().filter(|(.., pixel)| pixel[0] == 255) {
            let (x, y) = (x * width / difference.width(), y * height / difference.height());
            for y in y.saturating_sub(2)..(y + 3).min(height) {
                for x in x.saturating_sub(2)..(x + 3).min(width) {
                    let Rgb([_, green, blue]) = plain[(x, y)];
                    small[(x, y)] = Rgb([255, green / 2, blue / 2]);
                }
            }
        }
    }
    small
}
