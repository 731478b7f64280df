//! Why a capture differs. All of this is advice, and none of it changes a verdict.
//!
//! The search first tries the suspects, which are the usual causes, and then fits the scene's numbers.
//! A cause is only named if the whole capture has been played with it. A cause never excludes anything
//! from the comparison, apart from colour bits that the original's buffer cannot have had.

mod evidence;
mod fit;
mod mesh_sizes;
mod minimise;
mod numbers;
mod suspects;
mod trial;

pub(crate) use evidence::about_the_pictures;
pub(crate) use trial::BUDGET;

use super::{Capture, Comparer, Report};
use fit::Fit;
use trial::{EditedCapture, MUCH_CLOSER, Miss, Trials};

/// At most this many suspects are combined.
const MOST_CAUSES: usize = 4;
/// Suspects are tried on up to `SAMPLES` frames, within `SAMPLED_FRAMES` of the first difference.
const SAMPLES: usize = 5;
const SAMPLED_FRAMES: u32 = 120;
/// Numbers are fitted on the last captured frame within this many frames of the first difference. Later
/// than that, the waves are out of phase.
const FITTED_FRAMES: u32 = 12;

/// A suspect only counts if it leaves less than this fraction of the error.
const SUSPECT_HELPS: f64 = 0.9;
/// Numbers are also fitted on top of suspects that leave no more than this fraction of the error.
const SUSPECT_IS_A_BASE: f64 = 0.5;

const BLANK: &str = "the capture's frames are blank; were they read after the swap, or from \
    another framebuffer?";

const AT_REST: &str = "the port's water moves, but the capture's is at rest in every picture; did \
    the original get the scene's calls?";

enum Finding {
    /// Each of these edits makes the capture match by itself.
    Matches(Vec<EditedCapture>),
    MuchCloser(Box<EditedCapture>),
}

/// Adds a hint or a note to the report on a capture that differs. `progress` is called with the work
/// done so far, out of [`BUDGET`].
pub(crate) fn explain(
    comparer: &mut Comparer,
    capture: &Capture,
    report: &mut Report,
    progress: &mut dyn FnMut(u32),
) {
    let Some(first) = report.first_differing_frame() else { return };
    let frames_differ = report.worst_frame().is_some_and(|worst| worst.differs);
    if frames_differ && report.blank_frames == report.water.frames {
        if comparer.limits.hints {
            report.hints.push(BLANK.to_owned());
        }
        return;
    }

    // Only moving water can match, so no search could succeed.
    if evidence::moves_only_in_the_port(report) {
        report.notes.push(AT_REST.to_owned());
        return;
    }

    let flaw = about_the_pictures(capture, report);
    // Lossy frames cannot reveal a constant, so the search then needs a state array that differs.
    let is_hopeless =
        evidence::has_lossy_format(capture, first) && report.first_differing_array.is_none();
    if !comparer.limits.hints || is_hopeless {
        report.notes.extend(flaw);
        return;
    }

    let near = capture.moments.range(first..first + SAMPLED_FRAMES);
    let near: Vec<u32> = near.map(|(&frame, _)| frame).collect();
    let sample = near.iter().copied().step_by(near.len().div_ceil(SAMPLES)).collect();
    let mut trials = Trials::new(comparer, capture, report, sample, progress);
    let finding = search(&mut trials, &EditedCapture::plain(capture), &near);
    let cut_short = trials.why_it_stopped();

    match (finding, flaw) {
        (Some(Finding::Matches(all)), _) => {
            for (index, edited) in all.iter().enumerate() {
                let also = if index > 0 { "also " } else { "" };
                report.hints.push(format!("it {also}matches {}", edited.words()));
            }
        }
        // On flawed pictures, a near miss would blame a constant for the pictures' own flaw.
        (_, Some(flaw)) => report.notes.push(flaw),
        (Some(Finding::MuchCloser(edited)), None) => {
            report.hints.push(format!("it is much closer {}", edited.words()));
            report.notes.extend(cut_short);
        }
        (None, None) => {
            let search =
                cut_short.unwrap_or_else(|| "no number in the scene was found to fit".to_owned());
            let note = format!("{search}; {}", evidence::what_differs(capture, report));
            report.notes.push(note);
        }
    }
}

