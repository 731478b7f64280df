//! Premultiplied alpha.

use crate::base::stage::Engine;
use image::RgbaImage;

/// Multiplies each colour by its alpha. cocos2d-x uses a shift, while cocos2d-iphone divides and rounds,
/// so their results can differ by 1.
pub(crate) fn premultiply(engine: Engine, rgba: &mut [u8]) {
    match engine {
        Engine::Cocos2dX => change_colors(rgba, |color, alpha| (color * (alpha + 1)) >> 8),
        Engine::Cocos2dIphone => change_colors(rgba, |color, alpha| (color * alpha + 127) / 255),
    }
}

pub(crate) fn unpremultiplied(mut image: RgbaImage) -> RgbaImage {
    change_colors(&mut image, |color, alpha| ((color * 255 + alpha / 2) / alpha.max(1)).min(255));
    image
}

/// Replaces each red, green and blue value with `change(value, alpha)`.
fn change_colors(rgba: &mut [u8], change: impl Fn(u16, u16) -> u16) {
    for [color @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
        *color = color.map(|channel| change(channel.into(), (*alpha).into()) as u8);
    }
}
