//! Playing a capture's scene, and checking each frame and array in turn.

use super::judge::Judge;
use super::read::Moment;
use super::report::counted;
use super::screen::{NoScreen, Screen};
use super::water::Still;
use super::{ArrayDifference, Capture, FrameDifference, Limits, Report, causes};
use crate::base::error::one_line;
use crate::base::texture::decode;
use crate::base::{Error, Result};
use crate::platform::{Frame, Headless};
use crate::render::Renderer;
use crate::scene::Kernel;
use crate::scene_file::{Player, SceneFile, Sheet};
use image::RgbImage;

/// What a comparison has just done, for those who show it.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the report shows it all"))]
pub(crate) enum Step<'a> {
    Played,
    Frame { original: &'a RgbImage, port: &'a RgbImage, difference: &'a FrameDifference },
    Array { original: &'a [f32], port: Option<&'a Sheet<f32>>, difference: &'a ArrayDifference },
}

pub(crate) type Watch<'a> = &'a mut dyn FnMut(&Judge, Step<'_>) -> Result<()>;

/// One playing of a scene against some of a capture's moments.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) scene: &'a SceneFile,
    pub(super) moments: &'a [(&'a u32, &'a Moment)],
    pub(super) upside_down: bool,
    /// Quick, and good enough to choose between causes. It does not measure the water.
    pub(super) is_rough: bool,
}

/// A rough run draws nothing until this many frames before its first moment.
const RUN_UP: u32 = 60;

/// How scenes are played and judged.
pub(crate) struct Bench<'a> {
    pub(crate) limits: Limits,
    pub(crate) kernel: Kernel,
    pub(crate) screen: &'a mut dyn Screen,
}

impl Capture {
    /// Plays the scene under the literal kernel, and compares every frame and array.
    ///
    /// A difference is in the report. So is a run that checked no water; see
    /// [`Report::not_compared`]. An error means that the capture could not be played or read.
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
        let (left_out, moments) = (self.left_out(capture)?, Vec::from_iter(&capture.moments));
        let run =
            Run { scene: &capture.scene, moments: &moments, upside_down: false, is_rough: false };
        let mut report = self.play(run, watch)?;
        (report.capture, report.left_out) = (capture.folder.display().to_string(), left_out);
        match report.first_differing_frame() {
            Some(frame) => report.hints = Vec::from_iter(causes::find(self, run, &report, frame)?),
            None => report.not_compared = report.water.why_unchecked(&capture.scene),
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

    pub(super) fn play(&mut self, run: Run<'_>, watch: Watch<'_>) -> Result<Report> {
        let Run { scene, moments, upside_down, is_rough } = run;
        let mut player = Player::new(scene, if is_rough { Kernel::Tuned } else { self.kernel })?;
        let mut still = (!is_rough).then(|| Still::new(scene, self.kernel)).transpose()?;
        let start = moments.first().filter(|_| is_rough).map_or(0, |(frame, _)| **frame);
        while player.next_frame() < start.saturating_sub(RUN_UP) {
            player.update()?;
            player.scene_mut().draw(&mut Renderer::null())?;
        }

        let (mut report, mut worst) = (Report::default(), None);
        for &(&frame, moment) in moments {
            let judge = Judge::new(scene, frame, self.limits);
            let original = moment.picture.as_deref().map(decode::open).transpose()?;
            let played = &mut || drop(watch(&judge, Step::Played));
            let port = self.screen.play_to(&mut player, frame, original.is_some(), played)?;
            still.iter_mut().try_for_each(|still| still.go_to(frame))?;
            for file in &moment.arrays {
                let entry = &scene.nodes[file.node];
                let (name, read) = &entry.description.arrays[file.array];
                let (original, port) = (&file.read()?, player.node(file.node).and_then(read));
                let (names, values) = ([&*entry.name, name], port.as_ref().map(Sheet::values));
                let difference =
                    &ArrayDifference::between(frame, names, original, values, self.limits);
                report.add_array(difference, original.len());
                if let Some((still, values)) = still.as_mut().zip(values) {
                    still.add_array(&judge, file.node, file.array, values);
                }
                watch(&judge, Step::Array { original, port: port.as_ref(), difference })?;
            }
            if let Some((original, Frame(port))) = original.zip(port) {
                let original = if upside_down { original.flipv() } else { original }.into_rgb8();
                let difference = &judge.compare(&original, &port);
                let samples: &[u8] = &original;
                report.blank_frames += usize::from(samples[3..] == samples[..samples.len() - 3]);
                still
                    .iter_mut()
                    .try_for_each(|still| still.add_frame(self.screen, &judge, &port))?;
                watch(&judge, Step::Frame { original: &original, port: &port, difference })?;
                if report.add_frame(difference) && !is_rough {
                    worst = Some((judge, original, port));
                }
            }
            if let Some(Still { water, .. }) = &still {
                report.began_well |= report.distance == 0.0 && water.is_checked();
            }
        }
        report.images = worst.map(|(judge, original, port)| {
            let difference = judge.amplified(&original, &port);
            [original, port, difference]
        });
        report.water = still.map(|still| still.water).unwrap_or_default();
        Ok(report)
    }
}
