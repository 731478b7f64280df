//! Playing a capture's scene, and checking each frame and array in turn.

use super::pixels::Pixels;
use super::read::Moment;
use super::report::Verdict;
use super::still::Still;
use super::water::Waters;
use super::{ArrayDifference, Capture, FrameDifference, Judge, Limits, Report, Screen};
use super::{counted, splashes};
use crate::base::{Error, Result, one_line};
use crate::platform::Frame;
use crate::scene::Kernel;
use crate::scene_file::{Frozen, Player, SceneFile, Sheet};
use image::RgbImage;
use std::collections::BTreeSet;

const UNCHECKED: &str = "no moving water was checked, though the scene should have some; record for \
    longer, ignore less, lower the limits, or record the water alone";

/// What a comparison has just done. It is passed to a [`Watch`] callback, which can display progress.
pub(crate) enum Step<'a> {
    Played,
    Frame { original: &'a RgbImage, port: &'a RgbImage, difference: &'a FrameDifference },
    Array { original: &'a [f32], port: Option<&'a Sheet<f32>>, difference: &'a ArrayDifference },
}

pub(crate) type Watch<'a> = &'a mut dyn FnMut(&Judge, Step<'_>);

/// How scenes are played and judged.
pub(crate) struct Comparer {
    pub(crate) limits: Limits,
    pub(crate) kernel: Kernel,
    pub(crate) screen: Screen,
}

impl Comparer {
    /// Compares a whole capture. It does not search for the cause of a difference.
    pub(crate) fn judge(&mut self, capture: &Capture, watch: Watch<'_>) -> Result<Report> {
        let mut check = Check::new(capture, self.limits, self.kernel)?;
        while check.step(capture, &mut self.screen, watch)?.is_some() {}
        check.conclude(capture)
    }
}

/// How much of one picture `ignore` covers. Losses are ordered by their pixel counts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Loss {
    pixels: u64,
    rectangles: usize,
}

/// The frame that is furthest from the capture's, with the judge that measured it.
struct WorstFrame {
    judge: Judge,
    original: RgbImage,
    port: RgbImage,
}

/// A comparison that is under way. The capture may grow between two steps.
pub(crate) struct Check {
    limits: Limits,
    kernel: Kernel,
    player: Player,
    /// The same scene with all its water frozen.
    still: Still,
    waters: Waters,
    /// The results so far. `conclude` adds the verdict to a copy.
    report: Report,
    /// The smallest and the largest loss among the pictures so far.
    losses: Option<[Loss; 2]>,
    worst: Option<WorstFrame>,
}

impl Check {
    pub(crate) fn new(capture: &Capture, limits: Limits, kernel: Kernel) -> Result<Self> {
        Ok(Self {
            limits,
            kernel,
            player: Player::new(&capture.scene, kernel)?,
            still: Still::new(&capture.scene, kernel, Frozen::AllWater)?,
            waters: Waters::default(),
            report: Report::new(&capture.folder, limits),
            losses: None,
            worst: None,
        })
    }

    pub(crate) fn first_differing_frame(&self) -> Option<u32> {
        self.report.first_differing_frame()
    }

    /// The frames so far whose picture or state differs.
    pub(crate) fn differing_frames(&self) -> &BTreeSet<u32> {
        &self.report.differing_frames
    }

    /// The first frame that has something to check, and has not been played.
    pub(crate) fn next<'a>(&self, capture: &'a Capture) -> Option<(u32, &'a Moment)> {
        let (&frame, moment) = capture.moments.range(self.player.next_frame()..).next()?;
        Some((frame, moment))
    }

    pub(crate) fn has_not_started(&self, frame: u32) -> bool {
        self.player.next_frame() <= frame
    }

    /// Whether any array file of `moment` is shorter than the port's current array, as a half-written one is.
    pub(crate) fn expects_more_of(&self, moment: &Moment) -> bool {
        moment.arrays.iter().any(|file| {
            let bytes = file.path.metadata().map_or(0, |found| found.len());
            let ours = file.in_port(&self.player).map_or(0, |sheet| size_of_val(sheet.values()));
            bytes < ours as u64
        })
    }

    /// Checks the [next](Self::next) frame, and returns its number. If a file cannot be read, nothing
    /// has been played, so the step can be tried again.
    pub(crate) fn step(
        &mut self,
        capture: &Capture,
        screen: &mut Screen,
        watch: Watch<'_>,
    ) -> Result<Option<u32>> {
        let Some((frame, moment)) = self.next(capture) else { return Ok(None) };

        // Every file is read before anything is played.
        let original = match &moment.picture {
            Some(path) => Some(capture.open_picture(path)?),
            None => None,
        };
        let arrays = moment.arrays.iter().map(|file| file.read()).collect::<Result<Vec<_>>>()?;

        // The port and its frozen copy are played together, since their difference is the moving water.
        let scene = &capture.scene;
        let judge = Judge::new(scene, frame, self.limits);
        self.player.catch_up_with(scene);
        self.still.player.catch_up_with(scene);
        let played = &mut || watch(&judge, Step::Played);
        let port = screen.play_to(&mut self.player, frame, original.is_some(), played)?;
        self.still.go_to(frame, original.is_some(), screen)?;
        self.waters.go_to(frame, scene);

        for (file, original) in moment.arrays.iter().zip(&arrays) {
            let (port, difference) = file.compare(original, &self.player, &judge);
            self.report.add_array(&difference, file.node);
            if let Some(port) = &port {
                self.waters.add_array(file, port.values(), &self.still, &judge);
            }
            watch(&judge, Step::Array { original, port: port.as_ref(), difference: &difference });
        }

        if let (Some(original), Some(Frame(port))) = (original, port) {
            let difference = self.check_picture(&original, &port, &judge, screen)?;
            watch(
                &judge,
                Step::Frame { original: &original, port: &port, difference: &difference },
            );
            let rectangles = scene.ignore_in(frame).count();
            self.note_loss(Loss { pixels: difference.pixels_ignored, rectangles });
            if is_of_one_colour(&original) {
                self.report.blank_frames += 1;
            }
            if self.report.add_frame(&difference) {
                self.worst = Some(WorstFrame { judge, original, port });
            }
        }
        Ok(Some(frame))
    }

    /// Compares the two pictures of a frame, decides whether they differ, and notes which water moved.
    fn check_picture(
        &mut self,
        original: &RgbImage,
        port: &RgbImage,
        judge: &Judge,
        screen: &mut Screen,
    ) -> Result<FrameDifference> {
        let (mut found, mut wrong) = judge.measure(original, port);
        let moved = self.still.moved_in(port, judge);
        if !self.report.has_movement_in_capture {
            self.report.has_movement_in_capture = found.wrong_size.is_some()
                || judge.compared(self.still.moved_in(original, judge)).count() > 0;
        }
        let shows_movement = self.waters.add_picture(&moved, judge, found.pixels_compared);

        // The original's water may move where the port's lies still, so a wrong pixel counts as moving
        // if it is anywhere on the water, or next to it.
        let mut moving = judge.compared(moved);
        if found.pixels_over > 0 {
            let mut water = self.still.water_at_rest(judge, screen)?;
            water.add(&moving);
            moving.add(&wrong.within(&water.grown()));
            found.solid_blocks = wrong.blocks();
        }
        found.moving_pixels = moving.count();
        found.moving_pixels_over = wrong.within(&moving).count();

        // Differences between drivers are lone pixels or thin lines, so a solid block is never such noise.
        found.differs |= self.limits.is_too_solid(&found);
        if !found.differs && self.is_too_much(&wrong, &moving, &found) {
            // Noise is only plentiful along an edge that lies on pixel centres, so excuse those pixels.
            if self.limits.allows_noise() {
                wrong.remove(&self.still.ties(original, judge, screen)?);
                found.pixels_tied = found.pixels_over - wrong.count();
                found.moving_pixels_over = wrong.within(&moving).count();
            }
            found.differs = self.is_too_much(&wrong, &moving, &found);
        }

        if shows_movement {
            self.waters.credit_picture(port, self.player.file(), self.kernel, judge, screen)?;
        }
        Ok(found)
    }

    fn is_too_much(&self, wrong: &Pixels, moving: &Pixels, found: &FrameDifference) -> bool {
        self.limits.is_too_much_of_frame(wrong.count(), found.pixels_compared)
            || self.limits.is_too_much_of_water(wrong.within(moving).count(), found.moving_pixels)
    }

    fn note_loss(&mut self, loss: Loss) {
        let [least, most] = self.losses.unwrap_or([loss; 2]);
        self.losses = Some([least.min(loss), most.max(loss)]);
    }

    /// The report on the frames that have been checked, with its verdict.
    pub(crate) fn conclude(&self, capture: &Capture) -> Result<Report> {
        let scene = &capture.scene;
        let mut report = self.report.clone();
        report.water = self.waters.totals.clone();
        report.checked = self.waters.checked().clone();

        let has_state = report.worst_array().is_some();
        if !has_state && report.frames.iter().all(FrameDifference::is_all_ignored) {
            let problem = "`ignore` covers every pixel and there are no state arrays, so nothing can be compared";
            return Err(Error::invalid(problem).at(capture.folder.display()));
        }

        report.left_out = self.left_out_by_scene(scene);
        report.images = self.worst.as_ref().map(|WorstFrame { judge, original, port }| {
            [original.clone(), port.clone(), judge.amplified(original, port)]
        });
        if self.kernel == Kernel::Literal && scene.key_that_needs_tuned().is_some() {
            report.notes.push(format!("the kernel is {}", scene.kernel_in_words(self.kernel)));
        }

        if report.first_differing_frame().is_some() {
            report.verdict = Verdict::Differs;
            return Ok(report);
        }

        // Nothing differs, but that only counts as a match if some moving water was checked.
        let checked = self.waters.checked();
        let last_frame = self.player.next_frame().saturating_sub(1);
        let flood =
            checked.iter().find_map(|&node| splashes::too_many_inferred(scene, node, last_frame));
        if flood.is_some() {
            report.verdict = Verdict::Error;
            report.not_compared = flood;
        } else if !checked.is_empty() {
            report.verdict = Verdict::Match;
            report.left_out.extend(self.waters.left_out(scene));
            for &node in checked {
                report.left_out.extend(splashes::unchecked_method(scene, node));
            }
        } else if self.waters.should_move(scene) || !scene.left_out.is_empty() {
            report.verdict = Verdict::Error;
            report.not_compared = Some(UNCHECKED.to_owned());
            report.left_out.extend(self.waters.left_out(scene));
        } else {
            report.verdict = Verdict::Still;
            report.not_compared = Some("no water moves in it".to_owned());
        }
        Ok(report)
    }

    /// A report line for each thing that the scene itself excludes from the comparison.
    fn left_out_by_scene(&self, scene: &SceneFile) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some([least, most]) = self.losses
            && most.rectangles > 0
        {
            let Loss { pixels, rectangles } = most;
            let [width, height] = scene.stage().size_in_pixels().map(f64::from);
            let percent = 100.0 * pixels as f64 / (width * height);
            let up_to = if least == most { "" } else { "up to " };
            let pixels = counted(pixels as usize, "pixel");
            let rectangles = counted(rectangles, "rectangle");
            lines.push(format!("{up_to}{pixels} ({percent:.1}%) in {rectangles}, by `ignore`"));
        }
        if let Some([red, green, blue]) = scene.short_color_bits() {
            lines.push(format!(
                "all but the top {red}, {green} and {blue} bits of each pixel, by `color_bits`"
            ));
        }
        lines.extend(scene.left_out.iter().map(|(_, text)| one_line(text)));
        lines
    }
}

fn is_of_one_colour(picture: &RgbImage) -> bool {
    let levels: &[u8] = picture;
    // Compare each pixel (3 bytes) with the next.
    levels[3..] == levels[..levels.len() - 3]
}
