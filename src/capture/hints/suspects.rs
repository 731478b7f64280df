//! The usual causes of a difference, each as a change to the capture's scene.

use super::mesh_sizes::mesh_sizes;
use super::trial::{ChangeKind, EditedCapture};
use crate::base::{Engine, Projection, Result, Stage, Vec2};
use crate::capture::Capture;
use crate::capture::read::Moment;
use crate::scene_file::{Choice, SceneFile, check_present};
use image::RgbImage;
use std::collections::BTreeMap;

/// In cocos2d-x 3.16 and later, the eye's distance from the scene is the scene's height divided by this.
const EXACT_FIT: f32 = 1.154_700_5;
/// The most boolean keys that `switches` tries.
const MOST_FLAGS: usize = 8;
const RGB565: [u8; 3] = [5, 6, 5];
/// A picture that uses fewer colour levels than this could fit a low-depth buffer by chance.
const FEWEST_LEVELS: usize = 12;

/// Another stage for the scene.
struct Restaging {
    kind: ChangeKind,
    words: String,
    stage: Result<Stage>,
}

/// The suspects to try next. Each is `edited` with one more change, of a kind that it does not have yet.
pub(super) fn suspects<'a>(
    edited: &'a EditedCapture,
    sample: &[u32],
) -> impl Iterator<Item = EditedCapture> + use<'a> {
    let capture = &edited.capture;
    let stage = capture.scene.stage;
    let sample: Vec<_> = sample.iter().filter_map(|frame| capture.moments.get(frame)).collect();

    let mut others = mesh_sizes(edited, &sample);
    others.extend(eye_of_later_engines(edited));
    others.extend(shifts_in_time(edited));
    others.extend(switches(edited));
    let mut stages = other_engines(stage);

    // The other suspects need a picture to go by.
    let original = sample.iter().find_map(|it| capture.open_picture(it.picture.as_ref()?).ok());
    if let Some(original) = original {
        let words = "with the capture's frames turned upside down".to_owned();
        others.push(edited.with(ChangeKind::Rows, words, |it| it.is_upside_down = true));
        if capture.scene.color_bits.is_none() && is_from_buffer(&original, RGB565) {
            let words = "with `color_bits = [5, 6, 5]`, for an RGB565 buffer".to_owned();
            others.push(
                edited.with(ChangeKind::ColorBits, words, |it| it.scene.color_bits = Some(RGB565)),
            );
        }
        stages.extend(scales(stage, original.dimensions().into()));
        stages.extend(viewports(stage, original.dimensions().into()));
    }

    // A change of a kind that is there already only replaces it, and so adds nothing to the list.
    others.retain(|other| other.changes.len() > edited.changes.len());
    stages.retain(|other| edited.changes.iter().all(|change| change.kind != other.kind));

    // These decode the images again, so each is made only when its turn comes.
    let restaged = stages.into_iter().filter_map(move |Restaging { kind, words, stage }| {
        let scene = capture.scene.on_stage(stage.ok()?).ok()?;
        Some(edited.with(kind, words, |it| it.scene = scene))
    });
    others.into_iter().chain(restaged)
}

fn eye_of_later_engines(edited: &EditedCapture) -> Option<EditedCapture> {
    let stage = edited.capture.scene.stage;
    if stage.projection() != Projection::Perspective {
        return None;
    }
    let z_eye = stage.size().y / EXACT_FIT;
    let moved = stage.with_z_eye(z_eye).ok()?;
    let words = format!("with `z_eye = {z_eye}`, for cocos2d-x 3.16 or later");
    Some(edited.with(ChangeKind::Eye, words, |it| it.scene.stage = moved))
}

fn shifts_in_time(edited: &EditedCapture) -> Vec<EditedCapture> {
    let mut shifted = Vec::new();
    for (shift, when) in [(1, "later"), (-1, "earlier")] {
        let words = format!("with every event one frame {when}");
        shifted.push(edited.with(ChangeKind::Time, words, |it| shift_events(&mut it.scene, shift)));
    }
    for (shift, when) in [(1, "early"), (-1, "late")] {
        let words = format!("if the capture's pictures are one frame {when}");
        shifted.push(edited.with(ChangeKind::Time, words, |it| shift_pictures(it, shift)));
    }
    shifted
}

/// One edit for each boolean key of a water node, such as `reflections`, with that key inverted.
fn switches(edited: &EditedCapture) -> Vec<EditedCapture> {
    let scene = &edited.capture.scene;
    let mut switched = Vec::new();
    for (index, node) in scene.nodes.iter().enumerate() {
        if !node.description.is_water {
            continue;
        }
        let mut args = node.args.clone();
        args.fill_defaults(&node.description.keys, scene.stage().engine());
        for key in node.description.own_keys() {
            if let Ok(is_on) = args.get::<bool>(key.name)
                && switched.len() < MOST_FLAGS
            {
                switched.push(edited.with_key(index, key, &(!is_on).into()));
            }
        }
    }
    switched
}

