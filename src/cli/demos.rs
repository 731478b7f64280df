//! The built-in demos: the files of `assets/scenes`, with their images at the right scale.

use super::args::DemoName;
use super::photo::Photo;
use crate::base::{Engine, Error, Result, Stage, Vec2};
use crate::capture::names::SCENE;
use crate::scene_file::{Registry, SceneFile};
use clap::ValueEnum;
use std::path::{Path, PathBuf};

/// The keys whose numbers follow the stage's shape, when a demo shows an image of another one.
const STRETCHED: [&str; 8] =
    ["size", "position", "at", "x", "reach", "bounds", "count", "quad_count"];
/// The size of every demo in points, unless it shows an image of another shape.
const SIZE: Vec2 = Vec2::new(720.0, 480.0);

/// An image as the demo scenes name it, at 1x and 2x.
struct BuiltIn {
    paths: [&'static str; 2],
    files: [&'static [u8]; 2],
    /// Whether the user's image takes its place.
    is_backdrop: bool,
}

macro_rules! built_in {
    ($name:literal . $extension:literal, $is_backdrop:literal) => {
        BuiltIn {
            paths: [concat!($name, ".", $extension), concat!($name, "@2x.", $extension)],
            files: [
                include_bytes!(concat!("../../assets/pictures/", $name, ".", $extension)),
                include_bytes!(concat!("../../assets/pictures/", $name, "@2x.", $extension)),
            ],
            is_backdrop: $is_backdrop,
        }
    };
}
static PICTURES: [BuiltIn; 10] = [
    built_in!("grid" . "png", true),
    built_in!("night" . "png", true),
    built_in!("pool" . "jpg", true),
    built_in!("tiles" . "jpg", true),
    built_in!("pond" . "jpg", true),
    built_in!("lake" . "jpg", true),
    built_in!("shore" . "jpg", true),
    built_in!("fish" . "png", false),
    built_in!("sheet" . "png", false),
    built_in!("names" . "png", false),
];

/// The demo's file, with its images beside it.
fn scene_text(name: DemoName) -> String {
    let text = match name {
        DemoName::Waves => include_str!("../../assets/scenes/waves.toml"),
        DemoName::Effect => include_str!("../../assets/scenes/effect.toml"),
        DemoName::Pge => include_str!("../../assets/scenes/pge.toml"),
        DemoName::Physics => include_str!("../../assets/scenes/physics.toml"),
        DemoName::Ripple3d => include_str!("../../assets/scenes/ripple3d.toml"),
        DemoName::Water => include_str!("../../assets/scenes/water.toml"),
        DemoName::Gpu => include_str!("../../assets/scenes/gpu.toml"),
        DemoName::Fish => include_str!("../../assets/scenes/fish.toml"),
        DemoName::Surface => include_str!("../../assets/scenes/surface.toml"),
        DemoName::Four => include_str!("../../assets/scenes/four.toml"),
    };
    text.replace("../pictures/", "")
}

fn pictures_in(text: &str) -> impl Iterator<Item = &'static BuiltIn> {
    PICTURES.iter().filter(|picture| text.contains(picture.paths[0]))
}

/// The names and the contents of a demo's files. With both sizes of each image, the scene is the same
/// at any content scale.
pub(super) fn files(name: DemoName) -> Vec<(&'static str, Vec<u8>)> {
    let (mut text, mut files) = (scene_text(name), Vec::new());
    for BuiltIn { paths: paths @ [file, hd], files: contents, .. } in pictures_in(&text.clone()) {
        text = text.replace(&format!("{file:?}"), &format!("{{ file = {file:?}, hd = {hd:?} }}"));
        files.extend(paths.iter().copied().zip(contents.map(Vec::from)));
    }
    files.push((SCENE, text.into_bytes()));
    files
}

/// The demo that a path stands for, where no file or folder has that name.
pub(super) fn demo_called(path: &Path) -> Result<Option<DemoName>> {
    if path.symlink_metadata().is_ok() || path.extension().is_some() {
        return Ok(None);
    }
    DemoName::from_str(&path.to_string_lossy(), true).map(Some).map_err(|_| {
        let names: Vec<_> = DemoName::value_variants().iter().map(DemoName::to_string).collect();
        let (path, names) = (path.display(), names.join(", "));
        invalid!("cannot read {path}: there is no such file, folder or demo. The demos are {names}")
    })
}

pub(super) struct Demo {
    pub(super) name: DemoName,
    /// `None` follows the display.
    pub(super) content_scale: Option<f32>,
    engine: Engine,
    pub(super) own_picture: Option<(PathBuf, Photo)>,
}

impl Demo {
    pub(super) fn new(name: DemoName, content_scale: Option<f32>, engine: Engine) -> Result<Self> {
        content_scale.map(|scale| Stage::new(SIZE, scale)).transpose()?;
        // Birkemose's demo leaves Retina off, and with it on his mesh would be half the size.
        let content_scale = content_scale.or((engine == Engine::Cocos2dIphone).then_some(1.0));
        Ok(Self { name, content_scale, engine, own_picture: None })
    }

