//! Playing a capture's scene, and checking each frame and array in turn.

use super::report::Verdict;
use super::screen::Screen;
use super::water::{Still, flood_of_splashes, waters};
use super::{ArrayDifference, Capture, FrameDifference, Judge, Limits, Report, counted};
use crate::base::{Error, Result, one_line};
use crate::platform::Frame;
use crate::scene::Kernel;
use crate::scene_file::{Description, Player, Sheet};
use image::RgbImage;

/// Each costs another run of the scene.
const MOST_FROZEN: usize = 16;
const UNCHECKED: &str = "no moving water was checked, though the scene should have some; record for \
    longer, ignore less, lower the limits, or record the water alone";

/// What a comparison has just done, for those who show it.
pub(crate) enum Step<'a> {
    Played,
    Frame { original: &'a RgbImage, port: &'a RgbImage, difference: &'a FrameDifference },
    Array { original: &'a [f32], port: Option<&'a Sheet<f32>>, difference: &'a ArrayDifference },
}

impl Step<'_> {
    pub(super) fn stop_if_different(&self) -> Result<()> {
        let differs = matches!(self, Self::Frame { difference, .. } if difference.differs)
            || matches!(self, Self::Array { difference, .. } if difference.differs);
        ensure!(!differs, "it differs");
        Ok(())
    }
}

pub(crate) type Watch<'a> = &'a mut dyn FnMut(&Judge, Step<'_>) -> Result<()>;

/// How scenes are played and judged.
pub(crate) struct Comparer {
    pub(crate) limits: Limits,
    pub(crate) kernel: Kernel,
    pub(crate) screen: Screen,
}

impl Comparer {
    /// The verdict, without its causes. One moving node does not vouch for another, so a match is
    /// played again with each water frozen in turn. One that is not missed then was not checked.
    pub(crate) fn judge(&mut self, capture: &Capture, watch: Watch<'_>) -> Result<Report> {
        let (mut report, nodes) = (self.compare(capture, watch)?, &capture.scene.nodes);
        if report.verdict != Verdict::Match || waters(&capture.scene).nth(1).is_none() {
            return Ok(report);
        }
        let is_water = |it: &Description| it.on_touch.is_some() || !it.arrays.is_empty();
        let all: Vec<_> = (0..nodes.len()).filter(|&it| is_water(&nodes[it].description)).collect();
        let others = all.len().saturating_sub(MOST_FROZEN);
        let mut unchecked = all[..all.len() - others].to_vec();
        unchecked.retain(|&node| {
            let frozen = Capture { scene: capture.scene.with_frozen(node), ..capture.clone() };
            self.compare(&frozen, &mut |_, step| step.stop_if_different()).is_ok()
        });
        for name in unchecked.iter().map(|&node| nodes[node].name.escape_debug()) {
            report.left_out.push(format!("`{name}`, which moves in nothing that was kept"));
        }
        if others > 0 {
            report.left_out.push(format!("whether each of the last {others} waters was checked"));
        }
        if unchecked == all && !all.is_empty() {
            (report.verdict, report.not_compared) = (Verdict::Error, Some(UNCHECKED.to_owned()));
        }
        Ok(report)
    }

    /// The verdict on the scene as a whole.
    pub(super) fn compare(&mut self, capture: &Capture, watch: Watch<'_>) -> Result<Report> {
        let scene = &capture.scene;
        let mut report = Report::new(&capture.folder, self.limits);
        report.left_out = self.left_out(capture)?;
        let kernel = scene.kernel_in_words(self.kernel);
        report.notes.extend(kernel.contains('(').then(|| format!("the kernel is {kernel}")));
        let mut still = Still::new(scene, self.kernel)?;
        if let Some((frame, path)) = capture.pictures().nth(1) {
            let judge = Judge::new(scene, frame, self.limits);
            still.look_ahead(&mut self.screen, &judge, &capture.open_picture(path)?)?;
        }

        let (mut player, mut worst) = (Player::new(scene, self.kernel)?, None);
        for (&frame, moment) in capture.moments.iter() {
            let judge = Judge::new(scene, frame, self.limits);
            let original =
                moment.picture.as_ref().map(|path| capture.open_picture(path)).transpose()?;
            let played = &mut || drop(watch(&judge, Step::Played));
            let port = self.screen.play_to(&mut player, frame, original.is_some(), played)?;
            still.go_to(frame)?;
            for file in &moment.arrays {
                let (original, port, difference) = &file.compare(&player, &judge)?;
                report.add_array(difference, file.node);
                if let Some(port) = port {
                    still.add_array(&judge, file.node, file.array, port.values());
                }
                watch(&judge, Step::Array { original, port: port.as_ref(), difference })?;
            }
            if let Some((original, Frame(port))) = original.zip(port) {
                let difference =
                    &still.compare_frame(&mut self.screen, &judge, &original, &port)?;
                let samples: &[u8] = &original;
                report.blank_frames += usize::from(samples[3..] == samples[..samples.len() - 3]);
                watch(&judge, Step::Frame { original: &original, port: &port, difference })?;
                if report.add_frame(difference) {
                    worst = Some((judge, original, port));
                }
            }
        }
        report.images = worst.map(|(judge, original, port)| {
            let difference = judge.amplified(&original, &port);
            [original, port, difference]
        });
        report.water = still.water;
        (report.verdict, report.not_compared) = verdict(capture, &report);
        Ok(report)
    }

    /// Says what the scene keeps out of the comparison, and refuses a capture with nothing left.
    fn left_out(&self, capture: &Capture) -> Result<Vec<String>> {
        let Capture { scene, moments, folder, .. } = capture;
        let [width, height] = scene.stage().size_in_pixels().map(|side| side as usize);
        // The pixels and the rectangles that each picture loses.
        let loss = |(frame, _)| {
            (Judge::new(scene, frame, self.limits).ignored_pixels(), scene.ignore_in(frame).count())
        };
        let losses: Vec<_> = capture.pictures().map(loss).collect();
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

/// Only moving water can match. Where there was none to check, it also gives the reason.
fn verdict(Capture { scene, .. }: &Capture, report: &Report) -> (Verdict, Option<String>) {
    let should_move = report.water.moving_pixels > 0
        || !scene.left_out.is_empty()
        || scene.events.iter().any(|event| !scene.only_arranges(event));
    let (verdict, why) = if report.first_differing_frame().is_some() {
        return (Verdict::Differs, None);
    } else if let Some(count) = flood_of_splashes(scene) {
        let why = format!(
            "{count} splashes, several in most frames, steer the waves; wrap all that changes the \
             heights in the recorded step"
        );
        (Verdict::Error, why)
    } else if report.water.is_checked() {
        return (Verdict::Match, None);
    } else if should_move {
        (Verdict::Error, UNCHECKED.to_owned())
    } else {
        (Verdict::Still, "no water moves in it".to_owned())
    };
    (verdict, Some(why))
}