fn other_engines(stage: Stage) -> Vec<Restaging> {
    let mut found = Vec::new();
    for &(name, engine) in Engine::NAMES {
        if engine != stage.engine() {
            found.push(Restaging {
                kind: ChangeKind::Engine,
                words: format!("with `engine = \"{name}\"`"),
                stage: Ok(stage.with_engine(engine)),
            });
        }
    }
    found
}

/// The likely content scales of a frame of `size` pixels.
fn scales(stage: Stage, size: [u32; 2]) -> Vec<Restaging> {
    let own = stage.content_scale();
    let fitting = size[0] as f32 / stage.size().x;
    let mut scales = vec![own, fitting, 1.0, 2.0 * own, own / 2.0];
    scales.sort_by(f32::total_cmp);
    scales.dedup();
    scales.retain(|&scale| scale != own || size != stage.size_in_pixels());

    let mut found = Vec::new();
    for scale in scales {
        let scaled = stage.with_content_scale(scale).and_then(|it| it.with_framebuffer(size));
        let needs_framebuffer = scaled.as_ref().is_ok_and(|it| it.win_size_in_pixels() != size)
            || stage.size_in_pixels() != stage.win_size_in_pixels();
        let words = if scale == own {
            format!("with `framebuffer = {size:?}`")
        } else if needs_framebuffer {
            format!("with `content_scale = {scale}` and `framebuffer = {size:?}`")
        } else {
            format!("with `content_scale = {scale}`")
        };
        found.push(Restaging { kind: ChangeKind::Scale, words, stage: scaled });
    }
    found
}

/// The likely viewports in a window of `size` pixels whose shape is not the stage's. The engine centres
/// the stage so that all of it shows, or so that it fills the window.
fn viewports(stage: Stage, size: [u32; 2]) -> Vec<Restaging> {
    let window = Vec2::from(size.map(|side| side as f32));
    let ratios = window / stage.size();
    let mut found = Vec::new();
    for ratio in [ratios.min_element(), ratios.max_element()] {
        let shown = stage.size() * ratio;
        let corner = (window - shown) / 2.0;
        let viewport = [corner.x, corner.y, shown.x, shown.y].map(|pixels| pixels as i32);
        if ratios.x != ratios.y && viewport != stage.viewport() {
            found.push(Restaging {
                kind: ChangeKind::Scale,
                words: format!("with `framebuffer = {size:?}` and `viewport = {viewport:?}`"),
                stage: stage.with_framebuffer(size).and_then(|it| it.with_viewport(viewport)),
            });
        }
    }
    found
}

/// Whether the picture has only the levels that a buffer of these bits gives when it is read back.
fn is_from_buffer(picture: &RgbImage, bits: [u8; 3]) -> bool {
    let mut is_used = [[false; 256]; 3];
    for pixel in picture.as_chunks::<3>().0 {
        for channel in 0..3 {
            is_used[channel][usize::from(pixel[channel])] = true;
        }
    }

    let mut levels = 0;
    for channel in 0..3 {
        for level in (0..=u8::MAX).filter(|&level| is_used[channel][usize::from(level)]) {
            if !can_hold(bits[channel], level) {
                return false;
            }
            levels += 1;
        }
    }
    levels >= FEWEST_LEVELS
}

/// Whether a channel with `bits` bits can be read back as this level.
fn can_hold(bits: u8, level: u8) -> bool {
    let most = f32::from((1_u8 << bits) - 1);
    let stored = (f32::from(level) / 255.0 * most).round();
    // Drivers may round up or down when they expand the stored value to 8 bits.
    (stored / most * 255.0 - f32::from(level)).abs() < 1.0
}

fn shift_events(scene: &mut SceneFile, shift: i32) {
    let mut events = scene.events.to_vec();
    for event in &mut events {
        let frame = event.frame.saturating_add_signed(shift);
        if check_present(&scene.nodes, event.node, frame).is_ok() {
            event.frame = frame;
        }
    }
    events.sort_by_key(|event| event.frame);
    scene.events = events.into();
}

/// Moves each picture by `shift` frames, to compare it with the port's next or previous frame. The state
/// arrays stay where they are.
fn shift_pictures(capture: &mut Capture, shift: i32) {
    let mut moments = BTreeMap::<u32, Moment>::new();
    for (&frame, moment) in capture.moments.iter() {
        moments.entry(frame).or_default().arrays.clone_from(&moment.arrays);
        if let Some(shifted) = frame.checked_add_signed(shift) {
            moments.entry(shifted).or_default().picture.clone_from(&moment.picture);
        }
    }
    capture.moments = moments.into();
    capture.pictures_shift = shift;
}
