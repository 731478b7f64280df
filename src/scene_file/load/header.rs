//! What holds for the whole scene: the keys at the top of its file, and its `[[frame]]` tables.

use super::table::{Table, integer, numbers, one_or_many, read_as};
use super::text::check_count;
use crate::base::{
    CONTENT_SCALE, Engine, Error, FAR, Limit, MAX_SIDE, Projection, Rect, Result, SIZE, Stage,
    VIEWPORT, Vec2, Z_EYE,
};
use crate::scene_file::file::{FrameEntry, MAX_FRAMES, VERSION};
use crate::scene_file::key::check_number;
use crate::scene_file::{Args, Key, SceneFile};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// A frame's length, in seconds. Below `f32::EPSILON`, cocos2d-x would skip a frame that cocos2d-iphone
/// draws.
const DT: Limit = Limit::new("dt", f32::EPSILON, f32::MAX);

/// With fewer than 4 bits in a channel, a frame with no effect in it could pass a comparison.
const COLOR_BITS: Limit = Limit::new("color_bits", 4.0, 8.0);
const MAX_IGNORED: usize = 1000;

/// Reads the keys at the top of the file, and returns a scene with no nodes or events yet.
pub(super) fn read(top: &Table<'_>) -> Result<SceneFile> {
    // Check the version first, since a newer file may have keys that this release does not know.
    check_version(top)?;
    // Look for `frames` early. Otherwise a misspelling of it could be taken for the valid key `frame`.
    top.required("frames")?;

    let keys = [
        Key::numbers(SIZE, 2),
        Key::number(CONTENT_SCALE).default(1),
        Key::one_of::<Projection>("projection").default(Projection::default()),
        Key::number(Z_EYE).optional(),
        Key::one_of::<Engine>("engine").default(Engine::default()),
        Key::numbers(Limit::new("framebuffer", 1.0, MAX_SIDE as f32), 2).whole().optional(),
        Key::numbers(VIEWPORT, 4).whole().optional(),
        Key::numbers(COLOR_BITS, 3).whole().optional(),
        Key::rgba("clear_color").default([0, 0, 0, 1]),
        Key::number(Limit::new("frames", 1.0, MAX_FRAMES as f32)).whole(),
    ];
    let others = ["version", "dt", "seed", "ignore", "node", "event", "frame"];
    let mut args = top.plain_args(&others, &keys)?;
    args.fill_defaults(&keys, Engine::default());

    let seed = read_seed(top).map_err(top.at("seed"))?;
    Ok(SceneFile {
        path: top.source.path.to_owned(),
        stage: read_stage(top, &args)?,
        ignore: read_ignore(top).map_err(top.at("ignore"))?,
        color_bits: args.optional("color_bits")?,
        clear_color: args.get("clear_color")?,
        frames: args.get("frames")?,
        dt: read_dt(top).map_err(top.at("dt"))?,
        seed,
        frame_entries: Arc::default(),
        left_out: Arc::default(),
        nodes: Arc::default(),
        events: Arc::default(),
        picture_paths: Vec::new(),
        warnings: Vec::new(),
    })
}

fn read_seed(top: &Table<'_>) -> Result<u32> {
    let Some(item) = top.item("seed") else { return Ok(1) };
    let seed = integer(item.get_ref()).ok_or_else(|| invalid!("`seed` must be a whole number"))?;
    // `srandom` takes the low 32 bits.
    Ok(seed as u32)
}

fn read_stage(top: &Table<'_>, args: &Args) -> Result<Stage> {
    let mut stage = Stage::new(args.get::<Vec2>("size")?, args.get("content_scale")?)
        .map_err(top.at("size"))?;
    if let Some(size) = args.optional("framebuffer")? {
        stage = stage.with_framebuffer(size).map_err(top.at("framebuffer"))?;
    }
    if let Some(viewport) = args.optional("viewport")? {
        stage = stage.with_viewport(viewport).map_err(top.at("viewport"))?;
    }
    if let Some(z_eye) = args.optional("z_eye")? {
        stage = stage.with_z_eye(z_eye)?;
    }
    Ok(stage.with_projection(args.get("projection")?).with_engine(args.get("engine")?))
}

