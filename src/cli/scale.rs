//! Pictures at another size.

use image::RgbImage;
use image::imageops::{self, FilterType};

/// The picture at exactly this size.
pub(super) fn scaled(picture: RgbImage, [width, height]: [u32; 2]) -> RgbImage {
    if picture.dimensions() == (width, height) {
        return picture;
    }
    imageops::resize(&picture, width, height, FilterType::CatmullRom)
}

/// The largest size of the picture's shape that fits into `room`.
pub(super) fn size_to_fit(picture: &RgbImage, room: [u32; 2]) -> [u32; 2] {
    let size = [picture.width(), picture.height()].map(f64::from);
    let scale = (f64::from(room[0]) / size[0]).min(f64::from(room[1]) / size[1]);
    size.map(|side| ((side * scale).round() as u32).max(1))
}
