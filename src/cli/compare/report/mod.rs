//! The HTML report: one page, with its pictures in folders beside it.

use super::difference::{ArrayDifference, FrameDifference, Limits, amplified};
use super::outcome::Outcome;
use super::summary::Summary;
use crate::cli::output::PendingFolder;
use crate::cli::plot;
use crate::scene_file::{SceneFile, Sheet};
use crate::{Frame, Result};
use image::RgbImage;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

const MOST_POINTS_IN_A_CURVE: usize = 600;

/// What the page shows of one capture.
struct Section {
    capture: PathBuf,
    scene: SceneFile,
    /// The time of the last frame added, and its number.
    clock: (f64, u32),
    frames: Vec<Value>,
    arrays: Vec<Value>,
}

pub(super) struct Report {
    index: PathBuf,
    folder: PendingFolder,
    limits: Limits,
    sections: Vec<Section>,
    pictures: usize,
}

impl Report {
    pub(super) fn create(path: &Path, limits: Limits) -> Result<Self> {
        let folder = PendingFolder::create(path, "report")?;
        Ok(Self {
            index: path.join("index.html"),
            folder,
            limits,
            sections: Vec::new(),
            pictures: 0,
        })
    }

    pub(super) fn begin(&mut self, outcome: &Outcome, scene: &SceneFile) {
        let capture = outcome.folder.clone();
        self.sections.push(Section {
            capture,
            scene: scene.clone(),
            clock: (0.0, 0),
            frames: Vec::new(),
            arrays: Vec::new(),
        });
    }

    pub(super) fn add_frame(
        &mut self,
        original: &RgbImage,
        port: &RgbImage,
        difference: &FrameDifference,
    ) -> Result<()> {
        let mut entry = json!({
            "frame": difference.frame,
            "differs": difference.differs,
            "caption": difference.to_string(),
            "original": self.save(original.clone())?,
            "port": self.save(port.clone())?,
            "difference": self.save(amplified(original, port, self.limits.levels))?,
        });
        if let Some(Section { scene, clock: (seconds, since), frames, .. }) =
            self.sections.last_mut()
        {
            *seconds +=
                (*since..difference.frame).map(|frame| f64::from(scene.dt(frame))).sum::<f64>();
            *since = difference.frame;
            entry["seconds"] = json!(seconds);
            frames.push(entry);
        }
        Ok(())
    }

    pub(super) fn add_array(
        &mut self,
        original: &[f32],
        port: Option<&Sheet<f32>>,
        difference: &ArrayDifference,
    ) -> Result<()> {
        let mut entry = json!({
            "frame": difference.frame,
            "name": format!("{}.{}", difference.node, difference.array),
            "differs": difference.differs,
            "caption": difference.to_string(),
        });
        match port {
            Some(port) if port.rows() > 1 && difference.wrong_size.is_none() => {
                let gaps: Vec<f32> = port
                    .values()
                    .iter()
                    .zip(original)
                    .map(|(port, original)| port - original)
                    .collect();
                let scale = plot::peak(&gaps).max(self.limits.state as f32);
                entry["heatMap"] =
                    json!(self.save(plot::heat_map(&Sheet::new(port.columns(), gaps), scale))?);
                entry["scale"] = json!(format!("{scale:.1e}"));
            }
            _ => {
                entry["curves"] =
                    json!([thinned(original), thinned(port.map_or(&[], Sheet::values))])
            }
        }
        self.sections.last_mut().into_iter().for_each(|section| section.arrays.push(entry.take()));
        Ok(())
    }

    /// Writes the page, and returns its path.
    pub(super) fn finish(mut self, summary: &Summary) -> Result<PathBuf> {
        let mut outcomes: Vec<&Outcome> = summary.captures.iter().collect();
        outcomes.sort_by_key(|outcome| Reverse(outcome.verdict));
        let capture = |outcome: &&Outcome| {
            let section = self.sections.iter().find(|section| section.capture == outcome.folder);
            json!({
                "name": outcome.capture,
                "verdict": outcome.verdict,
                "firstDifferingFrame": outcome.first_differing_frame,
                "details": outcome.error.iter().cloned().chain(outcome.details()).collect::<Vec<_>>(),
                "frames": section.map_or(&[][..], |section| &section.frames),
                "arrays": section.map_or(&[][..], |section| &section.arrays),
            })
        };
        let captures: Vec<Value> = outcomes.iter().map(capture).collect();
        let data = json!({ "tally": summary.tally(), "conditions": summary.conditions(), "captures": captures });

        // With no `<` in it, no name can end the script element. The page only ever sets text.
        let page = include_str!("page.html")
            .replacen("/* style */", include_str!("page.css"), 1)
            .replacen("/* script */", include_str!("page.js"), 1)
            .replacen("{ \"data\": null }", &data.to_string().replace('<', "\\u003c"), 1);
        self.folder.write("index.html", page.as_bytes())?;
        self.folder.finish()?;
        Ok(self.index)
    }

    /// Pictures are numbered, so that no name from a file is part of a path.
    fn save(&mut self, picture: RgbImage) -> Result<String> {
        self.pictures += 1;
        let name = format!("pictures/{:05}.png", self.pictures);
        self.folder.write(&name, &Frame(picture).to_png()?)?;
        Ok(name)
    }
}

/// Keeps the largest of each run of values, so that a spike survives.
fn thinned(values: &[f32]) -> Vec<f32> {
    let largest = |run: &[f32]| run.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
    values
        .chunks(values.len().div_ceil(MOST_POINTS_IN_A_CURVE).max(1))
        .filter_map(largest)
        .collect()
}