    pub(super) fn use_picture(&mut self, path: Option<&Path>) -> Result<()> {
        self.own_picture = path.map(PathBuf::from).zip(path.map(Photo::open).transpose()?);
        Ok(())
    }

    /// The stage in points: the image's shape, as large as fits in the usual size.
    pub(super) fn size(&self) -> Vec2 {
        let Some((_, own)) = &self.own_picture else { return SIZE };
        let shape = own.size();
        (shape * (SIZE / shape).min_element()).round().max(Vec2::ONE)
    }

    /// The demo as its file has it, events included.
    pub(super) fn scene(&self, display_scale: f32) -> Result<SceneFile> {
        let (scale, text) = (self.content_scale.unwrap_or(display_scale), scene_text(self.name));
        let pictures: Vec<_> = pictures_in(&text)
            .map(|picture| Ok((picture.paths[0], self.picture(picture, scale)?)))
            .collect::<Result<_>>()?;

        let mut scene = toml::Value::Table(text.parse().map_err(Error::invalid)?);
        stretch(&mut scene, self.size() / SIZE, None);
        let text = format!(
            "content_scale = {scale:?}\nengine = \"{}\"\n{}",
            crate::scene_file::name_of(self.engine),
            toml::to_string(&scene).map_err(Error::invalid)?
        );
        let name = format!("demo {}", self.name);
        SceneFile::parse_with(&text, Path::new(&name), &Registry::builtin(), &pictures)
    }

    fn picture(&self, built_in: &BuiltIn, scale: f32) -> Result<Vec<u8>> {
        match &self.own_picture {
            Some((_, own)) if built_in.is_backdrop => own.resized(self.size() * scale),
            _ if scale == 1.0 => Ok(built_in.files[0].to_vec()),
            _ if scale == 2.0 => Ok(built_in.files[1].to_vec()),
            _ => {
                let double = Photo::decode(built_in.files[1])?;
                double.resized(double.size() * scale / 2.0)
            }
        }
    }
}

/// Multiplies the numbers of the stretched keys by `factor`. A list is x and y by turns, and a lone
/// number is an x. A whole number stays whole, and does not fall below 2, which every count allows.
fn stretch(value: &mut toml::Value, factor: Vec2, axis: Option<usize>) {
    use toml::Value::{Array, Integer, Table};
    match (value, axis) {
        (Table(table), _) => {
            for (key, value) in table {
                stretch(value, factor, STRETCHED.contains(&key.as_str()).then_some(0));
            }
        }
        (Array(items), _) => {
            for (index, item) in items.iter_mut().enumerate() {
                stretch(item, factor, axis.map(|_| index % 2));
            }
        }
        (Integer(number), Some(axis)) => {
            *number = ((*number as f32 * factor[axis]).round() as i64).max((*number).min(2));
        }
        _ => {}
    }
}
