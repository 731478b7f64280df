//! The built-in demos: the files of `assets/scenes`, with their images at the right scale.

use super::args::DemoName;
use super::photo::Photo;
use crate::base::{Engine, Error, Result, Stage, Vec2};
use crate::capture::names::SCENE;
use crate::scene_file::{Registry, SceneFile};
use clap::ValueEnum;
use std::path::{Path, PathBuf};

/// The keys whose numbers are scaled with the stage, when the user's image changes its aspect ratio.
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

/// The text of the demo's file, changed so that it looks for its images in its own folder.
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
    let original = scene_text(name);
    let mut text = original.clone();
    let mut files = Vec::new();
    for picture in pictures_in(&original) {
        let [file, hd] = picture.paths;
        let [bytes, hd_bytes] = picture.files;
        text = text.replace(&format!("{file:?}"), &format!("{{ file = {file:?}, hd = {hd:?} }}"));
        files.push((file, bytes.to_vec()));
        files.push((hd, hd_bytes.to_vec()));
    }
    files.push((SCENE, text.into_bytes()));
    files
}

/// Returns the demo that `path` names, or `None` if the path exists or has an extension. Any other name
/// is an error.
pub(super) fn demo_called(path: &Path) -> Result<Option<DemoName>> {
    if path.symlink_metadata().is_ok() || path.extension().is_some() {
        return Ok(None);
    }
    if let Ok(name) = DemoName::from_str(&path.to_string_lossy(), true) {
        return Ok(Some(name));
    }

    let names: Vec<_> = DemoName::value_variants().iter().map(DemoName::to_string).collect();
    let names = names.join(", ");
    let path = path.display();
    Err(invalid!(
        "cannot read {path}: there is no such file, folder or demo. The demos are {names}"
    ))
}

pub(super) struct Demo {
    pub(super) name: DemoName,
    /// `None` uses the display's scale.
    pub(super) content_scale: Option<f32>,
    engine: Engine,
    pub(super) own_picture: Option<OwnPicture>,
}

/// The image that the user has given in place of a demo's backdrop.
pub(super) struct OwnPicture {
    pub(super) path: PathBuf,
    photo: Photo,
}

impl Demo {
    pub(super) fn new(name: DemoName, content_scale: Option<f32>, engine: Engine) -> Result<Self> {
        // A bad scale is refused now, and not once a window is open.
        if let Some(scale) = content_scale {
            Stage::new(SIZE, scale)?;
        }
        let content_scale = match content_scale {
            // Birkemose's demo leaves Retina off, and with it on his mesh would be half the size.
            None if engine == Engine::Cocos2dIphone => Some(1.0),
            given => given,
        };
        Ok(Self { name, content_scale, engine, own_picture: None })
    }

    pub(super) fn use_picture(&mut self, path: Option<&Path>) -> Result<()> {
        self.own_picture = match path {
            Some(path) => Some(OwnPicture { path: path.to_owned(), photo: Photo::open(path)? }),
            None => None,
        };
        Ok(())
    }

    /// The stage's size in points. The user's image keeps its aspect ratio, and is scaled to fit `SIZE`.
    pub(super) fn size(&self) -> Vec2 {
        let Some(own) = &self.own_picture else { return SIZE };
        let shape = own.photo.size();
        (shape * (SIZE / shape).min_element()).round().max(Vec2::ONE)
    }

    /// Builds the demo's scene, events included. `display_scale` is used if no content scale was given.
    pub(super) fn scene(&self, display_scale: f32) -> Result<SceneFile> {
        let scale = self.content_scale.unwrap_or(display_scale);
        let text = scene_text(self.name);
        let mut pictures = Vec::new();
        for picture in pictures_in(&text) {
            pictures.push((picture.paths[0], self.picture(picture, scale)?));
        }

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
        if let Some(own) = &self.own_picture
            && built_in.is_backdrop
        {
            return own.photo.resized(self.size() * scale);
        }

        let [single, double] = built_in.files;
        if scale == 1.0 {
            return Ok(single.to_vec());
        }
        if scale == 2.0 {
            return Ok(double.to_vec());
        }
        let double = Photo::decode(double)?;
        double.resized(double.size() * scale / 2.0)
    }
}

/// Multiplies the integers under the `STRETCHED` keys by `factor`. A list alternates x and y, and a lone
/// number is an x. `axis` is 0 for x, 1 for y, and `None` outside those keys. No number is reduced to
/// less than 2, since some counts must be at least 2.
fn stretch(value: &mut toml::Value, factor: Vec2, axis: Option<usize>) {
    use toml::Value::{Array, Integer, Table};
    match (value, axis) {
        (Table(table), _) => {
            for (key, value) in table {
                let axis = if STRETCHED.contains(&key.as_str()) { Some(0) } else { None };
                stretch(value, factor, axis);
            }
        }
        (Array(items), _) => {
            for (index, item) in items.iter_mut().enumerate() {
                stretch(item, factor, axis.map(|_| index % 2));
            }
        }
        (Integer(number), Some(axis)) => {
            let stretched = (*number as f32 * factor[axis]).round() as i64;
            let least = (*number).min(2);
            *number = stretched.max(least);
        }
        _ => {}
    }
}
