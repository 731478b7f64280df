//! Pictures at another size.

use crate::base::{Error, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use image::RgbImage;
use resize::{Pixel, Type};

/// The picture at exactly this size.
pub(super) fn scaled(picture: RgbImage, [width, height]: [u32; 2]) -> Result<RgbImage> {
    if picture.dimensions() == (width, height) {
        return Ok(picture);
    }
    let mut resizer = resize::new(
        picture.width() as usize,
        picture.height() as usize,
        width as usize,
        height as usize,
        Pixel::RGB8,
        Type::Catrom,
    )
    .map_err(Error::invalid)?;
    let mut scaled = RgbImage::new(width, height);
    resizer.resize(cast_slice(&picture), cast_slice_mut(&mut scaled)).map_err(Error::invalid)?;
    Ok(scaled)
}

/// The largest size of the picture's shape that fits into `room`.
pub(super) fn size_to_fit(picture: &RgbImage, room: [u32; 2]) -> [u32; 2] {
    let size = [picture.width(), picture.height()].map(f64::from);
    let scale = (f64::from(room[0]) / size[0]).min(f64::from(room[1]) / size[1]);
    size.map(|side| ((side * scale).round() as u32).max(1))
}
