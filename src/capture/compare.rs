//! Playing a capture's scene, and holding it to each frame and array in turn.

use super::judge::Judge;
use super::read::Moment;
use super::report::counted;
use super::screen::{NoScreen, Screen};
use super::{ArrayDifference, Capture, FrameDifference, Limits, Report, hints};
use crate::error::{Error, Result, one_line};
use crate::platform::Headless;
use crate::scene::Kernel;
use crate::scene_file::{Player, SceneFile, Sheet};
use crate::texture::decode;
use image::RgbImage;

/// What a comparison has just done, for those who show it.
pub(crate) enum Step<'a> {
    Played,
    Frame {
        original: &'a RgbImage,
        port: &'a RgbImage,
        difference: &'a FrameDifference,
    },
    Array {
        original: &'a [f32],
        #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the report plots it"))]
        port: Option<&'a Sheet<f32>>,
        difference: &'a ArrayDifference,
    },
}

pub(crate) type Watch<'a> = &'a mut dyn FnMut(&Judge, Step<'_>) -> Result<()>;

/// How scenes are played and judged.
pub(crate) struct Bench<'a> {
    pub(crate) limits: Limits,
    pub(crate) kernel: Kernel,
    pub(crate) screen: &'a mut dyn Screen,
}

impl Capture {
    /// Plays the scene under the literal kernel, and compares every frame and array.
    ///
    /// A difference is in the report. An error means that the capture could not be checked.
    pub fn compare(&self, limits: Limits) -> Result<Report> {
        self.compare_with_kernel(limits, Kernel::Literal)
    }

    /// The same under either kernel.
    pub fn compare_with_kernel(&self, limits: Limits, kernel: Kernel) -> Result<Report> {
        // Most state can be compared without a driver.
        let screen: &mut dyn Screen = match Headless::new() {
            Ok(headless) => &mut { headless },
            Err(error) => &mut NoScreen::because(error),
        };
        Bench { limits, kernel, screen }.compare(self, &mut |_, _| Ok(()))
    }
}

impl Bench<'_> {
    pub(crate) fn compare(&mut self, capture: &Capture, watch: Watch<'_>) -> Result<Report> {
        let mut report = Report::new(&capture.folder);
        report.left_out = self.left_out(capture)?;
        self.play(&capture.scene, &mut capture.moments.iter(), false, &mut |judge, step| {
            match step {
                Step::Frame { original, port, difference } if report.add_frame(difference) => {
                    report.images =
                        Some([original.clone(), port.clone(), judge.amplified(original, port)]);
                }
                Step::Array { difference, .. } => report.add_array(difference),
                _ => {}
            }
            watch(judge, step)
        })?;
        if let Some(frame) = report.first_differing_frame() {
            report.hints = hints::find(self, capture, frame)?;
        }
        Ok(report)
    }

    /// Says what the scene keeps out of the comparison, and refuses a capture with nothing left.
    fn left_out(&self, Capture { scene, moments, folder }: &Capture) -> Result<Vec<String>> {
        let [width, height] = scene.stage().size_in_pixels().map(|side| side as usize);
        // The pixels and the rectangles that each picture loses.
        let pictures = moments.iter().filter(|(_, moment)| moment.picture.is_some());
        let loss = |(&frame, _)| {
            (Judge::new(scene, frame, self.limits).ignored_pixels(), scene.ignore_in(frame).count())
        };
        let losses = Vec::from_iter(pictures.map(loss));
        let [least, most] =
            [losses.iter().min(), losses.iter().max()].map(|loss| *loss.unwrap_or(&(0, 0)));
        if least.0 == width * height && moments.values().all(|moment| moment.arrays.is_empty()) {
            let problem = "`ignore` covers every pixel and there are no state arrays, so nothing can be compared";
            return Err(Error::invalid(problem).at(folder.display()));
        }
        let rectangles = (most.1 > 0).then(|| {
            let percent = 100.0 * most.0 as f64 / (width * height) as f64;
            let (pixels, rectangles) = (counted(most.0, "pixel"), counted(most.1, "rectangle"));
            let up_to = if least == most { "" } else { "up to " };
            format!("{up_to}{pixels} ({percent:.1}%) in {rectangles}, by `ignore`")
        });
        let bits = scene.color_bits().filter(|bits| *bits != [8; 3]).map(|[red, green, blue]| {
            format!("all but the top {red}, {green} and {blue} bits of each pixel, by `color_bits`")
        });
        let stored = scene.left_out.iter().map(|(_, text)| one_line(text));
        Ok(rectangles.into_iter().chain(bits).chain(stored).collect())
    }

    pub(super) fn play(
        &mut self,
        scene: &SceneFile,
        moments: &mut dyn Iterator<Item = (&u32, &Moment)>,
        upside_down: bool,
        watch: Watch<'_>,
    ) -> Result<()> {
        let mut player = Player::new(scene, self.kernel)?;
        for (&frame, moment) in moments {
            let judge = Judge::new(scene, frame, self.limits);
            let original = moment.picture.as_deref().map(decode::open).transpose()?;
            let played = &mut || drop(watch(&judge, Step::Played));
            let port = self.screen.play_to(&mut player, frame, original.is_some(), played)?;
            if let Some((original, port)) = original.zip(port) {
                let original = &if upside_down { original.flipv() } else { original }.into_rgb8();
                let difference = &judge.compare(original, &port.0);
                watch(&judge, Step::Frame { original, port: &port.0, difference })?;
            }
            for file in &moment.arrays {
                let entry = &scene.nodes[file.node];
                let (name, read) = &entry.description.arrays[file.array];
                let (original, port) = (&file.read()?, player.node(file.node).and_then(read));
                let values = port.as_ref().map(Sheet::values);
                let difference = &ArrayDifference::between(
                    frame,
                    [&entry.name, name],
                    original,
                    values,
                    self.limits,
                );
                watch(&judge, Step::Array { original, port: port.as_ref(), difference })?;
            }
        }
        Ok(())
    }
}
