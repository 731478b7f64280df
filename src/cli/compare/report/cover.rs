//! A capture's entry in the report's overview: a thumbnail of one frame, and its scene's first comment.

use crate::base::files;
use crate::capture::FrameDifference;
use crate::cli::scale::size_to_fit;
use crate::scene_file::SceneFile;
use image::{Rgb, RgbImage, imageops};

const THUMBNAIL_SIDE: u32 = 192;
/// The radius of the tint around a wrong pixel, in thumbnail pixels, so that a single one shows.
const TINT_REACH: u32 = 2;

/// How much of a scene file is read to find its first comment. A recorded scene can be very long.
const BYTES_OF_START: u64 = 4096;
/// In characters.
const LONGEST_COMMENT: usize = 300;

/// The frame that the report shows first for a capture: the first that differs, or else the one in which
/// the most water moves.
pub(super) struct Cover {
    pub(super) difference: FrameDifference,
    pub(super) port: RgbImage,
    /// The picture of the difference.
    pub(super) amplified: RgbImage,
}

impl Cover {
    /// Whether the `later` frame should replace this one as the cover.
    pub(super) fn gives_way_to(&self, later: &FrameDifference) -> bool {
        if self.difference.differs {
            return false;
        }
        later.differs || later.moving_pixels > self.difference.moving_pixels
    }

    /// The port's picture. If it differs, it is tinted red around each pixel that is over the limit.
    pub(super) fn thumbnail(self) -> RgbImage {
        let [width, height] = size_to_fit(&self.port, [THUMBNAIL_SIDE; 2]);
        let plain = imageops::thumbnail(&self.port, width, height);
        if !self.difference.differs {
            return plain;
        }
        let mut tinted = plain.clone();
        for (x, y, pixel) in self.amplified.enumerate_pixels() {
            // Only a pixel that is over the limit has full red in the difference.
            if pixel[0] == 255 {
                let x = x * plain.width() / self.amplified.width();
                let y = y * plain.height() / self.amplified.height();
                tint_around(&mut tinted, &plain, x, y);
            }
        }
        tinted
    }
}

/// Tints a square around (x, y) red. It reads from `plain`, so a pixel that is tinted twice gets no darker.
fn tint_around(tinted: &mut RgbImage, plain: &RgbImage, x: u32, y: u32) {
    for y in y.saturating_sub(TINT_REACH)..=y + TINT_REACH {
        for x in x.saturating_sub(TINT_REACH)..=x + TINT_REACH {
            if let Some(Rgb([_, green, blue])) = plain.get_pixel_checked(x, y) {
                tinted[(x, y)] = Rgb([255, green / 2, blue / 2]);
            }
        }
    }
}

/// The comment that the scene's file begins with, on one line. It is empty if there is none.
pub(super) fn first_comment(scene: &SceneFile) -> String {
    // The comment is optional, so a read error is ignored.
    let Ok(peeked) = files::peek(&scene.path, BYTES_OF_START) else { return String::new() };
    let (start, ..) = encoding_rs::UTF_8.decode(&peeked.start);

    let mut words = Vec::new();
    for line in start.trim_start().lines() {
        if !line.starts_with('#') {
            break;
        }
        words.extend(line.trim_start_matches('#').split_whitespace());
    }
    let mut comment = words.join(" ");
    if let Some((end, _)) = comment.char_indices().nth(LONGEST_COMMENT) {
        comment.replace_range(end.., "…");
    }
    comment
}
