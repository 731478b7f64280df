//! `compare --window`: a capture of the original, as the port's twin.
//!
//! The window only shows the kept frames, which are those that the capture has a picture or an array for.
//! This module chooses one of them as the goal. The session then plays the port to that frame.

mod playlist;
mod verdicts;

use crate::base::Result;
use crate::capture::{Capture, Comparer, Follower, MOST_SLIDES, SECONDS_PER_SLIDE};
use crate::cli::console;
use crate::scene_file::{Growth, Registry, SceneFile, Value};
use playlist::Playlist;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use verdicts::Verdicts;

/// How long the check may run in each tick to catch up with the displayed frame.
const TO_KEEP_UP: Duration = Duration::from_millis(30);
/// While a film plays, the check also works ahead of the displayed frame, but only this far into the tick.
const TO_GET_AHEAD: Duration = Duration::from_millis(3);
/// The longest that a film holds one picture, in seconds: at its end, or before a long gap.
const LONGEST_HOLD: f64 = 1.0;
/// A picture is due once this fraction of the time before it has passed. The slack keeps rounding from
/// making one tick show no frame and the next two.
const NEARLY_ALL: f64 = 0.999;

/// A setting that the user has changed.
#[derive(Clone)]
struct Edit {
    node: usize,
    key: &'static str,
    value: Value,
}

impl Edit {
    fn is_of(&self, node: usize, key: &str) -> bool {
        self.node == node && self.key == key
    }
}

/// The capture that the window shows beside the port, with its playback and its check.
pub(crate) struct Original {
    pub(super) playlist: Playlist,
    follower: Follower,
    pub(super) comparer: Comparer,
    pub(super) verdicts: Verdicts,
    edits: Vec<Edit>,
    /// The frame to show. The capture has a picture or an array for it.
    pub(super) goal: u32,
    /// The seconds of the film that have passed since the goal frame.
    waited: f64,
    /// Whether the capture has been seen to grow.
    is_live: bool,
    /// Whether the goal tracks the newest picture of a recording in progress.
    pub(super) follows: bool,
    /// Whether the end of one capture leads to the next. A key press, a click or a zoom turns this off.
    pub(super) is_touring: bool,
    /// Whether the first difference has been named on the terminal.
    has_flagged: bool,
}

impl Original {
    pub(crate) fn open(given: &[PathBuf], registry: &Registry, comparer: Comparer) -> Result<Self> {
        let (playlist, follower) = Playlist::open(given, registry)?;
        let mut original = Self {
            verdicts: Verdicts::new(&follower.capture, &comparer)?,
            playlist,
            follower,
            comparer,
            edits: Vec::new(),
            goal: 0,
            waited: 0.0,
            is_live: false,
            follows: false,
            is_touring: true,
            has_flagged: false,
        };
        original.rewind();
        Ok(original)
    }

    pub(super) fn capture(&self) -> &Capture {
        &self.follower.capture
    }

    /// The capture's scene, with the user's changes.
    pub(super) fn scene(&self) -> SceneFile {
        let mut scene = self.capture().scene.clone();
        for Edit { node, key, value } in &self.edits {
            scene = scene.with_key(*node, key, value);
        }
        scene
    }

    pub(super) fn is_edited(&self) -> bool {
        !self.edits.is_empty()
    }

    pub(super) fn has_edit(&self, node: usize, key: &str) -> bool {
        self.edits.iter().any(|edit| edit.is_of(node, key))
    }

    /// Whether an app is recording into the capture now.
    pub(super) fn is_recording(&self) -> bool {
        self.is_live && self.is_busy()
    }

    /// Whether something has just written to the capture's scene file.
    pub(super) fn is_busy(&self) -> bool {
        self.follower.is_busy()
    }

    /// The number of pictures, if the capture has too few for a film. They are then called stills.
    pub(super) fn stills(&self) -> Option<usize> {
        let pictures = self.capture().pictures().take(MOST_SLIDES + 1).count();
        (pictures <= MOST_SLIDES && !self.is_recording()).then_some(pictures)
    }

    pub(super) fn choose(&mut self, index: usize) -> Result<()> {
        let follower = self.playlist.choose(index)?;
        self.verdicts = Verdicts::new(&follower.capture, &self.comparer)?;
        self.follower = follower;
        self.edits.clear();
        self.is_live = false;
        self.has_flagged = false;
        self.rewind();
        Ok(())
    }

    /// Overrides a node's key for the whole run. `None` restores the capture's value.
    pub(super) fn edit(
        &mut self,
        node: usize,
        key: &'static str,
        value: Option<Value>,
    ) -> Result<()> {
        let before = self.edits.clone();
        self.edits.retain(|edit| !edit.is_of(node, key));
        if let Some(value) = value {
            self.edits.push(Edit { node, key, value });
        }

        let checked = self.scene().check_keys().and_then(|()| self.check_again());
        if checked.is_err() {
            self.edits = before;
        }
        checked
    }

