//! Why a capture differs. The usual suspects are tried, and named only if they really help.
//!
//! Several may be at work at once, so the one that helps most is kept and the rest are tried again.

use super::Capture;
use super::compare::{Bench, Step};
use super::overlays::Overlays;
use super::read::Moment;
use crate::engine::Engine;
use crate::error::Result;
use crate::geometry::Rect;
use crate::interrupt;
use crate::scene_file::file::check_present;
use crate::scene_file::picture::Picture;
use crate::scene_file::value::Data;
use crate::scene_file::{Choice, SceneFile, Value};
use crate::stage::Stage;
use crate::texture::decode;
use crate::translation::pge_ripple_sprite::{
    IPHONE_QUAD_COUNT, RIPPLE_DEFAULT_QUAD_COUNT_X, RIPPLE_DEFAULT_QUAD_COUNT_Y,
};
use std::collections::HashMap;

const MOST_CAUSES: usize = 4;
/// Suspects are tried on a few moments, from the first difference to this many frames after it.
const SAMPLES: usize = 5;
const SAMPLED_FRAMES: u32 = 120;
/// The share of the difference that may be left for a change to count as "much closer".
const MUCH_CLOSER: f64 = 0.15;

/// Counts for more than all values being off, so that the right size alone is a step forward.
const WRONG_SIZE: f64 = 2.0;

/// The capture's scene with some changes, and those changes in words.
#[derive(Clone)]
struct Theory {
    scene: SceneFile,
    upside_down: bool,
    causes: Vec<String>,
}

impl Theory {
    fn with(&self, cause: String, scene: SceneFile) -> Self {
        Self { scene, causes: [&self.causes[..], &[cause]].concat(), ..*self }
    }
}

