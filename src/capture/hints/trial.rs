//! Trying a change to a capture, many times over and within a budget.
//!
//! A trial plays the changed scene, and compares only a few of the capture's frames: the sample.

use crate::base::{Result, Vec2};
use crate::capture::pixels::Pixels;
use crate::capture::{Capture, Check, Comparer, Judge, Report, Verdict};
use crate::render::Renderer;
use crate::scene::Kernel;
use crate::scene_file::{Key, Player, Value};
use image::RgbImage;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The work that a search may do. It is counted in pictures, not time, so that a slow machine gets the
/// same hints.
pub(crate) const BUDGET: u32 = 3000;
/// The cost of simulating a frame without reading its pixels, as a fraction of a picture.
const UNSEEN_FRAME: f32 = 0.01;
/// A time limit on top of the budget, for scenes whose frames are much larger or slower than most.
const LONGEST_SEARCH: Duration = Duration::from_secs(30);
/// The fraction of the difference that may be left for a change to count as "much closer".
pub(super) const MUCH_CLOSER: f64 = 0.15;
/// When judging that, the difference counts as at most this many times the moving water.
const MOST_WRONG_PER_MOVING: f64 = 4.0;

/// What a change affects. A capture has at most one change of each kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ChangeKind {
    /// Whether the pictures are upside down.
    Rows,
    ColorBits,
    /// The setting `z_eye`.
    Eye,
    Time,
    Engine,
    Scale,
    /// A key of a node, or of the scene if `node` is `None`.
    Key {
        name: &'static str,
        node: Option<usize>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Change {
    pub(super) kind: ChangeKind,
    /// How a hint names it.
    words: String,
}

/// A capture with some changes.
#[derive(Clone)]
pub(super) struct EditedCapture {
    pub(super) capture: Capture,
    pub(super) changes: Vec<Change>,
}

impl EditedCapture {
    pub(super) fn plain(capture: &Capture) -> Self {
        Self { capture: capture.clone(), changes: Vec::new() }
    }

    /// Returns a copy with `edit` applied. In `changes`, it replaces any earlier change of the same kind.
    pub(super) fn with(
        &self,
        kind: ChangeKind,
        words: String,
        edit: impl FnOnce(&mut Capture),
    ) -> Self {
        let mut edited = self.clone();
        edit(&mut edited.capture);
        edited.changes.retain(|change| change.kind != kind);
        edited.changes.push(Change { kind, words });
        edited
    }

    pub(super) fn with_key(&self, node: usize, key: &Key, value: &Value) -> Self {
        let name = key.name;
        let node_name = self.capture.scene.nodes[node].name.escape_debug();
        let words = format!("with `{name} = {}` on `{node_name}`", value.to_short_toml());
        self.with(ChangeKind::Key { name, node: Some(node) }, words, |capture| {
            capture.scene = capture.scene.with_key(node, name, value);
        })
    }

    pub(super) fn words(&self) -> String {
        let words: Vec<&str> = self.changes.iter().map(|change| change.words.as_str()).collect();
        words.join(", and ")
    }
}

/// Changes that are not known to match, and how near they came.
pub(super) struct Miss {
    /// The wrong pixels and values that remain with these changes, as a fraction of those without them.
    pub(super) share_left: f64,
    pub(super) edited: EditedCapture,
}

/// How far a trial is from the capture.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Distance {
    /// The fraction of the pixels or values that are over the limit, summed over the sample's pictures and
    /// arrays. It says whether a trial matches.
    pub(super) share_wrong: f64,
    /// The sum of their mean squared differences. It falls smoothly towards the right value, so it says
    /// which way to search.
    pub(super) squared_error: f64,
}

/// Everything that decides a trial's outcome. It is the key of the `outcomes` cache.
#[derive(PartialEq, Eq, Hash)]
struct Trial {
    changes: Vec<Change>,
    sample: Vec<u32>,
    with_pictures: bool,
}

