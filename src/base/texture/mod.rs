//! Textures as nodes hold them: shared pixels and a size. The renderer owns the GL objects.

pub(crate) mod alpha;
pub(crate) mod decode;
mod xcode;

use crate::base::error::Result;
use crate::base::limit::{CONTENT_SCALE, check_pixels};
use crate::base::stage::Engine;
use glam::Vec2;
use image::DynamicImage;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a render target stores in each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetFormat {
    /// Four bytes of premultiplied colour.
    Rgba8,
    /// Four unclamped 32-bit floats.
    Rgba32F,
}

/// How a texture is read between and beyond its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// `GL_CLAMP_TO_EDGE`
    #[default]
    Clamp,
    /// `GL_REPEAT`
    Repeat,
    /// `GL_MIRRORED_REPEAT`
    Mirror,
}

/// The options that a scene file can set for an image.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ImageOptions {
    pub(crate) nearest: bool,
    /// For the texture coordinates s (horizontal) and t (vertical).
    pub(crate) wrap: [Wrap; 2],
    pub(crate) premultiplied: Option<bool>,
    pub(crate) padded: Option<bool>,
    pub(crate) content_scale: Option<f32>,
}

impl ImageOptions {
    /// Whether the file holds the texels exactly as GL stored them. If so, loading must not premultiply them.
    pub(crate) fn is_raw(self) -> bool {
        self.premultiplied.is_some()
    }

    pub(crate) fn wraps(self) -> bool {
        self.wrap != [Wrap::Clamp; 2]
    }
}

pub(crate) enum Content {
    /// RGBA, top row first.
    Pixels(Vec<u8>),
    /// A render target. Its pixels exist only in the driver, and start as zeros in each context.
    Target(TargetFormat),
}

/// The data that clones of a texture share. A renderer keeps its GL texture for as long as this lives.
pub(crate) struct Storage {
    pub(crate) size: [u32; 2],
    pub(crate) content: Content,
    /// The pixels from the last [`Texture::update`], if any. They replace the pixels in `content`.
    latest: Mutex<Update>,
}

#[derive(Default)]
pub(crate) struct Update {
    /// The number of updates so far.
    pub(crate) version: u64,
    pub(crate) pixels: Vec<u8>,
}

impl Storage {
    pub(crate) fn latest(&self) -> MutexGuard<'_, Update> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// cocos2d's `Texture2D`. Cloning one shares its pixels, which stands in for `retain`.
#[derive(Clone)]
pub struct Texture {
    pub(crate) storage: Arc<Storage>,
    content_scale: f32,
    pub(crate) premultiplied: bool,
    pub(crate) nearest: bool,
    pub(crate) wrap: [Wrap; 2],
    engine: Engine,
    /// Whether the image is uploaded into the corner of a texture whose sides are powers of two.
    padded: bool,
}

impl Texture {
    /// Reads a PNG, JPEG, WebP, BMP, TGA, GIF, PNM or PAM file. Its content decides the format.
    ///
    /// # Errors
    /// The file cannot be read, is in none of those formats, or lacks some of its pixels. It is also
    /// refused over 512 MiB, 16,384 pixels a side or 67,108,864 pixels in all.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_file_for(Engine::default(), path)
    }

