//! The keys at the top of a scene file.

use super::table::{Table, integer, number};
use crate::limit::CONTENT_SCALE;
use crate::scene::CLEAR_COLOR;
use crate::scene_file::file::{MAX_FRAMES, VERSION};
use crate::scene_file::key::check_number;
use crate::scene_file::types::{projection_key, projection_of};
use crate::scene_file::{Key, SceneFile};
use crate::stage::SIZE;
use crate::{Error, Limit, Result, Stage, Vec2};
use std::sync::Arc;

/// Below this, cocos2d-x skips a frame that cocos2d-iphone draws.
const DT: Limit = Limit::new("dt", f32::EPSILON, f32::MAX);

/// The scene, with no nodes or events yet.
pub(super) fn read(top: &Table<'_>) -> Result<SceneFile> {
    // First, since a newer file may well have keys that this release does not know.
    check_version(top)?;

    let keys = [
        Key::numbers(SIZE, 2),
        Key::number(CONTENT_SCALE).default(1),
        projection_key().default("3d"),
        Key::numbers(CLEAR_COLOR, 4).default([0, 0, 0, 1]),
        Key::number(Limit::new("frames", 1.0, MAX_FRAMES as f32)).whole(),
    ];
    let mut args = top
        .args(&["version", "dt", "seed", "node", "event"], &keys, |key, _| Err(key.wrong_kind()))?;
    args.fill_defaults(&keys);
    let stage = Stage::new(args.get::<Vec2>("size")?, args.get("content_scale")?)
        .map_err(|error| top.blame("size", error))?;

    let seed = top.item("seed").map_or(Some(1), |seed| integer(seed.get_ref()));
    Ok(SceneFile {
        path: top.source.path.to_owned(),
        stage: stage.with_projection(projection_of(&args)?),
        clear_color: args.get("clear_color")?,
        frames: args.get("frames")?,
        dt: read_dt(top).map_err(|error| top.blame("dt", error))?,
        // `srandom` takes the low 32 bits.
        seed: seed
            .ok_or_else(|| top.blame("seed", Error::invalid("`seed` must be a whole number")))?
            as u32,
        nodes: Arc::new([]),
        events: Arc::new([]),
        picture_paths: Vec::new(),
        warnings: Vec::new(),
    })
}

fn check_version(top: &Table<'_>) -> Result<()> {
    let problem = match integer(top.required("version")?.get_ref()) {
        Some(VERSION) => return Ok(()),
        Some(newer) if newer > VERSION => {
            format!(
                "the file has `version` {newer}, but this cocos-water reads up to version {VERSION}: update it"
            )
        }
        _ => format!("`version` must be the number {VERSION}"),
    };
    Err(top.blame("version", Error::invalid(problem)))
}

fn read_dt(top: &Table<'_>) -> Result<Arc<[f32]>> {
    let Some(item) = top.item("dt") else { return Ok(Arc::new([1.0 / 60.0])) };
    let items = item.get_ref().as_array().map_or(std::slice::from_ref(item), |items| items);
    let numbers: Option<Vec<f64>> = items.iter().map(|item| number(item.get_ref())).collect();
    let numbers = numbers.filter(|numbers| !numbers.is_empty()).ok_or_else(|| {
        Error::invalid("`dt` must be a number of seconds, or a list of at least one")
    })?;
    numbers.into_iter().map(|dt| check_number(DT, false, dt).map(|()| dt as f32)).collect()
}