pub(super) struct Trials<'a> {
    comparer: &'a mut Comparer,
    /// The report on the capture as it is.
    pub(super) before: &'a Report,
    /// The frames on which changes are tried, in order.
    pub(super) sample: Vec<u32>,
    /// Whether pictures are compared, or only state.
    pub(super) with_pictures: bool,
    /// Whether each frame needs GL, as where the GPU simulates.
    draws_every_frame: bool,
    /// A cache of the capture's decoded pictures, by path and by whether they are upside down.
    originals: HashMap<(PathBuf, bool), RgbImage>,
    /// A cache, since the search often comes back to the same changes.
    outcomes: HashMap<Trial, Distance>,
    /// How much of [`BUDGET`] has been used, in pictures.
    spent: f32,
    deadline: Instant,
    /// The limit that ended the search, in words, if one has been reached.
    stop: Option<String>,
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
            outcomes: HashMap::new(),
            spent: 0.0,
            deadline: Instant::now() + LONGEST_SEARCH,
            stop: None,
            progress,
        };
        // Measure with and without the shortcut of `hurry_to`, and only use it if the results agree.
        let drawn = this.measure(capture);
        this.draws_every_frame = false;
        let hurried = this.measure(capture);
        this.draws_every_frame = hurried != drawn;
        this
    }

    /// A note on which limit cut the search short. It is `None` if the search ran to its end.
    pub(super) fn why_it_stopped(self) -> Option<String> {
        self.stop.map(|limit| format!("the search for a cause was cut short after {limit}"))
    }

    fn check_budget(&mut self) -> Result<()> {
        if self.spent > BUDGET as f32 {
            self.stop = Some(format!("{BUDGET} pictures"));
        } else if Instant::now() > self.deadline {
            self.stop = Some(format!("{} seconds", LONGEST_SEARCH.as_secs()));
        }
        ensure!(self.stop.is_none(), "the search is over");
        (self.progress)(self.spent as u32);
        Ok(())
    }

    pub(super) fn distance(&mut self, edited: &EditedCapture) -> Distance {
        let trial = Trial {
            changes: edited.changes.clone(),
            sample: self.sample.clone(),
            with_pictures: self.with_pictures,
        };
        if let Some(&distance) = self.outcomes.get(&trial) {
            return distance;
        }
        let distance = self.measure(&edited.capture);
        self.outcomes.insert(trial, distance);
        distance
    }

    /// The distance of `capture` on the sample. It is infinite if the changed scene fails to play.
    fn measure(&mut self, capture: &Capture) -> Distance {
        let played = self.play(capture, &mut |_, _| ());
        played.unwrap_or(Distance { share_wrong: f64::INFINITY, squared_error: f64::INFINITY })
    }

    /// The wrong pixels of the sample's first picture. It is `None` if there is no such picture, or if the
    /// scene does not play.
    pub(super) fn wrong_pixels(&mut self, capture: &Capture) -> Option<Pixels> {
        let mut first = None;
        let mut look = |wrong: &Pixels, _: &Player| {
            first.get_or_insert_with(|| wrong.clone());
        };
        self.play(capture, &mut look).ok()?;
        first
    }

    /// The centroid of the wrong pixels of the sample's first picture, in the coordinates of `node`.
    pub(super) fn middle_of_wrong_pixels(
        &mut self,
        capture: &Capture,
        node: usize,
    ) -> Option<Vec2> {
        let stage = capture.scene.stage();
        let size = Vec2::from(stage.size_in_pixels().map(|side| side as f32));
        let mut middle = None;
        let mut look = |wrong: &Pixels, player: &Player| {
            let sum: Vec2 = wrong.places().map(|[x, y]| Vec2::new(x as f32, y as f32) + 0.5).sum();
            let in_scene = stage.point_at(sum / wrong.count() as f32 / size);
            let handle = player.handle(&capture.scene.nodes[node].name);
            middle = middle.or_else(|| player.scene().convert_to_node_space(handle?, in_scene));
        };
        self.play(capture, &mut look).ok()?;
        middle
    }

    /// Plays the sample, and passes the wrong pixels of each picture to `look`.
    fn play(
        &mut self,
        capture: &Capture,
        look: &mut dyn FnMut(&Pixels, &Player),
    ) -> Result<Distance> {
        self.check_budget()?;
        // Trials use the faster kernel. A cause is checked with the user's kernel before it is named.
        let mut player = Player::new(&capture.scene, Kernel::Tuned)?;
        let mut distance = Distance::default();

        // A picture that was moved to another frame is still a part of the sample.
        let shifted = self.sample.iter().map(|it| it.saturating_add_signed(capture.pictures_shift));
        let frames: BTreeSet<u32> = shifted.chain(self.sample.iter().copied()).collect();
        for frame in frames {
            let Some(moment) = capture.moments.get(&frame) else { continue };
            let picture = moment.picture.as_ref().filter(|_| self.with_pictures);
            // A picture may show a texture that was drawn in the frame before. With no picture, no frame needs GL.
            let first_drawn = if picture.is_some() { frame.saturating_sub(1) } else { frame + 1 };
            self.hurry_to(first_drawn, &mut player)?;
            let spend = &mut || self.spent += UNSEEN_FRAME;
            let port =
                self.comparer.screen.play_to(&mut player, frame, picture.is_some(), spend)?;

            let judge = Judge::new(&capture.scene, frame, self.comparer.limits);
            for file in &moment.arrays {
                let (_, difference) = file.compare(&file.read()?, &player, &judge);
                distance.share_wrong += difference.share_over;
                distance.squared_error += difference.squared_error;
            }

            if let (Some(path), Some(port)) = (picture, port) {
                let key = (path.clone(), capture.is_upside_down);
                if !self.originals.contains_key(&key) {
                    self.originals.insert(key.clone(), capture.open_picture(path)?);
                }
                let (difference, wrong) = judge.measure(&self.originals[&key], &port.0);
                look(&wrong, &player);
                distance.share_wrong += difference.share_over();
                distance.squared_error += difference.squared_error;
                self.spent += 1.0;
            }
        }
        Ok(distance)
    }

    /// Plays the frames before `frame` with no GL, where the scene allows that.
    fn hurry_to(&mut self, frame: u32, player: &mut Player) -> Result<()> {
        let scene = player.file();
        let first_call = scene.events.iter().find(|event| !scene.only_arranges(event));
        let first_disturbed = first_call.map_or(u32::MAX, |call| call.frame);
        while !self.draws_every_frame && player.next_frame() < frame {
            // Still water needs only the update, which costs next to nothing. Moving water needs a draw
            // too, because the waves step in their draw.
            let is_still = player.next_frame() < first_disturbed;
            player.update()?;
            if !is_still {
                player.scene_mut().draw(&mut Renderer::null())?;
                self.spent += UNSEEN_FRAME;
            }
        }
        Ok(())
    }

    /// Whether the whole capture matches. If not, the first frame that differs joins the sample.
    pub(super) fn matches(&mut self, capture: &Capture) -> bool {
        // Start at the first difference. Earlier frames seldom fail and may be many, so they are checked last.
        let first = self.before.first_differing_frame().unwrap_or(0);
        let late = capture.moments.range(first.saturating_sub(1)..);
        let moments = Arc::new(late.map(|(frame, moment)| (*frame, moment.clone())).collect());
        let ending = Capture { moments, ..capture.clone() };
        let is_whole = ending.moments.len() == capture.moments.len();

        let mut report = self.report_unless_it_differs(&ending);
        if report.is_some() && !is_whole {
            report = self.report_unless_it_differs(capture);
        }
        report
            .is_some_and(|report| report.verdict == Verdict::Match && self.keeps_the_water(&report))
    }

    fn report_unless_it_differs(&mut self, capture: &Capture) -> Option<Report> {
        self.check_budget().ok()?;
        let mut check = Check::new(capture, self.comparer.limits, self.comparer.kernel).ok()?;
        let mut frames = 0.0;
        while let Some(frame) =
            check.step(capture, &mut self.comparer.screen, &mut |_, _| ()).ok()?
        {
            frames += 1.0;
            if check.first_differing_frame().is_some() {
                if let Err(place) = self.sample.binary_search(&frame) {
                    self.sample.insert(place, frame);
                }
                self.spent += frames;
                return None;
            }
        }
        check.conclude(capture).ok()
    }

    pub(super) fn is_much_closer(&mut self, capture: &Capture) -> bool {
        let Ok(report) = self.comparer.judge(capture, &mut |_, _| ()) else { return false };

        // The remaining error must also be small relative to the moving water. Otherwise the change may
        // only have made less water move.
        let pixels: u32 = capture.scene.stage().size_in_pixels().iter().product();
        let water = &report.water;
        // As in `wrong`, a whole picture and a whole array each count as 1.
        let moving =
            water.moving_pixels_compared as f64 / f64::from(pixels) + water.arrays_moved as f64;
        let leaves_little =
            report.wrong < MUCH_CLOSER * self.before.wrong.min(MOST_WRONG_PER_MOVING * moving);

        // Or the change may fix most frames entirely, as when the class has the constant in two places.
        let mends_most = 3 * report.differing_frames.len() <= self.before.differing_frames.len();
        let keeps_a_tenth_of_the_water =
            10 * water.moving_pixels_compared >= self.before.water.moving_pixels_compared;
        self.keeps_the_water(&report) && keeps_a_tenth_of_the_water && (leaves_little || mends_most)
    }

    /// Whether some water is still checked, including all that was before. A change that stops a water node
    /// from moving explains nothing.
    fn keeps_the_water(&self, report: &Report) -> bool {
        !report.checked.is_empty() && report.checked.is_superset(&self.before.checked)
    }
}
