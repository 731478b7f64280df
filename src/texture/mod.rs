//! Pictures as nodes hold them: shared pixels and a size, with no GL name.

pub(crate) mod decode;

use crate::limit::{CONTENT_SCALE, check_pixels};
use crate::{Error, Result};
use glam::Vec2;
use image::DynamicImage;
use std::path::Path;
use std::sync::Arc;

/// What a render target stores in each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetFormat {
    /// Four bytes of premultiplied colour.
    Rgba8,
    /// Four unclamped 32-bit floats.
    Rgba32F,
}

/// How a texture is read between and beyond its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// Linear, clamped to the edge, as in cocos2d.
    #[default]
    Linear,
    /// Linear, and tiled without end.
    Repeating,
    /// The nearest pixel, clamped to the edge.
    Nearest,
}

pub(crate) enum Content {
    /// RGBA, top row first.
    Pixels(Vec<u8>),
    /// Lives in the driver alone, and starts as zeros in each context.
    Target(TargetFormat),
}

/// What clones of a texture share. A renderer keeps one GL texture for each, while it lives.
pub(crate) struct Storage {
    pub(crate) size: [u32; 2],
    pub(crate) content: Content,
}

/// cocos2d's `Texture2D`. Cloning one shares its pixels, which stands in for `retain`.
#[derive(Clone)]
pub struct Texture {
    storage: Arc<Storage>,
    content_scale: f32,
    premultiplied: bool,
    sampling: Sampling,
}

impl Texture {
    /// Reads a PNG, JPEG, WebP, BMP, TGA, GIF or PNM file. Its content decides the format.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::from_image(decode::open(path.as_ref())?))
    }

    /// Decodes the bytes of a picture file.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        Ok(Self::from_image(decode::decode(bytes)?))
    }

    /// Takes three bytes a pixel, top row first.
    pub fn from_rgb(width: u32, height: u32, pixels: &[u8]) -> Result<Self> {
        check_length(width, height, 3, pixels)?;
        let rgba = pixels.chunks_exact(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect();
        Ok(Self::new([width, height], Content::Pixels(rgba), false))
    }

    /// Takes four bytes a pixel with straight alpha, top row first, and premultiplies them.
    pub fn from_rgba(width: u32, height: u32, pixels: &[u8]) -> Result<Self> {
        check_length(width, height, 4, pixels)?;
        Ok(Self::new([width, height], Content::Pixels(premultiply(pixels.to_vec())), true))
    }

    /// A texture to draw into with [`Painter::draw_into`](crate::Painter::draw_into).
    /// It holds zeros at first, and again in a new context.
    pub fn target(width: u32, height: u32, format: TargetFormat) -> Result<Self> {
        check_pixels("render target", width, height)?;
        Ok(Self::new([width, height], Content::Target(format), true))
    }

    pub(crate) fn from_image(image: DynamicImage) -> Self {
        let size = [image.width(), image.height()];
        let has_alpha = image.color().has_alpha();
        let rgba = image.into_rgba8().into_raw();
        let rgba = if has_alpha { premultiply(rgba) } else { rgba };
        Self::new(size, Content::Pixels(rgba), has_alpha)
    }

    fn new(size: [u32; 2], content: Content, premultiplied: bool) -> Self {
        let storage = Arc::new(Storage { size, content });
        Self { storage, content_scale: 1.0, premultiplied, sampling: Sampling::default() }
    }

    /// The same pixels with `content_scale` of them to a point, in place of 1.
    pub fn with_content_scale(mut self, content_scale: f32) -> Result<Self> {
        self.content_scale = CONTENT_SCALE.check(content_scale)?;
        Ok(self)
    }

    /// The same pixels, read another way.
    #[must_use]
    pub fn with_sampling(mut self, sampling: Sampling) -> Self {
        self.sampling = sampling;
        self
    }

    /// Width and height in pixels.
    pub fn size_in_pixels(&self) -> [u32; 2] {
        self.storage.size
    }

    /// The size in points: pixels over the content scale.
    pub fn content_size(&self) -> Vec2 {
        Vec2::from(self.storage.size.map(|side| side as f32)) / self.content_scale
    }

    /// The s coordinate of the right edge. Always 1, as nothing is padded to a power of two.
    pub fn max_s(&self) -> f32 {
        1.0
    }

    /// The t coordinate of the bottom edge. Always 1.
    pub fn max_t(&self) -> f32 {
        1.0
    }

    /// Whether the picture came with an alpha channel, which decides a sprite's blend function.
    pub fn has_premultiplied_alpha(&self) -> bool {
        self.premultiplied
    }

    /// The premultiplied RGBA bytes, top row first. A render target has none.
    pub fn pixels(&self) -> Option<&[u8]> {
        match &self.storage.content {
            Content::Pixels(pixels) => Some(pixels),
            Content::Target(_) => None,
        }
    }

    pub(crate) fn sampling(&self) -> Sampling {
        self.sampling
    }

    pub(crate) fn storage(&self) -> &Arc<Storage> {
        &self.storage
    }

    /// The same for all clones, and for no other texture while any reference to this one remains.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.storage).addr()
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [width, height] = self.storage.size;
        write!(f, "Texture({width} x {height} at scale {})", self.content_scale)
    }
}

fn check_length(width: u32, height: u32, channels: usize, pixels: &[u8]) -> Result<()> {
    check_pixels("picture", width, height)?;
    let needed = width as usize * height as usize * channels;
    if pixels.len() == needed {
        return Ok(());
    }
    let given = pixels.len();
    Err(Error::invalid(format!("{width} x {height} pixels take {needed} bytes, not {given}")))
}

/// The engine's shift in place of a division by 255; the two differ by a level here and there.
fn premultiply(mut rgba: Vec<u8>) -> Vec<u8> {
    for pixel in rgba.chunks_exact_mut(4) {
        let weight = u16::from(pixel[3]) + 1;
        for channel in &mut pixel[..3] {
            *channel = ((u16::from(*channel) * weight) >> 8) as u8;
        }
    }
    rgba
}
