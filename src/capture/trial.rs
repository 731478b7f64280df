//! Trying a change to a capture on a few of its frames, many times over and within a budget.

use super::play::{Comparer, Step};
use super::report::Verdict;
use super::{Capture, Judge, Report, Water};
use crate::base::Result;
use crate::render::Renderer;
use crate::scene::Kernel;
use crate::scene_file::{Key, Player, Value};
use image::RgbImage;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The work that a search may do, counted in pictures, so that a slow machine finds the same.
pub(crate) const BUDGET: u32 = 1600;
/// A frame that is only simulated counts for this share of a picture.
const UNSEEN_FRAME: f32 = 0.02;
/// For scenes whose frames are much larger or slower than most.
const LONGEST_SEARCH: Duration = Duration::from_secs(30);
/// The share of the difference that may be left for a change to count as "much closer".
pub(super) const MUCH_CLOSER: f64 = 0.15;

/// A capture with some changes.
#[derive(Clone)]
pub(super) struct EditedCapture {
    pub(super) capture: Capture,
    /// The kind of each change, and its words.
    pub(super) changes: Vec<(String, String)>,
}

impl EditedCapture {
    pub(super) fn with(&self, kind: &str, words: String, edit: impl FnOnce(&mut Capture)) -> Self {
        let mut edited = self.clone();
        edit(&mut edited.capture);
        edited.changes.retain(|(known, _)| known != kind);
        edited.changes.push((kind.to_owned(), words));
        edited
    }

    pub(super) fn with_key(&self, node: usize, key: &Key, value: Value) -> Self {
        let mut nodes = self.capture.scene.nodes.to_vec();
        let (name, text) = (key.name, value.to_toml(true, None));
        let words = format!("with `{name} = {text}` on `{}`", nodes[node].name.escape_debug());
        nodes[node].args.set(name, value);
        self.with(&format!("{name} {node}"), words, |capture| capture.scene.nodes = nodes.into())
    }
}

/// How far a trial is from the capture.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Distance {
    /// The sum of the shares of each frame and array that are over the limit.
    pub(super) wrong: f64,
    /// The sum of their mean squared differences, which falls smoothly towards the right value.
    pub(super) gap: f64,
}

pub(super) struct Trials<'a> {
    comparer: &'a mut Comparer,
    /// The report on the capture as it is.
    pub(super) before: &'a Report,
    /// The frames on which changes are tried, in order.
    pub(super) sample: Vec<u32>,
    /// State alone is quicker, and says more, wherever it differs.
    pub(super) with_pictures: bool,
    /// Whether each frame needs GL, as where the GPU simulates.
    draws_every_frame: bool,
    originals: HashMap<(PathBuf, bool), RgbImage>,
    spent: f32,
    deadline: Instant,
    progress: &'a mut dyn FnMut(u32),
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        comparer: &'a mut Comparer,
        capture: &Capture,
        before: &'a Report,
        sample: Vec<u32>,
        progress: &'a mut dyn FnMut(u32),
    ) -> Self {
        let mut this = Self {
            comparer,
            before,
            sample,
            with_pictures: true,
            draws_every_frame: true,
            originals: HashMap::new(),
            spent: 0.0,
            deadline: Instant::now() + LONGEST_SEARCH,
            progress,
        };
        let drawn = this.distance(capture);
        this.draws_every_frame = false;
        this.draws_every_frame = this.distance(capture) != drawn;
        this
    }

    pub(super) fn is_spent(&self) -> bool {
        self.spent > BUDGET as f32 || Instant::now() > self.deadline
    }

    /// A changed scene may not play at all, which only rules that change out.
    pub(super) fn distance(&mut self, capture: &Capture) -> Distance {
        let played = self.play(capture, &mut |_, _, _| ());
        played.unwrap_or(Distance { wrong: f64::INFINITY, gap: f64::INFINITY })
    }

    /// Plays the sample, and shows each original and its port to `look`.
    pub(super) fn play(
        &mut self,
        capture: &Capture,
        look: &mut dyn FnMut(&Judge, &RgbImage, &RgbImage),
    ) -> Result<Distance> {
        ensure!(!self.is_spent(), "the search is over");
        (self.progress)(self.spent as u32);
        self.spent += UNSEEN_FRAME * self.sample.last().map_or(1, |last| last + 1) as f32;
        let mut player = Player::new(&capture.scene, Kernel::Tuned)?;
        let mut distance = Distance::default();
        // A picture that was moved to another frame is still a part of the sample.
        let shifted = self.sample.iter().map(|it| it.saturating_add_signed(capture.pictures_shift));
        let frames: BTreeSet<_> = shifted.chain(self.sample.iter().copied()).collect();
        for (&frame, moment) in frames.iter().filter_map(|it| capture.moments.get_key_value(it)) {
            let picture = moment.picture.as_ref().filter(|_| self.with_pictures);
            // A frame may show a texture that was drawn in the one before.
            let first_drawn = if picture.is_some() { frame.saturating_sub(1) } else { frame + 1 };
            while !self.draws_every_frame && player.next_frame() < first_drawn {
                player.update()?;
                player.scene_mut().draw(&mut Renderer::null())?;
            }
            let port =
                self.comparer.screen.play_to(&mut player, frame, picture.is_some(), &mut || ())?;
            let judge = Judge::new(&capture.scene, frame, self.comparer.limits);
            for file in &moment.arrays {
                let (.., difference) = file.compare(&player, &judge)?;
                distance.wrong += difference.share_over;
                distance.gap += difference.gap;
            }
            if let Some((path, port)) = picture.zip(port) {
                let key = (path.clone(), capture.is_upside_down);
                if !self.originals.contains_key(&key) {
                    self.originals.insert(key.clone(), capture.open_picture(path)?);
                }
                let difference = judge.compare(&self.originals[&key], &port.0);
                look(&judge, &self.originals[&key], &port.0);
                distance.wrong += difference.share_over();
                distance.gap += difference.gap;
                self.spent += 1.0;
            }
        }
        Ok(distance)
    }

    /// Whether the whole capture matches. If not, the first frame that differs joins the sample.
    pub(super) fn matches(&mut self, capture: &Capture) -> bool {
        let mut first = None;
        let compared = self.comparer.compare(capture, &mut |judge, step| {
            self.spent += match step {
                Step::Played => UNSEEN_FRAME,
                Step::Frame { .. } => 2.0,
                Step::Array { .. } => 0.0,
            };
            step.stop_if_different().inspect_err(|_| first = Some(judge.frame))
        });
        if let Some(frame) = first
            && let Err(place) = self.sample.binary_search(&frame)
        {
            self.sample.insert(place, frame);
        }
        compared.is_ok_and(|report| report.verdict == Verdict::Match && self.keeps(&report.water))
    }

    /// What is left must also be small beside the water, or the change has only made that smaller.
    pub(super) fn is_much_closer(&mut self, capture: &Capture) -> bool {
        let report = self.comparer.compare(capture, &mut |_, _| Ok(()));
        let Ok(Report { wrong, water, .. }) = report else { return false };
        let pixels: u32 = capture.scene.stage().size_in_pixels().iter().product();
        let moving =
            water.moving_pixels_compared as f64 / f64::from(pixels) + water.arrays_moved as f64;
        self.keeps(&water) && wrong < MUCH_CLOSER * self.before.wrong.min(4.0 * moving)
    }

    /// A change that does away with the water explains nothing.
    fn keeps(&self, water: &Water) -> bool {
        water.arrays_moved > 0
            || water.is_checked()
                && 10 * water.moving_pixels_compared > self.before.water.moving_pixels_compared
    }
}