/// Searches for edits that explain the difference. `near` holds the captured frames from the first
/// difference on, within `SAMPLED_FRAMES`.
fn search(trials: &mut Trials<'_>, plain: &EditedCapture, near: &[u32]) -> Option<Finding> {
    let Miss { share_left, edited: suspected } = try_suspects(trials, plain);
    if share_left < MUCH_CLOSER && trials.matches(&suspected.capture) {
        return Some(Finding::Matches(vec![suspected]));
    }

    // A suspect that helps may only be standing in for a wrong number, so fit both with and without it.
    let mut bases = vec![plain];
    if share_left <= SUSPECT_IS_A_BASE {
        bases.push(&suspected);
    }
    choose_what_to_fit_on(trials, plain, near);
    let mut fits = Vec::new();
    for base in bases {
        // Nothing can be fitted to frames of another size.
        if trials.distance(base).squared_error.is_finite() || !trials.with_pictures {
            fits.push(Fit::new(base, near[0], trials));
        }
    }

    // The simplest explanation comes first.
    for method in [Fit::one_number, Fit::whole_quantity, Fit::two_numbers] {
        for fit in &mut fits {
            if let Some(found) = method(fit, trials) {
                let alternatives = fit.alternatives_to(&found, trials);
                return Some(Finding::Matches([vec![found.edited], alternatives].concat()));
            }
        }
    }

    // With no exact match, one that is merely within the limits will do.
    let loose = fits.iter().filter_map(|fit| fit.loose_match.as_ref());
    if let Some(found) = loose.min_by(|a, b| a.error_left.total_cmp(&b.error_left)) {
        return Some(Finding::Matches(vec![found.edited.clone()]));
    }

    let mut misses: Vec<_> = fits.into_iter().filter_map(|fit| fit.closest).collect();
    if share_left < 1.0 {
        misses.push(Miss { share_left, edited: suspected.clone() });
    }
    let closest = misses.into_iter().min_by(|a, b| a.share_left.total_cmp(&b.share_left))?.edited;
    if !trials.is_much_closer(&closest.capture) {
        return None;
    }
    Some(Finding::MuchCloser(Box::new(closest)))
}

fn choose_what_to_fit_on(trials: &mut Trials<'_>, plain: &EditedCapture, near: &[u32]) {
    let first = near[0];
    let last = near.iter().copied().rfind(|&frame| frame <= first + FITTED_FRAMES);
    trials.sample = vec![last.unwrap_or(first)];
    // If the state differs, fit on it alone: that is quicker and more informative than pictures.
    trials.with_pictures = trials.before.first_differing_array.is_none();
    if trials.distance(plain).share_wrong == 0.0 {
        trials.sample = vec![first];
        trials.with_pictures = true;
    }
}

/// Applies the suspects that reduce the error. There may be several causes, so each round keeps the
/// suspect that helps most and tries the rest again.
fn try_suspects(trials: &mut Trials<'_>, plain: &EditedCapture) -> Miss {
    let at_first = trials.distance(plain).share_wrong;
    let mut share_left = at_first;
    let mut edited = plain.clone();
    while share_left > 0.0 && edited.changes.len() < MOST_CAUSES {
        let mut least = SUSPECT_HELPS * share_left;
        let mut best = None;
        for suspect in suspects::suspects(&edited, &trials.sample.clone()) {
            let wrong = trials.distance(&suspect).share_wrong;
            if wrong < least {
                least = wrong;
                best = Some(suspect);
            }
            if wrong == 0.0 {
                break;
            }
        }
        let Some(best) = best else { break };
        share_left = least;
        edited = best;
    }
    Miss { share_left: share_left / at_first, edited }
}
