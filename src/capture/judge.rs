//! Deciding which pixels of a frame are wrong.

use super::pixels::Pixels;
use super::{FrameDifference, Limits};
use crate::base::{MAX_SIDE, Stage, Vec2};
use crate::scene_file::SceneFile;
use image::{Rgb, RgbImage};

/// The side of a dither pattern's square, in pixels.
const DITHER: u32 = 4;

/// The colours of the amplified difference.
const WRONG_SIZE: Rgb<u8> = Rgb([255, 255, 0]);
const LIGHT_STRIPE: Rgb<u8> = Rgb([60, 110, 220]);
const DARK_STRIPE: Rgb<u8> = Rgb([20, 35, 80]);
const LIGHTEST_GREY: u8 = 160;

/// The limits, together with what a scene leaves out of one frame.
pub(crate) struct Judge {
    pub(crate) limits: Limits,
    pub(super) frame: u32,
    /// How many levels lie between two values that the original's buffer could hold, in each channel.
    /// It is `None` for a buffer of 8 bits.
    steps: Option<[u8; 3]>,
    ignored: Option<Pixels>,
}

impl Judge {
    pub(crate) fn new(scene: &SceneFile, frame: u32, limits: Limits) -> Self {
        let steps = scene.short_color_bits().map(|bits| bits.map(|bits| 1 << (8 - bits)));
        Self { limits, frame, steps, ignored: ignored_in(scene, frame) }
    }

    pub(super) fn ignored_pixels(&self) -> u64 {
        self.ignored.as_ref().map_or(0, Pixels::count)
    }

    fn ignores(&self, x: usize, y: usize) -> bool {
        self.ignored.as_ref().is_some_and(|ignored| ignored.has(x, y))
    }

    /// Returns `pixels` without the ignored ones.
    pub(super) fn compared(&self, mut pixels: Pixels) -> Pixels {
        if let Some(ignored) = &self.ignored {
            pixels.remove(ignored);
        }
        pixels
    }

    /// The pixels at which two pictures of the same size differ by more than the limit, ignored ones too.
    pub(super) fn apart(&self, a: &RgbImage, b: &RgbImage) -> Pixels {
        let mut apart = Pixels::none(a.dimensions().into());
        let mut gaps = Vec::new();
        for (y, row_a, row_b) in unequal_rows(a, b) {
            let marks = apart.row_mut(y);
            find_gaps(row_a, row_b, &mut gaps);
            // This loop has no branch, so the compiler can vectorise it.
            for (mark, &[red, green, blue]) in marks.iter_mut().zip(gaps.as_chunks().0) {
                *mark = red.max(green).max(blue) > self.limits.levels;
            }
            if self.steps.is_some() {
                for (x, mark) in marks.iter_mut().enumerate() {
                    *mark = *mark && !self.is_due_to_few_bits(a, b, x as u32, y as u32);
                }
            }
        }
        apart
    }

    /// Whether a buffer of fewer than 8 bits a channel explains the difference at this pixel.
    ///
    /// Such a buffer rounds or dithers at each draw. That can move one pixel by two of the buffer's steps,
    /// but moves the mean of a few pixels by one step at most.
    fn is_due_to_few_bits(&self, a: &RgbImage, b: &RgbImage, x: u32, y: u32) -> bool {
        let Some(steps) = self.steps else { return false };
        (0..3).all(|channel| {
            let step = steps[channel];
            let in_a = a[(x, y)][channel];
            let in_b = b[(x, y)][channel];
            if self.limits.exact {
                return in_a / step == in_b / step;
            }
            let gap = in_a.abs_diff(in_b);
            gap <= self.limits.levels
                || gap <= 2 * step && mean_gap(a, b, [x, y], channel, 2 * step) <= f32::from(step)
        })
    }

    /// Measures a frame as a whole, and returns its wrong pixels too. It gives no verdict yet, unless
    /// the two have different sizes.
    pub(super) fn measure(
        &self,
        original: &RgbImage,
        port: &RgbImage,
    ) -> (FrameDifference, Pixels) {
        let size: [u32; 2] = port.dimensions().into();
        let mut found = FrameDifference { frame: self.frame, ..FrameDifference::default() };
        if original.dimensions() != port.dimensions() {
            found.differs = true;
            found.wrong_size = Some([original.dimensions().into(), size]);
            found.squared_error = f64::INFINITY;
            return (found, Pixels::none(size));
        }

        let mut squares = 0;
        let mut gaps = Vec::new();
        for (y, theirs, ours) in unequal_rows(original, port) {
            find_gaps(theirs, ours, &mut gaps);
            self.zero_ignored_gaps(y, &mut gaps);
            squares += u64::from(sum_of_squares(&gaps));

            let largest = gaps.iter().copied().fold(0, u8::max);
            if largest > found.largest_difference {
                let byte = gaps.iter().position(|&gap| gap == largest).unwrap_or(0);
                found.largest_difference = largest;
                found.x = (byte / 3) as u32;
                found.y = y as u32;
            }
        }

        let wrong = self.compared(self.apart(original, port));
        found.pixels_ignored = self.ignored_pixels();
        found.pixels_compared = (port.len() / 3) as u64 - found.pixels_ignored;
        found.pixels_over = wrong.count();
        found.is_of_short_buffer = self.steps.is_some();
        let compared = found.pixels_compared.max(1) as f64;
        found.percent_over = 100.0 * found.pixels_over as f64 / compared;
        found.squared_error = squares as f64 / (255.0 * 255.0 * compared);
        (found, wrong)
    }

