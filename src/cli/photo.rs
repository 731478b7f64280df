//! A demo's picture. It may be larger than any texture, because it is resized before it becomes one.
//! It is shown in the colours that a photo viewer would show.

use super::console;
use crate::base::decode::{self, MAX_DECODED_BYTES, MAX_FILE_BYTES};
use crate::base::{Engine, Result, Vec2, alpha, files};
use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, RgbaImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout};
use std::path::Path;

/// In pixels. This is the limit of the JPEG format.
const LONGEST_SIDE: u32 = 65_535;

pub(super) struct Photo {
    image: DynamicImage,
    /// The ICC colour profile. It is applied after shrinking, when there are far fewer pixels.
    profile: Option<Vec<u8>>,
}

impl Photo {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Self::decode(&files::read(path, MAX_FILE_BYTES)?).map_err(|error| error.at(path.display()))
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        let (image, profile) = decode::decode_with_profile(bytes, check_size)?;
        Ok(Self { image, profile })
    }

    pub(super) fn size(&self) -> Vec2 {
        Vec2::new(self.image.width() as f32, self.image.height() as f32)
    }

    /// Returns the image resized to `size` pixels, as a PNG file in sRGB that can be saved with a recording.
    pub(super) fn resized(&self, size: Vec2) -> Result<Vec<u8>> {
        let [width, height] = size.round().to_array().map(|side| (side as u32).max(1));
        let image = &self.image;
        let mut resized: DynamicImage = if image.color().has_alpha() {
            // Premultiplying keeps the colour of transparent pixels from bleeding into their neighbours.
            let mut weighted = image.to_rgba8();
            // Of the two engines, cocos2d-iphone rounds to the nearest level.
            alpha::premultiply(Engine::Cocos2dIphone, &mut weighted);
            alpha::unpremultiplied(resize(&weighted.into(), width, height).into_rgba8()).into()
        } else {
            resize(image, width, height).into_rgb8().into()
        };

        if let Some(profile) = &self.profile {
            match in_srgb(&resized, profile, image.color().has_color()) {
                Ok(converted) => resized = converted,
                Err(error) => console::note(format_args!(
                    "warning: the image's colour profile cannot be used, so its colours may be off: {error}"
                )),
            }
        }

        decode::png_of(&resized)
    }
}

fn resize(image: &DynamicImage, width: u32, height: u32) -> DynamicImage {
    // Averaging is many times faster than a filter, and as good when a photo shrinks this much.
    if image.width() > 2 * width && image.height() > 2 * height {
        image.thumbnail_exact(width, height)
    } else {
        image.resize_exact(width, height, FilterType::CatmullRom)
    }
}

fn check_size(decoder: &dyn ImageDecoder) -> Result<()> {
    let (width, height) = decoder.dimensions();
    ensure!(width.min(height) > 0, "the picture has no pixels");
    ensure!(
        width.max(height) <= LONGEST_SIDE && decoder.total_bytes() <= MAX_DECODED_BYTES,
        "the picture is {width} x {height} pixels, which is too large to open; shrink it first, \
         as with `magick photo.jpg -resize 4000x4000 smaller.jpg`"
    );
    Ok(())
}

fn in_srgb(image: &DynamicImage, icc: &[u8], has_color: bool) -> Result<DynamicImage, CmsError> {
    let profile = ColorProfile::new_from_slice(icc)?;
    let (layout, stored) = match profile.color_space {
        DataColorSpace::Rgb => (Layout::Rgba, image.to_rgba8().into_raw()),
        // A grey profile does not fit a colour image. Browsers ignore it too.
        DataColorSpace::Gray if has_color => return Ok(image.clone()),
        DataColorSpace::Gray => (Layout::GrayAlpha, image.to_luma_alpha8().into_raw()),
        // A CMYK profile, for example, is of no use: the decoder has already converted the pixels to RGB.
        _ => return Err(CmsError::UnsupportedProfileConnection),
    };
    let mut shown = RgbaImage::new(image.width(), image.height());
    profile
        .create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgba, Default::default())?
        .transform(&stored, &mut shown)?;
    let shown = DynamicImage::from(shown);
    Ok(if image.color().has_alpha() { shown } else { shown.into_rgb8().into() })
}