pub(super) fn find(bench: &mut Bench<'_>, capture: &Capture, first: u32) -> Result<Vec<String>> {
    let near: Vec<_> = capture.moments.range(first..first.saturating_add(SAMPLED_FRAMES)).collect();
    let sample: Vec<_> = near.iter().copied().step_by(near.len().div_ceil(SAMPLES)).collect();
    let all: Vec<_> = capture.moments.iter().collect();

    let mut theory =
        Theory { scene: capture.scene.clone(), upside_down: false, causes: Vec::new() };
    let mut left = distance(bench, &theory, &sample)?;
    while left > 0.0 && theory.causes.len() < MOST_CAUSES {
        let mut best = None;
        for suspect in suspects(&theory, &sample) {
            let distance = distance(bench, &suspect, &sample)?;
            if distance < best.as_ref().map_or(0.9 * left, |(least, _)| *least) {
                best = Some((distance, suspect));
            }
        }
        let Some(best) = best else { break };
        (left, theory) = best;
    }

    // The sample only picks the causes. What is claimed for them is measured on the whole capture.
    let plain = Theory { scene: capture.scene.clone(), upside_down: false, causes: Vec::new() };
    let mut whole =
        if theory.causes.is_empty() { f64::INFINITY } else { distance(bench, &theory, &all)? };
    if whole > 0.0
        && let Some(ignoring) = with_overlays_ignored(bench, &theory, &all)?
        && distance(bench, &ignoring, &all)? == 0.0
    {
        (whole, theory) = (0.0, ignoring);
    }
    let verdict = match whole {
        0.0 => "it matches",
        _ if whole.is_finite() && whole < MUCH_CLOSER * distance(bench, &plain, &all)? => {
            "it is much closer"
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![format!("{verdict} {}", theory.causes.join(", and "))])
}

/// The sum of the shares of each frame and array that are off. It is 0 only for a match.
fn distance(bench: &mut Bench<'_>, theory: &Theory, moments: &[(&u32, &Moment)]) -> Result<f64> {
    let mut sum = 0.0;
    let played = bench.play(
        &theory.scene,
        &mut moments.iter().copied(),
        theory.upside_down,
        &mut |_, step| {
            sum += match step {
                Step::Frame { difference, .. } if difference.wrong_size.is_some() => WRONG_SIZE,
                Step::Array { difference, .. } if difference.wrong_size.is_some() => WRONG_SIZE,
                Step::Frame { difference, .. } if difference.differs => {
                    difference.percent_over / 100.0
                }
                Step::Array { difference, original, .. } => {
                    difference.values_over as f64 / original.len().max(1) as f64
                }
                _ => 0.0,
            };
            Ok(())
        },
    );
    interrupt::check()?;
    // A changed scene may not play at all, which only rules that change out.
    Ok(played.map_or(f64::INFINITY, |()| sum))
}

fn with_overlays_ignored(
    bench: &mut Bench<'_>,
    theory: &Theory,
    moments: &[(&u32, &Moment)],
) -> Result<Option<Theory>> {
    let mut overlays = Overlays::default();
    bench.play(
        &theory.scene,
        &mut moments.iter().copied(),
        theory.upside_down,
        &mut |judge, step| {
            if let Step::Frame { original, port, .. } = step {
                overlays.add(judge, original, port);
            }
            Ok(())
        },
    )?;
    Ok(overlays.rectangles(theory.scene.stage()).map(|found| {
        let ignore = [theory.scene.ignore(), &found].concat();
        let cause =
            format!("with `ignore = {:?}`", Vec::from_iter(ignore.iter().map(Rect::to_array)));
        theory.with(
            cause.replace(".0,", ",").replace(".0]", "]"),
            SceneFile { ignore, ..theory.scene.clone() },
        )
    }))
}

fn suspects<'a>(
    theory: &'a Theory,
    sample: &[(&u32, &Moment)],
) -> impl Iterator<Item = Theory> + 'a {
    let (scene, stage) = (&theory.scene, theory.scene.stage);
    let original =
        sample.iter().find_map(|(_, moment)| decode::open(moment.picture.as_ref()?).ok());
    let mut others = mesh_sizes(theory, sample);
    let mut stages = Vec::new();
    for &(name, engine) in Engine::NAMES.iter().filter(|(_, engine)| *engine != stage.engine()) {
        stages.push((format!("with `engine = \"{name}\"`"), Ok(stage.with_engine(engine))));
    }
    for (shift, when) in [(1, "later"), (-1, "earlier")] {
        others.push(
            theory.with(
                format!("with every event one frame {when}"),
                with_events_shifted(scene, shift),
            ),
        );
    }

    if let Some(original) = original.map(|image| image.into_rgb8()) {
        if !theory.upside_down {
            let cause = "with the capture's frames turned upside down".to_owned();
            others.push(Theory { upside_down: true, ..theory.with(cause, scene.clone()) });
        }
        if scene.color_bits.is_none() && has_only_565_levels(&original) {
            let scene = SceneFile { color_bits: Some([5, 6, 5]), ..scene.clone() };
            others.push(
                theory
                    .with("with `color_bits = [5, 6, 5]`, for an RGB565 buffer".to_owned(), scene),
            );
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
                format!("with {}", Vec::from_iter(keys.into_iter().flatten()).join(" and ")),
                scaled,
            ));
        }
    }
    // These decode the images again, so each is made only when its turn comes.
    let restaged = stages.into_iter().filter_map(move |(cause, stage)| {
        Some(theory.with(cause, on_stage(scene, stage.ok()?).ok()?))
    });
    others.into_iter().chain(restaged)
}

fn has_only_565_levels(frame: &image::RgbImage) -> bool {
    let mut seen = [[false; 256]; 3];
    for pixel in frame.pixels() {
        (0..3).for_each(|channel| seen[channel][usize::from(pixel[channel])] = true);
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
    for (_, value) in all_args.flat_map(|args| &mut args.values) {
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
fn mesh_sizes(theory: &Theory, sample: &[(&u32, &Moment)]) -> Vec<Theory> {
    let nodes = &theory.scene.nodes;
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
        let mut nodes = nodes.to_vec();
        nodes[node].args.set(key, value);
        let cause = format!("with `{key} = {text}` on `{}`", nodes[node].name.escape_debug());
        theory.with(cause, SceneFile { nodes: nodes.into(), ..theory.scene.clone() })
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
