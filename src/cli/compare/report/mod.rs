//! The HTML report: one page, with its images and plots in a folder beside it.
//!
//! Each entry is written as it is compared, as one line of JSON, so memory does not grow with them.
//! A shot is the entry for one compared picture. The cover is the shot that stands for a whole capture.

mod arrays;
mod cover;
mod privacy;

use super::summary::{Outcome, Summary};
use crate::base::{Error, Result};
use crate::capture::{ArrayDifference, FrameDifference, Judge, Step};
use crate::cli::output::PendingFolder;
use crate::platform::Frame;
use crate::scene_file::SceneFile;
use arrays::{Figure, Plot};
use base64::prelude::{BASE64_STANDARD, Engine};
use cover::{Cover, first_comment};
use image::RgbImage;
use privacy::Privacy;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub(super) struct Page {
    index: PathBuf,
    html: BufWriter<File>,
    folder: PendingFolder,
    /// How many files have been saved in `pictures/`.
    files: usize,
    /// How many captures have had each name so far.
    names: HashMap<String, usize>,
    current: Current,
    privacy: Privacy,
}

/// What is known so far of the capture that is being compared.
#[derive(Default)]
struct Current {
    /// The last frame that had a picture, and its time.
    frame: u32,
    seconds: f64,
    cover: Option<Cover>,
    /// The scene file's first comment. It is `None` until the first call of `add`.
    comment: Option<String>,
}

/// Returns the page's HTML in two parts: before the data, and after it.
fn page_around_data() -> (String, String) {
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
        let mut page = Self {
            index: path.join("index.html"),
            html,
            folder,
            files: 0,
            names: HashMap::new(),
            current: Current::default(),
            privacy: Privacy::new(given),
        };
        let (head, _) = page_around_data();
        page.write(&head)?;
        Ok(page)
    }

    pub(super) fn add(&mut self, scene: &SceneFile, judge: &Judge, step: Step<'_>) -> Result<()> {
        if self.current.comment.is_none() {
            self.current.comment = Some(first_comment(scene));
        }
        match step {
            Step::Played => Ok(()),
            Step::Frame { original, port, difference } => {
                self.add_shot(scene, judge, [original, port], difference)
            }
            Step::Array { original, port, difference } => {
                let figure = arrays::figure(original, port, difference, judge.limits)?;
                self.add_array(figure, difference)
            }
        }
    }

    fn add_shot(
        &mut self,
        scene: &SceneFile,
        judge: &Judge,
        [original, port]: [&RgbImage; 2],
        difference: &FrameDifference,
    ) -> Result<()> {
        for frame in self.current.frame..difference.frame {
            self.current.seconds += f64::from(scene.dt(frame));
        }
        self.current.frame = difference.frame;

        let amplified = judge.amplified(original, port);
        let pictures = self.save_pictures(original, port, &amplified)?;
        if self.current.cover.as_ref().is_none_or(|cover| cover.gives_way_to(difference)) {
            let cover = Cover { difference: difference.clone(), port: port.clone(), amplified };
            self.current.cover = Some(cover);
        }
        self.write_line(json!({ "shot": {
            "frame": difference.frame,
            "seconds": self.current.seconds,
            "differs": difference.differs,
            "caption": difference.to_string(),
            "worst": (difference.largest_difference > 0).then_some([difference.x, difference.y]),
            "levels": judge.limits.levels,
            "colorBits": scene.color_bits(),
            "pictures": pictures,
        }}))
    }

    fn add_array(&mut self, figure: Figure, difference: &ArrayDifference) -> Result<()> {
        let mut plot = None;
        if let Some(Plot { extension, bytes }) = figure.plot {
            plot = Some(self.save_file(extension, &bytes)?);
        }
        self.write_line(json!({ "array": {
            "frame": difference.frame,
            "name": format!("{}.{}", difference.node, difference.array),
            "differs": difference.differs,
            "caption": difference.to_string(),
            "plot": plot,
            "legend": figure.legend,
            "ring": figure.ring,
        }}))
    }

    /// Writes the capture's own entry. The page assigns to it all entries since the previous capture's.
    pub(super) fn end_capture(&mut self, outcome: &Outcome) -> Result<()> {
        let Current { cover, comment, .. } = std::mem::take(&mut self.current);
        // The page finds a capture by its name, so a duplicate name gets a number.
        let mut name = self.privacy.public(&outcome.report.capture);
        let uses = self.names.entry(name.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            name += &format!(" ({uses})");
        }

        // The cover is the thumbnail, unless the state differs in an earlier frame. The page then shows a plot.
        let first_differing_frame = outcome.report.first_differing_frame();
        let mut opening_frame = first_differing_frame;
        let mut thumbnail = None;
        if let Some(cover) = cover
            && first_differing_frame.is_none_or(|frame| frame == cover.difference.frame)
        {
            opening_frame = Some(cover.difference.frame);
            thumbnail = Some(self.save_file("png", &Frame(cover.thumbnail()).to_png()?)?);
        }
        self.write_line(json!({ "capture": {
            "name": name,
            "comment": comment.unwrap_or_default(),
            "verdict": outcome.report.verdict,
            "firstDifferingFrame": first_differing_frame,
            "openingFrame": opening_frame,
            "error": outcome.error,
            "details": outcome.report.details(),
            "thumbnail": thumbnail,
        }}))
    }

    /// Ends the page, and returns its path.
    pub(super) fn finish(mut self, summary: &Summary) -> Result<PathBuf> {
        self.write_line(json!({ "summary": {
            "tally": summary.tally(),
            "conditions": summary.conditions(),
        }}))?;
        let (_, tail) = page_around_data();
        self.write(&tail)?;

        self.html.flush().map_err(Error::io("write", &self.index))?;
        drop(self.html);
        self.folder.finish()?;
        Ok(self.index)
    }

    /// Writes an entry as one line of JSON, without the user's folders. `<` is escaped, so that no name can
    /// close the script element. The page inserts these strings as text, never as HTML.
    fn write_line(&mut self, mut entry: Value) -> Result<()> {
        self.privacy.hide_in(&mut entry);
        self.write(&format!("{}\n", entry.to_string().replace('<', "\\u003c")))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.html.write_all(text.as_bytes()).map_err(Error::io("write", &self.index))
    }

    /// Saves a script that gives the page a frame's pictures, and returns its relative path. It is a
    /// script because a page that is opened from the disk may not read the pixels of an image file.
    /// The port's picture is left out if it equals the original's.
    fn save_pictures(
        &mut self,
        original: &RgbImage,
        port: &RgbImage,
        amplified: &RgbImage,
    ) -> Result<String> {
        let mut pictures = json!({
            "original": png_in_base64(original)?,
            "difference": png_in_base64(amplified)?,
        });
        if port != original {
            pictures["port"] = png_in_base64(port)?.into();
        }
        let script = format!("Object.assign(document.currentScript.dataset, {pictures});\n");
        self.save_file("js", script.as_bytes())
    }

    /// Saves a file and returns its relative path. Files are numbered, so no name from a scene gets into
    /// a path.
    fn save_file(&mut self, extension: &str, bytes: &[u8]) -> Result<String> {
        self.files += 1;
        let name = format!("pictures/{:05}.{extension}", self.files);
        self.folder.write(&name, bytes)?;
        Ok(name)
    }
}

fn png_in_base64(image: &RgbImage) -> Result<String> {
    Ok(BASE64_STANDARD.encode(Frame(image.clone()).to_png()?))
}
