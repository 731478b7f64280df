//! Why a capture differs. A cause is only named if the whole capture has been played with it.

use super::fit::Fit;
use super::overlays::Overlays;
use super::play::Comparer;
use super::suspects::suspects;
use super::trial::{EditedCapture, MUCH_CLOSER, Trials};
use super::water::waters;
use super::{Capture, Report};
use crate::base::Rect;
use crate::scene_file::{Kind, SceneFile};

const MOST_CAUSES: usize = 4;
/// Suspects are tried on a few moments, from the first difference to this many frames after it.
const SAMPLES: usize = 5;
const SAMPLED_FRAMES: u32 = 120;
/// Numbers are fitted on the last moment within this many frames, before the waves are out of phase.
const FITTED_FRAMES: u32 = 12;

const MATCHES: &str = "it matches";
const BLANK: &str = "the capture's frames are blank; were they read after the swap, or from \
    another framebuffer?";
const ONLY_PICTURES: &str = "the state matches and only the pictures differ, so look at the image, \
    the blend function and the shader. On a phone, the engine's `lowp` shader alone can do this";

/// Adds hints and notes to the report on a capture that differs. `progress` counts up to the budget.
pub(crate) fn explain(
    comparer: &mut Comparer,
    capture: &Capture,
    report: &mut Report,
    progress: &mut dyn FnMut(u32),
) {
    let Some(first) = report.first_differing_frame().filter(|_| comparer.limits.hints) else {
        return;
    };
    let frames_differ = report.worst_frame().is_some_and(|worst| worst.differs);
    if frames_differ && report.blank_frames == report.water.frames {
        return report.hints.push(BLANK.to_owned());
    }
    let near: Vec<_> =
        capture.moments.range(first..first + SAMPLED_FRAMES).map(|(frame, _)| *frame).collect();
    let sample = near.iter().copied().step_by(near.len().div_ceil(SAMPLES)).collect();
    let trials = &mut Trials::new(comparer, capture, report, sample, progress);
    let plain = EditedCapture { capture: capture.clone(), changes: Vec::new() };

    if let Some((verdict, found)) = search(trials, &plain, &near) {
        let words: Vec<_> = found.changes.into_iter().map(|(_, words)| words).collect();
        report.hints.push(format!("{verdict} {}", words.join(", and ")));
    } else if report.water.arrays_moved > 0 && report.differing_node.is_none() {
        report.notes.push(ONLY_PICTURES.to_owned());
    } else {
        report.notes.extend(left_at_defaults(&capture.scene));
    }
}

/// The changes that make it match, or else come much closer, and which of the two.
fn search(
    trials: &mut Trials<'_>,
    plain: &EditedCapture,
    near: &[u32],
) -> Option<(&'static str, EditedCapture)> {
    let (left, suspected) = try_suspects(trials, plain);
    if left < MUCH_CLOSER && trials.matches(&suspected.capture) {
        return Some((MATCHES, suspected));
    }
    if let Some(ignoring) = with_overlays_ignored(trials, &suspected)
        && trials.matches(&ignoring.capture)
    {
        return Some((MATCHES, ignoring));
    }

    trials.sample =
        near.iter().copied().rfind(|frame| *frame <= near[0] + FITTED_FRAMES).into_iter().collect();
    let node = trials.before.differing_node;
    trials.with_pictures = node.is_none();
    if trials.distance(&plain.capture).wrong == 0.0 {
        (trials.sample, trials.with_pictures) = (vec![near[0]], true);
    }
    // A suspect that helps may only be standing in for a wrong number, so both are tried.
    let bases = [&suspected, plain].into_iter().skip(usize::from(left > 0.5));
    let mut fits: Vec<_> = bases.map(|base| Fit::new(base, node)).collect();
    let alone = fits.iter_mut().rev().find_map(|fit| fit.one_key(trials));
    let found = alone.or_else(|| fits.iter_mut().rev().find_map(|fit| fit.two_keys(trials)));
    if let Some(found) = found {
        return Some((MATCHES, found));
    }
    let misses = fits.into_iter().filter_map(|fit| fit.closest);
    let misses = misses.chain((left < 1.0).then(|| (left, suspected.clone())));
    let (_, closest) = misses.min_by(|a, b| a.0.total_cmp(&b.0))?;
    trials.is_much_closer(&closest.capture).then_some(("it is much closer", closest))
}

/// Several may be at work at once, so the one that helps most is kept and the rest are tried again.
/// Also returns the share of the error that is left.
fn try_suspects(trials: &mut Trials<'_>, plain: &EditedCapture) -> (f64, EditedCapture) {
    let at_first = trials.distance(&plain.capture).wrong;
    let (mut left, mut edited) = (at_first, plain.clone());
    while left > 0.0 && edited.changes.len() < MOST_CAUSES {
        let mut best = None;
        for suspect in suspects(&edited, &trials.sample.clone()) {
            let wrong = trials.distance(&suspect.capture).wrong;
            if wrong < best.as_ref().map_or(0.9 * left, |(least, _)| *least) {
                best = Some((wrong, suspect));
            }
            if wrong == 0.0 {
                break;
            }
        }
        let Some(best) = best else { break };
        (left, edited) = best;
    }
    (left / at_first, edited)
}

fn with_overlays_ignored(trials: &mut Trials<'_>, edited: &EditedCapture) -> Option<EditedCapture> {
    let (scene, mut overlays) = (&edited.capture.scene, Overlays::default());
    trials
        .play(&edited.capture, &mut |judge, original, port| overlays.add(judge, original, port))
        .ok()?;
    let ignore = [scene.ignore(), &overlays.rectangles(scene.stage())?].concat();
    let listed: Vec<_> = ignore.iter().map(Rect::to_array).collect();
    let words = format!("with `ignore = {listed:?}`").replace(".0,", ",").replace(".0]", "]");
    Some(edited.with("ignore", words, |capture| capture.scene.ignore = ignore))
}

/// For each water, the numbers that its copy may have changed without the scene saying so.
fn left_at_defaults(scene: &SceneFile) -> impl Iterator<Item = String> {
    const MOST_NODES: usize = 8;
    let notes = waters(scene).filter_map(|(node, keys, args)| {
        let node = &scene.nodes[node];
        let unset = keys.iter().filter(|key| node.args.value(key.name).is_none());
        let numbers = unset.filter(|key| matches!(key.kind, Kind::Number { .. }));
        let listed: Vec<_> = numbers
            .filter_map(|key| {
                Some(format!("`{} = {}`", key.name, args.value(key.name)?.to_toml(true, None)))
            })
            .collect();
        let (name, listed) = (node.name.escape_debug(), listed.join(", "));
        (!listed.is_empty())
            .then(|| format!("no key was found to fit; `{name}` is left at the defaults {listed}"))
    });
    notes.take(MOST_NODES)
}
