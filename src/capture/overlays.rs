//! Finding labels, buttons and the like: differences that stay put while the water moves.

use super::judge::{Judge, levels_between};
use crate::base::{Rect, Stage, Vec2};
use image::RgbImage;

const MOST_RECTANGLES: usize = 6;
const LARGEST_SHARE_OF_FRAME: f32 = 0.25;
/// Differences that are nearer than this share of the frame's width belong to one rectangle.
const GAP: f32 = 0.04;

/// A difference of this many levels or fewer may be rounding.
const FAINT: u8 = 8;

/// What has been seen of one pixel so far.
#[derive(Clone, Copy, Default)]
struct Pixel {
    ever_over: bool,
    ever_faint: bool,
    original_changed: bool,
    port_changed: bool,
}

#[derive(Default)]
pub(super) struct Overlays {
    /// The first original and port.
    first: Option<[RgbImage; 2]>,
    frames: usize,
    pixels: Vec<Pixel>,
}

/// The least and the greatest x and y, in pixels from the top left.
type Span = [Vec2; 2];

impl Overlays {
    pub(super) fn add(&mut self, judge: &Judge, original: &RgbImage, port: &RgbImage) {
        if original.dimensions() != port.dimensions() {
            return;
        }
        let [first_original, first_port] =
            self.first.get_or_insert_with(|| [original.clone(), port.clone()]);
        self.frames += 1;
        self.pixels.resize(port.pixels().len(), Pixel::default());
        for ((x, y, theirs), pixel) in original.enumerate_pixels().zip(&mut self.pixels) {
            let is_over = !judge.ignores((y * port.width() + x) as usize)
                && judge.is_over(theirs, &port[(x, y)]);
            pixel.ever_over |= is_over;
            pixel.ever_faint |= !is_over || levels_between(theirs, &port[(x, y)]) <= FAINT;
            pixel.original_changed |= levels_between(theirs, &first_original[(x, y)]) > FAINT;
            pixel.port_changed |= levels_between(&port[(x, y)], &first_port[(x, y)]) > FAINT;
        }
    }

    /// A few rectangles of the stage that hold the differences, if those look like overlays. One
    /// frame cannot show that anything stays put.
    pub(super) fn rectangles(&self, stage: &Stage) -> Option<Vec<Rect>> {
        let [_, port] = self.first.as_ref().filter(|_| self.frames > 1)?;
        let frame = Vec2::new(port.width() as f32, port.height() as f32);
        let placed = || {
            port.enumerate_pixels().map(|(x, y, _)| Vec2::new(x as f32, y as f32)).zip(&self.pixels)
        };
        let is_in = |[low, high]: &Span, at: Vec2| at.cmpge(*low).all() && at.cmple(*high).all();

        let mut spans =
            gather(placed().filter(|(_, pixel)| pixel.ever_over).map(|(at, _)| at), GAP * frame.x)?;
        // An overlay has a good part that is off in every frame, and always has the same colour.
        spans.retain(|span| {
            let over = || placed().filter(|(at, pixel)| pixel.ever_over && is_in(span, *at));
            5 * over().filter(|(_, pixel)| !pixel.ever_faint && !pixel.original_changed).count()
                > over().count()
        });
        let area: f32 = spans.iter().map(|[low, high]| (high - low + 1.0).element_product()).sum();
        // Rectangles that hid most of the port's movement would hide a missing effect.
        let moving = || placed().filter(|(_, pixel)| pixel.port_changed);
        let hidden = moving().filter(|(at, _)| spans.iter().any(|span| is_in(span, *at))).count();
        let is_plausible = (1..=MOST_RECTANGLES).contains(&spans.len())
            && area <= LARGEST_SHARE_OF_FRAME * frame.element_product()
            && 2 * hidden <= moving().count();

        let on_stage = |[low, high]: Span| {
            let [a, b] = [low - 1.0, high + 2.0].map(|pixel| stage.point_at(pixel / frame));
            Rect { origin: a.min(b).floor(), size: a.max(b).ceil() - a.min(b).floor() }
        };
        is_plausible.then(|| spans.into_iter().map(on_stage).collect())
    }
}

/// Joins points into spans that are more than `gap` apart. It gives up on widely scattered ones.
fn gather(points: impl Iterator<Item = Vec2>, gap: f32) -> Option<Vec<Span>> {
    let mut spans: Vec<Span> = Vec::new();
    for point in points {
        let [mut low, mut high] = [point; 2];
        while let Some(near) =
            spans.iter().position(|span| (span[0] - high).max(low - span[1]).max_element() <= gap)
        {
            let span = spans.swap_remove(near);
            (low, high) = (low.min(span[0]), high.max(span[1]));
        }
        spans.push([low, high]);
        if spans.len() > 10 * MOST_RECTANGLES {
            return None;
        }
    }
    Some(spans)
}
