//! The built-in demos: the files of `assets/scenes`, with their pictures at the right scale.

use crate::cli::args::DemoName;
use crate::scene_file::{Call, Picture, Registry, SceneFile};
use crate::texture::decode;
use crate::{Error, Result, Stage, Vec2};
use image::DynamicImage;
use image::codecs::png::{CompressionType, FilterType as PngFilter, PngEncoder};
use image::imageops::FilterType;
use std::path::{Path, PathBuf};

/// The size of every demo, in points.
pub(super) const SIZE: Vec2 = Vec2::new(720.0, 480.0);

/// A picture as the demo scenes name it, at 1x and 2x.
struct BuiltIn {
    path: &'static str,
    files: [&'static [u8]; 2],
    /// Whether the user's picture takes its place.
    is_backdrop: bool,
}

macro_rules! built_in {
    ($name:literal . $extension:literal, $is_backdrop:literal) => {
        BuiltIn {
            path: concat!("../pictures/", $name, ".", $extension),
            files: [
                include_bytes!(concat!("../../../assets/pictures/", $name, ".", $extension)),
                include_bytes!(concat!("../../../assets/pictures/", $name, "@2x.", $extension)),
            ],
            is_backdrop: $is_backdrop,
        }
    };
}
static PICTURES: [BuiltIn; 4] = [
    built_in!("pool" . "jpg", true),
    built_in!("pond"."jpg", true),
    built_in!("shore" . "jpg", true),
    built_in!("fish" . "png", false),
];

fn scene_text(name: DemoName) -> &'static str {
    match name {
        DemoName::Waves => include_str!("../../../assets/scenes/waves.toml"),
        DemoName::Effect => include_str!("../../../assets/scenes/effect.toml"),
        DemoName::Pge => include_str!("../../../assets/scenes/pge.toml"),
        DemoName::Physics => include_str!("../../../assets/scenes/physics.toml"),
        DemoName::Ripple3d => include_str!("../../../assets/scenes/ripple3d.toml"),
        DemoName::Water => include_str!("../../../assets/scenes/water.toml"),
        DemoName::Gpu => include_str!("../../../assets/scenes/gpu.toml"),
        DemoName::Fish => include_str!("../../../assets/scenes/fish.toml"),
    }
}

pub(in crate::cli) struct Demo {
    pub(super) name: DemoName,
    /// `None` follows the display.
    pub(super) content_scale: Option<f32>,
    pub(super) own_picture: Option<(PathBuf, DynamicImage)>,
}

impl Demo {
    pub(in crate::cli) fn new(name: DemoName, content_scale: Option<f32>) -> Result<Self> {
        content_scale.map(|scale| Stage::new(SIZE, scale)).transpose()?;
        Ok(Self { name, content_scale, own_picture: None })
    }

    pub(in crate::cli) fn use_picture(&mut self, path: &Path) -> Result<()> {
        self.own_picture = Some((path.to_owned(), decode::open(path)?));
        Ok(())
    }

    /// The demo as its file has it, with the drops that `render` would show.
    pub(in crate::cli) fn scene_with_events(&self, display_scale: f32) -> Result<SceneFile> {
        let (scale, text) = (self.content_scale.unwrap_or(display_scale), scene_text(self.name));
        let used = PICTURES.iter().filter(|picture| text.contains(picture.path));
        let pictures = used
            .map(|picture| Ok((picture.path, self.picture(picture, scale)?)))
            .collect::<Result<Vec<_>>>()?;
        SceneFile::parse_with(
            &format!("content_scale = {scale:?}\n{text}"),
            Path::new("demo"),
            &Registry::builtin(),
            &pictures,
        )
    }

    /// For a mesh node over a picture of another shape: the call that keeps its cells square.
    pub(super) fn fit_mesh(quad_count: Vec2, picture_size: Vec2) -> Option<Call> {
        let fitted = (quad_count * picture_size / SIZE).round().max(Vec2::ONE);
        (fitted != quad_count).then(|| Call::new("set").with("quad_count", fitted))
    }

    fn picture(&self, built_in: &BuiltIn, scale: f32) -> Result<Picture> {
        let stem = Path::new(built_in.path).file_stem().unwrap_or_default().to_string_lossy();
        let bytes = match &self.own_picture {
            Some((_, own)) if built_in.is_backdrop => {
                return Picture::decode("picture", fitted(own, SIZE * scale)?, scale);
            }
            _ if scale == 1.0 => built_in.files[0].to_vec(),
            _ if scale == 2.0 => built_in.files[1].to_vec(),
            _ => {
                let double = decode::decode(built_in.files[1])?;
                fitted(
                    &double,
                    Vec2::new(double.width() as f32, double.height() as f32) * scale / 2.0,
                )?
            }
        };
        Picture::decode(&stem, bytes, scale)
    }
}

/// The picture as large as fits in `room` pixels, as a PNG file that a recording can take along.
fn fitted(picture: &DynamicImage, room: Vec2) -> Result<Vec<u8>> {
    let [width, height] = room.round().to_array().map(|side| (side as u32).max(1));
    // Averaging is many times faster than a filter, and as good when a photo shrinks this much.
    let is_huge = picture.width() > 2 * width || picture.height() > 2 * height;
    let resized = if is_huge {
        picture.thumbnail(width, height)
    } else {
        picture.resize(width, height, FilterType::CatmullRom)
    };
    let resized: DynamicImage = if resized.color().has_alpha() {
        resized.into_rgba8().into()
    } else {
        resized.into_rgb8().into()
    };

    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, PngFilter::Sub);
    resized.write_with_encoder(encoder).map_err(Error::invalid)?;
    Ok(png)
}
