//! The usual causes of a difference, each as a change to the capture's scene.

use super::play::{Comparer, Run, Step};
use super::read::Moment;
use crate::base::texture::decode;
use crate::base::{Engine, Projection, Result, Stage};
use crate::scene_file::file::check_present;
use crate::scene_file::picture::Picture;
use crate::scene_file::value::Data;
use crate::scene_file::{Choice, SceneFile, Value};
use crate::translation::pge_ripple_sprite::{
    IPHONE_QUAD_COUNT, RIPPLE_DEFAULT_QUAD_COUNT_X, RIPPLE_DEFAULT_QUAD_COUNT_Y,
};
use std::collections::HashMap;

/// The eye of cocos2d-x 3.16 and later is the scene's height over this from it.
const EXACT_FIT: f32 = 1.154_700_5;

/// The capture's scene with some changes, and the kind of each with its words.
#[derive(Clone)]
pub(super) struct EditedScene {
    pub(super) scene: SceneFile,
    pub(super) upside_down: bool,
    pub(super) causes: Vec<(String, String)>,
}

impl EditedScene {
    pub(super) fn with(&self, kind: &str, words: String, scene: SceneFile) -> Self {
        Self { scene, causes: [&self.causes[..], &[(kind.to_owned(), words)]].concat(), ..*self }
    }

    pub(super) fn run<'a>(&'a self, moments: &'a [(&'a u32, &'a Moment)]) -> Run<'a> {
        Run { scene: &self.scene, moments, upside_down: self.upside_down, is_rough: true }
    }

    fn with_key(&self, node: usize, key: &'static str, text: &str, value: Value) -> Self {
        let mut nodes = self.scene.nodes.to_vec();
        nodes[node].args.set(key, value);
        let words = format!("with `{key} = {text}` on `{}`", nodes[node].name.escape_debug());
        let scene = SceneFile { nodes: nodes.into(), ..self.scene.clone() };
        self.with(&format!("{key} {node}"), words, scene)
    }
}

/// Each is the scene with one more cause, of a kind that it lacks.
pub(super) fn suspects<'a>(
    comparer: &mut Comparer<'_>,
    edited: &'a EditedScene,
    sample: &[(&u32, &Moment)],
) -> impl Iterator<Item = EditedScene> + use<'a> {
    let (scene, stage) = (&edited.scene, edited.scene.stage);
    let original =
        sample.iter().find_map(|(_, moment)| decode::open(moment.picture.as_ref()?).ok());
    let mut others = mesh_sizes(edited, sample);
    others.extend(waves_opacities(comparer, edited, sample));
    let mut stages = Vec::new();
    if stage.projection() == Projection::Perspective {
        let z_eye = stage.size().y / EXACT_FIT;
        let words = format!("with `z_eye = {z_eye}`, for cocos2d-x 3.16 or later");
        let scene = stage.with_z_eye(z_eye).map(|stage| SceneFile { stage, ..scene.clone() });
        others.extend(scene.map(|scene| edited.with("z_eye", words, scene)));
    }
    for &(name, engine) in Engine::NAMES.iter().filter(|(_, engine)| *engine != stage.engine()) {
        stages.push((
            "engine",
            format!("with `engine = \"{name}\"`"),
            Ok(stage.with_engine(engine)),
        ));
    }
    for (shift, when) in [(1, "later"), (-1, "earlier")] {
        others.push(edited.with(
            "events",
            format!("with every event one frame {when}"),
            with_events_shifted(scene, shift),
        ));
    }

    if let Some(original) = original.map(|image| image.into_rgb8()) {
        let words = "with the capture's frames turned upside down".to_owned();
        others.push(EditedScene { upside_down: true, ..edited.with("rows", words, scene.clone()) });
        if scene.color_bits.is_none() && has_only_565_levels(&original) {
            let scene = SceneFile { color_bits: Some([5, 6, 5]), ..scene.clone() };
            others.push(edited.with(
                "bits",
                "with `color_bits = [5, 6, 5]`, for an RGB565 buffer".to_owned(),
                scene,
            ));
        }
        let size: [u32; 2] = original.dimensions().into();
        let (own, fitting) = (stage.content_scale(), size[0] as f32 / stage.size().x);
        let mut scales = vec![own, fitting, 1.0, 2.0 * own, own / 2.0];
        scales.sort_by(f32::total_cmp);
        scales.dedup();
        for scale in
            scales.into_iter().filter(|&scale| scale != own || size != stage.size_in_pixels())
        {
            let scaled =
                stage.with_content_scale(scale).and_then(|stage| stage.with_framebuffer(size));
            let is_needed = scaled.as_ref().is_ok_and(|scaled| scaled.win_size_in_pixels() != size)
                || stage.size_in_pixels() != stage.win_size_in_pixels();
            let keys = [
                (scale != own).then(|| format!("`content_scale = {scale}`")),
                (is_needed || scale == own).then(|| format!("`framebuffer = {size:?}`")),
            ];
            stages.push((
                "scale",
                format!("with {}", Vec::from_iter(keys.into_iter().flatten()).join(" and ")),
                scaled,
            ));
        }
    }
    // These decode the images again, so each is made only when its turn comes.
    let is_new = |kind: &str| edited.causes.iter().all(|(known, _)| known != kind);
    stages.retain(|(kind, ..)| is_new(kind));
    others.retain(|other| other.causes.last().is_some_and(|(kind, _)| is_new(kind)));
    let restaged = stages.into_iter().filter_map(move |(kind, words, stage)| {
        Some(edited.with(kind, words, on_stage(scene, stage.ok()?).ok()?))
    });
    others.into_iter().chain(restaged)
}

