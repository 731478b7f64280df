//! Why a capture differs. The usual suspects are tried, and named only if they really help.
//!
//! Several may be at work at once, so the one that helps most is kept and the rest are tried again.
//! They are chosen on a few frames. The whole capture is played just once more, to check the claim.

use super::Report;
use super::overlays::Overlays;
use super::play::{Comparer, Run, Step};
use super::read::Moment;
use super::suspects::{EditedScene, suspects};
use crate::base::{Rect, Result};
use crate::scene_file::SceneFile;

const MOST_CAUSES: usize = 4;
/// Suspects are tried on a few moments, from the first difference to this many frames after it.
const SAMPLES: usize = 5;
const SAMPLED_FRAMES: u32 = 120;
/// The share of the difference that may be left for a change to count as "much closer".
const MUCH_CLOSER: f64 = 0.15;

const BLANK: &str = "the capture's frames are blank; were they read after the swap, or from \
    another framebuffer?";

/// `plain` is the report on `whole`, which differs from frame `first` on.
pub(super) fn find(
    comparer: &mut Comparer<'_>,
    whole: Run<'_>,
    plain: &Report,
    first: u32,
) -> Result<Option<String>> {
    if plain.blank_frames > 0 && plain.blank_frames == plain.water.frames {
        let frames_differ = plain.worst_frame().is_some_and(|worst| worst.differs);
        return Ok(frames_differ.then(|| BLANK.to_owned()));
    }
    // Every suspect would have spoilt the water that matched.
    if plain.began_well {
        return Ok(None);
    }
    let is_near = |(frame, _): &(&u32, _)| (first..first + SAMPLED_FRAMES).contains(frame);
    let near: Vec<_> = whole.moments.iter().copied().filter(is_near).collect();
    let sample: Vec<_> = near.iter().copied().step_by(near.len().div_ceil(SAMPLES)).collect();

    let mut edited =
        EditedScene { scene: whole.scene.clone(), upside_down: false, causes: Vec::new() };
    let mut left = distance(comparer, edited.run(&sample));
    while left > 0.0 && edited.causes.len() < MOST_CAUSES {
        let mut best = None;
        for suspect in suspects(comparer, &edited, &sample) {
            let distance = distance(comparer, suspect.run(&sample));
            if distance < best.as_ref().map_or(0.9 * left, |(least, _)| *least) {
                best = Some((distance, suspect));
            }
            if distance == 0.0 {
                break;
            }
        }
        let Some(best) = best else { break };
        (left, edited) = best;
    }
    if left > 0.0
        && let Some(ignoring) = with_overlays_ignored(comparer, &edited, &near)?
        && distance(comparer, ignoring.run(&sample)) == 0.0
    {
        edited = ignoring;
    }
    if edited.causes.is_empty() {
        return Ok(None);
    }

    let changed = play(comparer, Run { is_rough: false, ..edited.run(whole.moments) });
    let (before, words) = (&plain.water, edited.causes.iter().map(|(_, words)| words.as_str()));
    let verdict = changed.and_then(|Report { distance, water, .. }| {
        let hides_water = before.is_checked() && !water.is_checked()
            || before.frames_checked > 0 && water.frames_checked == 0;
        // What is left must also be small beside the water, or the change has only made that smaller.
        let pixels: u32 = edited.scene.stage().size_in_pixels().iter().product();
        let moving = water.moving_pixels_compared as f64 / f64::from(pixels);
        let before = if water.present { plain.distance.min(4.0 * moving) } else { plain.distance };
        match distance {
            _ if hides_water => None,
            0.0 => Some("it matches"),
            _ => (distance < MUCH_CLOSER * before).then_some("it is much closer"),
        }
    });
    Ok(verdict.map(|verdict| format!("{verdict} {}", Vec::from_iter(words).join(", and "))))
}

/// A changed scene may not play at all, which only rules that change out.
fn play(comparer: &mut Comparer<'_>, run: Run<'_>) -> Option<Report> {
    comparer.play(run, &mut |_, _| Ok(())).ok()
}

fn distance(comparer: &mut Comparer<'_>, run: Run<'_>) -> f64 {
    play(comparer, run).map_or(f64::INFINITY, |report| report.distance)
}

fn with_overlays_ignored(
    comparer: &mut Comparer<'_>,
    edited: &EditedScene,
    near: &[(&u32, &Moment)],
) -> Result<Option<EditedScene>> {
    let mut overlays = Overlays::default();
    let sample: Vec<_> = near.iter().copied().step_by(near.len().div_ceil(2 * SAMPLES)).collect();
    let _ = comparer.play(edited.run(&sample), &mut |judge, step| {
        if let Step::Frame { original, port, .. } = step {
            overlays.add(judge, original, port);
        }
        Ok(())
    })?;
    Ok(overlays.rectangles(edited.scene.stage()).map(|found| {
        let ignore = [edited.scene.ignore(), &found].concat();
        let words =
            format!("with `ignore = {:?}`", Vec::from_iter(ignore.iter().map(Rect::to_array)));
        let words = words.replace(".0,", ",").replace(".0]", "]");
        edited.with("ignore", words, SceneFile { ignore, ..edited.scene.clone() })
    }))
}
