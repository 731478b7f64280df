//! The verdict on a capture: playing it, and saying what was left out and why it may differ.

use super::play::{Comparer, Run, Watch};
use super::report::counted;
use super::screen::{NoScreen, Screen};
use super::{Capture, Judge, Limits, Report, causes};
use crate::base::error::one_line;
use crate::base::{Error, Result};
use crate::platform::Headless;
use crate::scene::Kernel;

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
        Comparer { limits, kernel, screen }.compare(self, &mut |_, _| Ok(()))
    }
}

impl Comparer<'_> {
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
        let losses: Vec<_> = pictures.map(loss).collect();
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
}