/// A frame is linear in the waves' opacity, so the clear and the solid one give the best fit.
fn waves_opacities(
    comparer: &mut Comparer<'_>,
    edited: &EditedScene,
    sample: &[(&u32, &Moment)],
) -> Vec<EditedScene> {
    let pictured = sample.iter().copied().find(|(_, moment)| moment.picture.is_some());
    let fit = |node: usize| {
        let [clear, solid] = [0, 255].map(|opacity| {
            let (trial, mut frames) = (edited.with_key(node, "opacity", "", opacity.into()), None);
            let played = comparer.play(trial.run(&[pictured?]), &mut |_, step| {
                if let Step::Frame { original, port, .. } = step {
                    frames = Some([original, port].map(|frame| frame.to_vec()));
                }
                Ok(())
            });
            played.ok().and(frames)
        });
        let ([original, clear], [_, solid]) = (clear?, solid?);
        let (mut along, mut whole) = (0.0, 0.0);
        for ((&original, clear), solid) in original.iter().zip(clear).zip(solid) {
            let [seen, full] = [original, solid].map(|level| f64::from(level) - f64::from(clear));
            (along, whole) = (along + seen * full, whole + full * full);
        }
        let opacity = (255.0 * along / whole).round().clamp(1.0, 255.0) as i32;
        (opacity > 1)
            .then(|| edited.with_key(node, "opacity", &opacity.to_string(), opacity.into()))
    };
    let nodes = &edited.scene.nodes;
    let waves = (0..nodes.len()).filter(|&node| nodes[node].description.name == "Waves1DNode");
    waves.take(2).filter_map(fit).collect()
}

fn has_only_565_levels(frame: &image::RgbImage) -> bool {
    let mut seen = [[false; 256]; 3];
    for pixel in frame.pixels() {
        for channel in 0..3 {
            seen[channel][usize::from(pixel[channel])] = true;
        }
    }
    seen.iter()
        .zip([32, 64, 32])
        .all(|(seen, most)| seen.iter().filter(|&&seen| seen).count() <= most)
}

fn with_events_shifted(scene: &SceneFile, shift: i32) -> SceneFile {
    let mut events = scene.events.to_vec();
    for event in &mut events {
        let frame = event.frame.saturating_add_signed(shift);
        if check_present(&scene.nodes, event.node, frame).is_ok() {
            event.frame = frame;
        }
    }
    events.sort_by_key(|event| event.frame);
    SceneFile { events: events.into(), ..scene.clone() }
}

