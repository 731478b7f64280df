//! The rules by which a pixel counts as different.

use super::{FrameDifference, Limits};
use crate::base::Vec2;
use crate::scene_file::SceneFile;
use image::{Rgb, RgbImage};

/// The limits, together with what a scene leaves out of one frame.
pub(crate) struct Judge {
    pub(crate) limits: Limits,
    pub(super) frame: u32,
    /// The low bits of each channel that the original's buffer lacked.
    lost_bits: [u8; 3],
    /// For each pixel, top row first. It is empty if none is ignored.
    ignored: Vec<bool>,
}

impl Judge {
    pub(crate) fn new(scene: &SceneFile, number: u32, limits: Limits) -> Self {
        let [width, height] = scene.stage().size_in_pixels();
        let frame = Vec2::new(width as f32, height as f32);
        let mut ignored = Vec::new();
        for rect in scene.ignore_in(number) {
            ignored.resize(width as usize * height as usize, false);
            // The first pixel whose centre is past each side.
            let [[left, bottom], [right, top]] =
                [rect.origin, rect.origin + rect.size].map(|corner| {
                    let pixel = (scene.stage().fraction_of(corner) * frame - 0.5).ceil();
                    pixel.clamp(Vec2::ZERO, frame).to_array().map(|pixel| pixel as usize)
                });
            for y in top..bottom {
                ignored[y * width as usize..][left..right.max(left)].fill(true);
            }
        }
        let lost_bits = scene.color_bits().unwrap_or([8; 3]).map(|bits| 8 - bits);
        Self { limits, frame: number, lost_bits, ignored }
    }

    pub(crate) fn ignored_pixels(&self) -> usize {
        self.ignored.iter().filter(|&&ignored| ignored).count()
    }

    /// `pixel` counts row by row from the top left.
    pub(super) fn ignores(&self, pixel: usize) -> bool {
        self.ignored.get(pixel) == Some(&true)
    }

    /// One step of a short channel covers dropped bits, rounding and an ordered dither.
    pub(super) fn is_over(&self, a: &Rgb<u8>, b: &Rgb<u8>) -> bool {
        a != b
            && (0..3).any(|channel| {
                let (a, b, lost) = (a[channel], b[channel], self.lost_bits[channel]);
                let allowed_steps = u8::from(lost > 0 && !self.limits.exact);
                a.abs_diff(b) > self.limits.levels
                    && (a >> lost).abs_diff(b >> lost) > allowed_steps
            })
    }

    /// The frame as a whole, without regard to what is water.
    pub(super) fn compare(&self, original: &RgbImage, port: &RgbImage) -> FrameDifference {
        let sizes = [original, port].map(|image| <[u32; 2]>::from(image.dimensions()));
        let mut found =
            FrameDifference { frame: self.frame, differs: true, ..FrameDifference::default() };
        if sizes[0] != sizes[1] {
            return FrameDifference { wrong_size: Some(sizes), gap: f64::INFINITY, ..found };
        }
        // Most rows are identical, and comparing them whole is far quicker.
        let (width, mut squares) = (port.width(), 0);
        let row_bytes = 3 * width as usize;
        let rows = (0..).zip(original.chunks(row_bytes).zip(port.chunks(row_bytes)));
        for (y, (original, port)) in rows.filter(|(_, (original, port))| original != port) {
            let pixels = original.as_chunks().0.iter().zip(port.as_chunks().0);
            for (x, (&original, &port)) in (0..).zip(pixels) {
                if original == port || self.ignores((y * width + x) as usize) {
                    continue;
                }
                found.pixels_over += u64::from(self.is_over(&Rgb(original), &Rgb(port)));
                let levels = levels_between(&Rgb(original), &Rgb(port));
                squares +=
                    (0..3).map(|it| u64::from(original[it].abs_diff(port[it])).pow(2)).sum::<u64>();
                if levels > found.largest_difference {
                    (found.largest_difference, found.x, found.y) = (levels, x, y);
                }
            }
        }
        let compared = port.len() / 3 - self.ignored_pixels();
        found.pixels_compared = compared as u64;
        found.percent_over = 100.0 * found.pixels_over as f64 / compared.max(1) as f64;
        found.gap = squares as f64 / (255.0 * 255.0 * compared.max(1) as f64);
        found.differs = self.limits.is_too_much_of_frame(found.pixels_over, found.pixels_compared);
        found
    }

    /// Black where they are equal, grey within the limit, from red to yellow over it, and striped
    /// blue where they are not compared.
    pub(crate) fn amplified(&self, original: &RgbImage, port: &RgbImage) -> RgbImage {
        RgbImage::from_fn(port.width(), port.height(), |x, y| {
            let (ours, is_ignored) = (&port[(x, y)], self.ignores((y * port.width() + x) as usize));
            Rgb(match original.get_pixel_checked(x, y) {
                _ if is_ignored && (x + y) % 8 < 3 => [60, 110, 220],
                _ if is_ignored => [20, 35, 80],
                Some(theirs) if !self.is_over(theirs, ours) => {
                    [levels_between(theirs, ours).saturating_mul(40).min(160); 3]
                }
                Some(theirs) => [255, levels_between(theirs, ours).saturating_mul(3), 0],
                None => [255, 255, 0],
            })
        })
    }
}

pub(super) fn levels_between(a: &Rgb<u8>, b: &Rgb<u8>) -> u8 {
    a.0.iter().zip(b.0).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}