    /// Makes the ignored pixels of row `y` count as equal.
    fn zero_ignored_gaps(&self, y: usize, gaps: &mut [u8]) {
        let Some(ignored) = &self.ignored else { return };
        for (x, pixel) in gaps.as_chunks_mut().0.iter_mut().enumerate() {
            if ignored.has(x, y) {
                *pixel = [0; 3];
            }
        }
    }

    /// Draws the difference of two pictures: black where they are equal, grey within the limit, red to
    /// yellow over it, and striped blue where ignored. It is all yellow if their sizes differ.
    pub(crate) fn amplified(&self, original: &RgbImage, port: &RgbImage) -> RgbImage {
        if original.dimensions() != port.dimensions() {
            return RgbImage::from_pixel(port.width(), port.height(), WRONG_SIZE);
        }
        let wrong = self.apart(original, port);
        RgbImage::from_fn(port.width(), port.height(), |x, y| {
            let levels = levels_between(original[(x, y)].0, port[(x, y)].0);
            if self.ignores(x as usize, y as usize) {
                if (x + y) % 8 < 3 { LIGHT_STRIPE } else { DARK_STRIPE }
            } else if wrong.has(x as usize, y as usize) {
                Rgb([255, levels.saturating_mul(3), 0])
            } else {
                Rgb([levels.saturating_mul(40).min(LIGHTEST_GREY); 3])
            }
        })
    }
}

/// The pixels that `ignore` covers in a frame. It is `None` if no rectangle is in force.
fn ignored_in(scene: &SceneFile, frame: u32) -> Option<Pixels> {
    let stage = scene.stage();
    let mut ignored = None;
    for rect in scene.ignore_in(frame) {
        let ignored = ignored.get_or_insert_with(|| Pixels::none(stage.size_in_pixels()));
        let [left, bottom] = pixel_past(rect.origin, stage);
        let [right, top] = pixel_past(rect.origin + rect.size, stage);
        for y in top..bottom {
            ignored.row_mut(y)[left..right.max(left)].fill(true);
        }
    }
    ignored
}

/// The column and row of the first pixel whose centre is right of and below `corner`, a scene point.
fn pixel_past(corner: Vec2, stage: &Stage) -> [usize; 2] {
    let size = Vec2::from(stage.size_in_pixels().map(|side| side as f32));
    let pixel = (stage.fraction_of(corner) * size - 0.5).ceil();
    pixel.clamp(Vec2::ZERO, size).to_array().map(|pixel| pixel as usize)
}

/// The largest difference in any channel.
pub(super) fn levels_between(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// Yields the y and both versions of each row that differs. Most rows are identical, and comparing them
/// whole is far quicker than pixel by pixel.
fn unequal_rows<'a>(
    a: &'a RgbImage,
    b: &'a RgbImage,
) -> impl Iterator<Item = (usize, &'a [u8], &'a [u8])> {
    let row_bytes = 3 * a.width() as usize;
    let rows = a.chunks(row_bytes).zip(b.chunks(row_bytes)).enumerate();
    rows.filter(|(_, (a, b))| a != b).map(|(y, (a, b))| (y, a, b))
}

/// Fills `gaps` with the difference in each channel of each pixel of two rows.
fn find_gaps(a: &[u8], b: &[u8], gaps: &mut Vec<u8>) {
    gaps.clear();
    gaps.extend(a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)));
}

fn sum_of_squares(gaps: &[u8]) -> u32 {
    // Even the longest row's sum fits in a `u32`. Overflow checks would make the loop ten times slower.
    const _: () = assert!(3 * MAX_SIDE as u64 * 255 * 255 <= u32::MAX as u64);
    gaps.iter().fold(0, |sum, &gap| sum.wrapping_add(u32::from(gap) * u32::from(gap)))
}

/// The absolute mean difference in the dither's square around a pixel. Pixels that are more than
/// `most` apart are wrong by themselves, and are left out so as not to spoil their neighbours.
fn mean_gap(a: &RgbImage, b: &RgbImage, [x, y]: [u32; 2], channel: usize, most: u8) -> f32 {
    let left = x - x % DITHER;
    let top = y - y % DITHER;
    let mut sum = 0;
    let mut count = 0;
    for y in top..a.height().min(top + DITHER) {
        for x in left..a.width().min(left + DITHER) {
            let gap = i32::from(a[(x, y)][channel]) - i32::from(b[(x, y)][channel]);
            if gap.abs() <= most.into() {
                sum += gap;
                count += 1;
            }
        }
    }
    sum.abs() as f32 / count as f32
}