fn on_stage(scene: &SceneFile, stage: Stage) -> Result<SceneFile> {
    let (mut nodes, mut events) = (scene.nodes.to_vec(), scene.events.to_vec());
    let all_args = nodes
        .iter_mut()
        .map(|node| &mut node.args)
        .chain(events.iter_mut().map(|event| &mut event.args));
    let mut decoded = HashMap::new();
    for value in all_args.flat_map(|args| &mut args.values).flat_map(|(_, value)| value.parts_mut())
    {
        let Data::Picture(Picture { file, look, .. }) = value.0.clone() else { continue };
        let key = (file.name.clone(), look.is_raw());
        if !decoded.contains_key(&key) {
            decoded.insert(key.clone(), Picture::decode(&file.name, file.bytes, &stage, look)?);
        }
        value.0 = Data::Picture(decoded[&key].with_look(look));
    }
    Ok(SceneFile { stage, nodes: nodes.into(), events: events.into(), ..scene.clone() })
}

/// The sizes that the lengths of the arrays allow. Without arrays, the two engines' defaults.
fn mesh_sizes(edited: &EditedScene, sample: &[(&u32, &Moment)]) -> Vec<EditedScene> {
    let nodes = &edited.scene.nodes;
    let mut sizes: Vec<(usize, Vec<usize>)> = Vec::new();
    for file in sample.iter().flat_map(|(_, moment)| &moment.arrays) {
        let (description, values) =
            (&nodes[file.node].description, file.read().unwrap_or_default());
        let found = match (description.name, description.arrays[file.array].0) {
            ("Waves1DNode", "heights") => vec![vec![values.len()]],
            ("PgeRippleSprite" | "PhysicsRippleSprite", "tex_coords") => {
                Vec::from_iter(strips_of(&values))
            }
            ("PhysicsRippleSprite", "heights") => bordered_grids_of(&values),
            _ => Vec::new(),
        };
        sizes.extend(found.into_iter().map(|size| (file.node, size)));
    }
    if sizes.is_empty() {
        let defaults =
            [IPHONE_QUAD_COUNT, [RIPPLE_DEFAULT_QUAD_COUNT_X, RIPPLE_DEFAULT_QUAD_COUNT_Y]];
        let meshes =
            (0..nodes.len()).filter(|&node| nodes[node].description.name == "PgeRippleSprite");
        sizes.extend(meshes.take(2).flat_map(|node| defaults.map(|size| (node, size.to_vec()))));
    }
    sizes.sort();
    sizes.dedup();

    let resized = |(node, size): (usize, Vec<usize>)| {
        let (key, text, value) = match size[..] {
            [across, up] => {
                ("quad_count", format!("{size:?}"), Value::from([across as i32, up as i32]))
            }
            _ => ("count", size[0].to_string(), Value::from(size[0] as i32)),
        };
        edited.with_key(node, key, &text, value)
    };
    sizes.into_iter().take(12).map(resized).collect()
}

/// Of the ways to cut `tex_coords` into strips, the one in which s rises most evenly along each.
fn strips_of(values: &[f32]) -> Option<Vec<usize>> {
    let s: Vec<f32> = values.iter().step_by(4).copied().collect();
    let unevenness = |&columns: &usize| {
        let gap = |(i, own): (usize, &f32)| {
            (own - s[columns - 1] * (i % columns) as f32 / (columns - 1) as f32).abs()
        };
        s.iter().enumerate().map(gap).sum::<f32>()
    };
    let widths = (2..=s.len()).filter(|&columns| s.len().is_multiple_of(columns));
    let columns = widths.min_by(|a, b| unevenness(a).total_cmp(&unevenness(b)))?;
    Some(vec![columns - 1, s.len() / columns])
}

/// The squarest few grids of this many heights whose left and right borders would be all zeros.
fn bordered_grids_of(values: &[f32]) -> Vec<Vec<usize>> {
    let fits = |&columns: &usize| {
        values.len().is_multiple_of(columns)
            && values.chunks(columns).all(|row| row[0] == 0.0 && row[columns - 1] == 0.0)
    };
    let mut grids: Vec<_> = (3..=values.len() / 3)
        .filter(fits)
        .map(|columns| vec![columns - 2, values.len() / columns - 2])
        .collect();
    grids.sort_by_key(|grid| grid[0].abs_diff(grid[1]));
    grids.truncate(4);
    grids
}