    /// Decodes the bytes of an image file.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        Self::from_encoded_for(Engine::default(), bytes)
    }

    /// Takes three bytes a pixel, top row first.
    pub fn from_rgb(width: u32, height: u32, pixels: &[u8]) -> Result<Self> {
        Self::from_rgb_for(Engine::default(), width, height, pixels)
    }

    /// Takes four bytes a pixel with straight alpha, top row first, and premultiplies them.
    pub fn from_rgba(width: u32, height: u32, pixels: &[u8]) -> Result<Self> {
        Self::from_rgba_for(Engine::default(), width, height, pixels)
    }

    /// [`from_file`](Self::from_file), with the padding and the rounding of `engine`.
    pub fn from_file_for(engine: Engine, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::from_image(engine, decode::open(path.as_ref())?, ImageOptions::default()))
    }

    /// [`from_encoded`](Self::from_encoded), with the padding and the rounding of `engine`.
    pub fn from_encoded_for(engine: Engine, bytes: &[u8]) -> Result<Self> {
        Ok(Self::from_image(engine, decode::decode(bytes)?, ImageOptions::default()))
    }

    /// [`from_rgb`](Self::from_rgb), with the padding of `engine`.
    pub fn from_rgb_for(engine: Engine, width: u32, height: u32, pixels: &[u8]) -> Result<Self> {
        check_length(width, height, 3, pixels)?;
        let pixels = make_opaque(pixels).flatten().collect();
        Ok(Self::new([width, height], Content::Pixels(pixels), false).made_for(engine))
    }

    /// [`from_rgba`](Self::from_rgba), with the padding and the rounding of `engine`.
    pub fn from_rgba_for(engine: Engine, width: u32, height: u32, pixels: &[u8]) -> Result<Self> {
        check_length(width, height, 4, pixels)?;
        let mut pixels = pixels.to_vec();
        alpha::premultiply(engine, &mut pixels);
        Ok(Self::new([width, height], Content::Pixels(pixels), true).made_for(engine))
    }

    /// Takes four bytes a pixel that are premultiplied already, top row first.
    pub fn from_premultiplied(width: u32, height: u32, pixels: &[u8]) -> Result<Self> {
        check_length(width, height, 4, pixels)?;
        Ok(Self::new([width, height], Content::Pixels(pixels.to_vec()), true))
    }

    /// Replaces the pixels in place, as for video or a camera. Every clone shows them from the next
    /// draw on. It takes three bytes a pixel, top row first, and allocates only the first time.
    pub fn update_rgb(&self, pixels: &[u8]) -> Result<()> {
        self.update(3, pixels, |rgba| rgba.extend(make_opaque(pixels).flatten()))
    }

    /// Like [`update_rgb`](Self::update_rgb), with four bytes a pixel and straight alpha.
    pub fn update_rgba(&self, pixels: &[u8]) -> Result<()> {
        self.update(4, pixels, |rgba| {
            rgba.extend_from_slice(pixels);
            // A texture that was made without alpha is blended as straight colour.
            if self.premultiplied {
                alpha::premultiply(self.engine, rgba);
            }
        })
    }

    /// Like [`update_rgb`](Self::update_rgb), with four bytes a pixel that are already premultiplied.
    /// The texture must have been made with an alpha channel.
    pub fn update_premultiplied(&self, pixels: &[u8]) -> Result<()> {
        ensure!(self.premultiplied, "a texture without alpha cannot take premultiplied pixels");
        self.update(4, pixels, |rgba| rgba.extend_from_slice(pixels))
    }

    fn update(&self, channels: usize, given: &[u8], fill: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        ensure!(!self.is_target(), "a render target is drawn into, and cannot be updated");
        let [width, height] = self.storage.size;
        check_length(width, height, channels, given)?;

        let mut latest = self.storage.latest();
        latest.pixels.clear();
        fill(&mut latest.pixels);
        latest.version += 1;
        Ok(())
    }

    /// A texture to draw into with [`Painter::draw_into`](crate::Painter::draw_into).
    /// It holds zeros at first, and again in a new context.
    pub fn target(width: u32, height: u32, format: TargetFormat) -> Result<Self> {
        check_pixels("render target", width, height)?;
        Ok(Self::new([width, height], Content::Target(format), true))
    }

    /// The bytes that an 8-bit texture of this size counts for in a scene's memory budget. That is two
    /// copies of the pixels: ours and the driver's.
    pub fn bytes_for([width, height]: [u32; 2]) -> u64 {
        const BYTES_A_PIXEL: u64 = 2 * 4;
        (u64::from(width) * u64::from(height)).saturating_mul(BYTES_A_PIXEL)
    }

    pub(crate) fn from_image(engine: Engine, image: DynamicImage, options: ImageOptions) -> Self {
        let size = [image.width(), image.height()];
        let has_alpha = image.color().has_alpha();
        let mut rgba = match image {
            // A fast path for the most common format. `into_rgba8` would convert one channel at a time.
            DynamicImage::ImageRgb8(rgb) => make_opaque(&rgb).collect::<Vec<_>>().into_flattened(),
            other => other.into_rgba8().into_raw(),
        };
        if has_alpha && !options.is_raw() {
            alpha::premultiply(engine, &mut rgba);
        }
        Self::new(size, Content::Pixels(rgba), has_alpha).made_for(engine).with_options(options)
    }

    fn new(size: [u32; 2], content: Content, premultiplied: bool) -> Self {
        Self {
            storage: Arc::new(Storage { size, content, latest: Mutex::default() }),
            content_scale: 1.0,
            premultiplied,
            nearest: false,
            wrap: Default::default(),
            engine: Engine::default(),
            padded: false,
        }
    }

    /// Sets the engine. On cocos2d-iphone, an image starts out padded, and a render target does not.
    pub(crate) fn made_for(self, engine: Engine) -> Self {
        Self { engine, padded: engine == Engine::Cocos2dIphone && !self.is_target(), ..self }
    }

    pub(crate) fn with_options(self, options: ImageOptions) -> Self {
        let is_padded = self.engine == Engine::Cocos2dIphone && !options.wraps();
        Self {
            nearest: options.nearest,
            wrap: options.wrap,
            content_scale: options.content_scale.unwrap_or(self.content_scale),
            premultiplied: options.premultiplied.unwrap_or(self.premultiplied),
            padded: options.padded.unwrap_or(is_padded),
            ..self
        }
    }

    pub(crate) fn unpadded(self) -> Self {
        Self { padded: false, ..self }
    }

    /// The same texture with `content_scale` pixels to a point. The default is 1.
    pub fn with_content_scale(mut self, content_scale: f32) -> Result<Self> {
        self.content_scale = CONTENT_SCALE.check(content_scale)?;
        Ok(self)
    }

    /// The same texture with another sampling mode. This sets the wrap mode too, and a texture that
    /// repeats loses its padding.
    #[must_use]
    pub fn with_sampling(mut self, sampling: Sampling) -> Self {
        self.nearest = sampling == Sampling::Nearest;
        let wrap = if sampling == Sampling::Repeating { Wrap::Repeat } else { Wrap::Clamp };
        self.with_wrap(wrap, wrap)
    }

    /// The same texture with these wrap modes for s (horizontal) and t (vertical). Unless both are
    /// [`Wrap::Clamp`], it loses its padding.
    #[must_use]
    pub fn with_wrap(self, s: Wrap, t: Wrap) -> Self {
        Self { wrap: [s, t], padded: self.padded && [s, t] == [Wrap::Clamp; 2], ..self }
    }

    /// Width and height in pixels.
    pub fn size_in_pixels(&self) -> [u32; 2] {
        self.storage.size
    }

    /// The number of its pixels to a point.
    pub fn content_scale(&self) -> f32 {
        self.content_scale
    }

    /// The engine that it was made for.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Whether the colours are multiplied by alpha, which decides a sprite's blend function. For an ordinary
    /// image, that is whether it came with an alpha channel.
    pub fn has_premultiplied_alpha(&self) -> bool {
        self.premultiplied
    }

    /// The size in points: pixels over the content scale.
    pub fn content_size(&self) -> Vec2 {
        Vec2::from(self.storage.size.map(|side| side as f32)) / self.content_scale
    }

    /// The s coordinate of the image's right edge. It is 1 unless the texture is padded.
    #[doc(alias("maxS", "getMaxS"))]
    pub fn max_s(&self) -> f32 {
        self.storage.size[0] as f32 / self.padded_size()[0] as f32
    }

    /// The t coordinate of the image's bottom edge. It is 1 unless the texture is padded.
    #[doc(alias("maxT", "getMaxT"))]
    pub fn max_t(&self) -> f32 {
        self.storage.size[1] as f32 / self.padded_size()[1] as f32
    }

    /// The size of the texture in the driver.
    pub(crate) fn padded_size(&self) -> [u32; 2] {
        if self.padded { self.storage.size.map(u32::next_power_of_two) } else { self.storage.size }
    }

    pub(crate) fn is_target(&self) -> bool {
        matches!(self.storage.content, Content::Target(_))
    }

    /// The RGBA bytes as GL gets them, top row first. It is `None` for a render target, and for a
    /// texture that has been updated.
    pub fn pixels(&self) -> Option<&[u8]> {
        let Content::Pixels(first) = &self.storage.content else { return None };
        (self.storage.latest().version == 0).then_some(first)
    }

    /// An ID that all clones share. It is an address, so it may be reused once the texture is freed.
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
    let given = pixels.len();
    ensure!(given == needed, "{width} x {height} pixels take {needed} bytes, not {given}");
    Ok(())
}

fn make_opaque(rgb: &[u8]) -> impl Iterator<Item = [u8; 4]> {
    rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255])
}