fn read_ignore(table: &Table<'_>) -> Result<Vec<Rect>> {
    let Some(item) = table.item("ignore") else { return Ok(Vec::new()) };
    let items = one_or_many(item);
    ensure!(
        items.iter().all(|item| item.get_ref().is_array()),
        "`ignore` must be a list of rectangles, such as [[0, 0, 200, 70]]"
    );
    check_count("ignored rectangle", items.len(), MAX_IGNORED)?;
    let key = Key::numbers(Limit::new("ignore", -FAR, FAR), 4);
    items.iter().map(|item| read_as::<Rect>(&key, item)?.checked("ignore")).collect()
}

fn check_version(top: &Table<'_>) -> Result<()> {
    let problem = match integer(top.required("version")?.get_ref()) {
        Some(VERSION) => return Ok(()),
        Some(newer) if newer > VERSION => format!(
            "the file has `version` {newer}, but this cocos-water reads up to version {VERSION}: update it"
        ),
        _ => format!("`version` must be the number {VERSION}"),
    };
    Err(top.blame("version", Error::invalid(problem)))
}

fn read_dt(top: &Table<'_>) -> Result<Arc<[f32]>> {
    let Some(item) = top.item("dt") else { return Ok(Arc::new([1.0 / 60.0])) };
    let items = one_or_many(item);
    let numbers = numbers(items)
        .filter(|numbers| !numbers.is_empty())
        .ok_or_else(|| invalid!("`dt` must be a number of seconds, or a list of at least one"))?;
    for &dt in &numbers {
        check_number(DT, false, dt)?;
    }
    Ok(numbers.into_iter().map(|dt| dt as f32).collect())
}

/// The contents of the `[[frame]]` tables. A recorder only appends to the file, so it uses these tables
/// for facts that it learns later, such as a node's removal.
#[derive(Default)]
pub(super) struct Frames {
    pub(super) entries: BTreeMap<u32, FrameEntry>,
    /// The earliest removal of each node, by the node's name.
    pub(super) removals: BTreeMap<String, Removal>,
    pub(super) left_out: Vec<(u32, String)>,
    /// The texts in `left_out`.
    seen: HashSet<String>,
}

/// The frame in which a node is removed, and the line of the table that says so.
#[derive(Clone, Copy)]
pub(super) struct Removal {
    pub(super) frame: u32,
    pub(super) line: usize,
}

impl Frames {
    /// Reads one `[[frame]]` table. A table past the last frame counts too, since a player can run past
    /// the end.
    pub(super) fn add(&mut self, table: &Table<'_>) -> Result<()> {
        let number = table.frame("number")?;
        let others = ["number", "ignore", "removed", "left_out"];
        let args = table.plain_args(&others, &[Key::number(DT).optional()])?;
        let ignore = read_ignore(table).map_err(table.at("ignore"))?;

        if table.item("left_out").is_some() {
            let text = table.text("left_out")?;
            if self.seen.insert(text.to_owned()) {
                self.left_out.push((number, text.to_owned()));
            }
        }
        for name in read_removed(table)? {
            let removal = Removal { frame: number, line: table.source.line(table.offset) };
            let first = self.removals.entry(name.to_owned()).or_insert(removal);
            if (removal.frame, removal.line) < (first.frame, first.line) {
                *first = removal;
            }
        }

        // Several tables may be about one frame.
        let entry = self.entries.entry(number).or_default();
        entry.dt = args.optional("dt")?.or(entry.dt);
        entry.ignore.extend(ignore);
        check_count("ignored rectangle", entry.ignore.len(), MAX_IGNORED)
            .map_err(table.at("ignore"))
    }
}

fn read_removed<'a>(table: &Table<'a>) -> Result<Vec<&'a str>> {
    let Some(item) = table.item("removed") else { return Ok(Vec::new()) };
    let items = item.get_ref().as_array();
    let names = items.and_then(|items| items.iter().map(|name| name.get_ref().as_str()).collect());
    names.ok_or_else(|| {
        table.blame("removed", invalid!("`removed` must be a list of names in quotes"))
    })
}