    fn check_again(&mut self) -> Result<()> {
        self.verdicts = Verdicts::new(&self.capture().with_scene(self.scene()), &self.comparer)?;
        Ok(())
    }

    /// Reads any changes to the capture's files. Returns whether the port must restart.
    pub(super) fn look_at_disk(&mut self) -> Result<bool> {
        if self.is_live {
            self.playlist.search_now_and_then();
        }
        match self.follower.look()? {
            Growth::Unchanged => Ok(false),
            Growth::Longer => {
                // Someone who opens a recording that is under way wants to see the present.
                if !self.is_live {
                    self.follows = true;
                }
                self.is_live = true;
                self.verdicts.report = None;
                Ok(false)
            }
            Growth::Replaced => {
                // The edits refer to nodes by index, and the nodes may have changed.
                self.edits.clear();
                self.check_again()?;
                self.goal = self.kept_near(self.goal);
                Ok(true)
            }
        }
    }

    /// Lets `seconds` of the film pass. Returns whether it has ended.
    pub(super) fn play(&mut self, seconds: f64) -> bool {
        if self.follows {
            self.goal = self.last_shown();
            return false;
        }
        self.waited += seconds;
        while let Some(next) = self.next_shown() {
            let gap = match self.stills() {
                Some(_) => SECONDS_PER_SLIDE,
                None => self.capture().scene.seconds(self.goal..next).min(LONGEST_HOLD),
            };
            if self.waited < NEARLY_ALL * gap {
                return false;
            }
            self.waited -= gap;
            self.goal = next;
        }
        self.follows = self.is_recording();
        self.waited >= LONGEST_HOLD
    }

    /// Whether playback shows this kept frame. It skips those with no picture, unless no frame has one.
    fn is_shown(&self, frame: u32) -> bool {
        self.capture().moments[&frame].picture.is_some()
            || self.capture().pictures().next().is_none()
    }

    fn next_shown(&self) -> Option<u32> {
        self.capture()
            .moments
            .range(self.goal + 1..)
            .map(|(&frame, _)| frame)
            .find(|&frame| self.is_shown(frame))
    }

    fn last_shown(&self) -> u32 {
        self.capture()
            .moments
            .keys()
            .copied()
            .rfind(|&frame| self.is_shown(frame))
            .unwrap_or(self.goal)
    }

    pub(super) fn last_kept(&self) -> u32 {
        self.capture().moments.keys().next_back().copied().unwrap_or(0)
    }

    /// The kept frame that is nearest to `frame`.
    fn kept_near(&self, frame: u32) -> u32 {
        let moments = &self.capture().moments;
        let around = [moments.range(..frame).next_back(), moments.range(frame..).next()];
        let kept = around.into_iter().flatten().map(|(&kept, _)| kept);
        kept.min_by_key(|kept| kept.abs_diff(frame)).unwrap_or(0)
    }

    pub(super) fn go_near(&mut self, frame: u32) {
        self.goal = self.kept_near(frame);
        self.waited = 0.0;
        self.follows = false;
    }

    pub(super) fn rewind(&mut self) {
        let first_picture = self.capture().pictures().next();
        self.go_near(first_picture.map_or(0, |(frame, _)| frame));
    }

    pub(super) fn step_on(&mut self) {
        let next = self.capture().moments.range(self.goal + 1..).next();
        self.go_near(next.map_or(self.goal, |(&frame, _)| frame));
    }

    pub(super) fn step_back(&mut self) {
        let before = self.capture().moments.range(..self.goal).next_back();
        self.go_near(before.map_or(self.goal, |(&frame, _)| frame));
    }

    /// Checks some more frames. The tick began at `start`.
    pub(super) fn check(&mut self, start: Instant, is_paused: bool) {
        // Work ahead for longer when paused, or to keep up with a recording in progress.
        let ahead = if is_paused || self.is_live { TO_KEEP_UP } else { TO_GET_AHEAD };
        let capture = &self.follower.capture;
        self.verdicts.work(
            self.goal,
            start + TO_KEEP_UP,
            capture,
            self.is_live,
            &mut self.comparer,
        );
        self.verdicts.work(u32::MAX, start + ahead, capture, self.is_live, &mut self.comparer);
        if !self.follower.is_busy() {
            self.verdicts.conclude(capture);
        }

        // Report the first difference on the terminal too, since the user may be watching the recorded app.
        if let Some(&first) = self.verdicts.differing().first()
            && self.is_live
            && !self.is_edited()
            && !self.has_flagged
        {
            self.has_flagged = true;
            let caption = self.verdicts.caption(first).unwrap_or_default();
            console::note(format_args!("frame {first} is the first that differs. {caption}"));
        }
    }
}
