//! What the viewer is playing, and how. It has no window in it.

mod with_original;

use super::beside::Original;
use super::history::History;
use super::keys::demo_of;
use super::layout::Mode;
use super::pace::Pace;
use super::recorder::Recorder;
use super::source::Source;
use crate::base::{Result, Vec2};
use crate::cli::args::DemoName;
use crate::cli::console;
use crate::cli::live::{LiveScene, Touches};
use crate::scene::{Kernel, Scene};
use crate::scene_file::{
    Args, Call, Description, Kind, Picture, Player, SceneFile, TouchKind, Value,
};
use egui::Key;
use std::path::Path;
use std::time::{Duration, Instant};

/// A long replay is done in pieces of this length, so that it does not freeze the window.
const REPLAY_PER_TICK: Duration = Duration::from_millis(100);

/// Where a frame is shown: nowhere, as the scene, or as the twin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drawn {
    Unseen,
    Scene,
    Twin,
}

pub(super) struct Session {
    pub(super) source: Source,
    pub(super) live: LiveScene,
    /// A twin that is still replaying the run so far. The scene waits for it.
    pub(super) pending_twin: Option<LiveScene>,
    pub(super) touches: Touches,
    pub(super) history: History,
    /// The node that the panel shows.
    pub(super) selected: usize,
    pub(super) pace: Pace,
    pub(super) mode: Mode,
    pub(super) looping: bool,
    /// The last thing that went wrong. The scene plays on.
    pub(super) error: Option<String>,
    /// The latest confirmation, such as "Saved ...", and when it appeared.
    pub(super) notice: Option<(String, Instant)>,
    /// Whether the inspector is open. The frames that are shown then have their GL calls traced.
    pub(super) is_inspected: bool,
    pub(super) recorder: Option<Recorder>,
    display_scale: f32,
    /// Whether the user has touched this run or changed a setting, which makes it worth saving.
    user_has_acted: bool,
    /// Whether there has been a click since the last frame.
    clicked: bool,
}

impl Session {
    pub(super) fn new(
        source: Source,
        display_scale: f32,
        kernel: Kernel,
        mut recorder: Option<Recorder>,
    ) -> Result<Self> {
        let live = LiveScene::start(&source.scene(display_scale)?, kernel)?;
        if let Some(recorder) = &mut recorder {
            recorder.carry_files(live.player.file())?;
        }
        let mut session = Self {
            selected: default_selection(&live.player),
            source,
            live,
            pending_twin: None,
            touches: Touches::default(),
            history: History::default(),
            pace: Pace::default(),
            mode: Mode::default(),
            looping: false,
            error: None,
            notice: None,
            is_inspected: false,
            display_scale,
            recorder,
            user_has_acted: false,
            clicked: false,
        };
        session.pause_if_too_short_to_play();
        Ok(session)
    }

    pub(super) fn original(&self) -> Option<&Original> {
        if let Source::Capture(original) = &self.source { Some(original) } else { None }
    }

    /// The number of the frame that was played last.
    pub(super) fn frame(&self) -> u32 {
        self.live.player.next_frame().saturating_sub(1)
    }

    /// The keys of the selected node, while it is in the scene.
    pub(super) fn settings(&self) -> Option<Args> {
        let player = &self.live.player;
        player.settings(&player.file().nodes.get(self.selected)?.name)
    }

    /// Shows a failure in the window, and once on the terminal.
    pub(super) fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        if let Err(error) = &outcome {
            let message = error.to_string();
            if self.error.as_ref() != Some(&message) {
                console::note(format_args!("error: {message}"));
            }
            self.error = Some(message);
        }
        outcome.ok()
    }

    /// Plays the frames that fall into `seconds`.
    pub(super) fn advance(
        &mut self,
        seconds: f32,
        mut draw: impl FnMut(&mut Scene, Drawn) -> Result<()>,
    ) -> Result<()> {
        if let Some(twin) = self.pending_twin.take() {
            return self.catch_up(twin, draw);
        }
        if self.original().is_some() {
            return self.advance_beside(seconds, draw);
        }
        let player = &self.live.player;
        let frames = self.pace.frames_due(seconds, player.file(), player.next_frame());

        self.touches.rain.demo = self.source.demo();
        for frames_left in (0..frames).rev() {
            let dt = self.live.player.file().dt(self.live.player.next_frame());
            let rained = self.touches.advance(&mut self.live, dt);
            self.report(rained);
            let is_last = frames_left == 0;
            if let Some(twin) = &mut self.live.twin {
                twin.player.update()?;
                draw(twin.player.scene_mut(), if is_last { Drawn::Twin } else { Drawn::Unseen })?;
            }
            // The inspector may be opened in a pause, and must then find the current frame.
            let is_remembered = self.pace.paused || self.is_inspected;
            self.play_frame(is_last, is_remembered, &mut draw)?;
        }

        let is_over = self.live.player.next_frame() >= self.live.player.file().frames();
        if is_over && self.looping && !self.pace.paused {
            self.restart()?;
        }
        if frames > 0 {
            self.keep_recording();
        }
        Ok(())
    }

    /// Plays one frame. If `is_remembered`, the frame is added to the inspector's history. If `is_seen` as
    /// well, its GL calls are traced.
    fn play_frame(
        &mut self,
        is_seen: bool,
        is_remembered: bool,
        draw: &mut impl FnMut(&mut Scene, Drawn) -> Result<()>,
    ) -> Result<()> {
        self.live.player.update()?;
        self.live.player.scene_mut().set_tracing(is_remembered && is_seen);
        draw(self.live.player.scene_mut(), if is_seen { Drawn::Scene } else { Drawn::Unseen })?;
        if is_remembered {
            self.remember_frame();
        }
        Ok(())
    }

    /// Adds the latest frame to the selected node's history.
    pub(super) fn remember_frame(&mut self) {
        let original = if let Source::Capture(original) = &self.source {
            Some(original.capture())
        } else {
            None
        };
        self.history.add(&self.live.player, self.selected, original);
    }

    /// Replays the run in a new twin, until it reaches the scene's frame or `REPLAY_PER_TICK` has passed.
    /// A node cannot be copied, so there is no quicker way.
    fn catch_up(
        &mut self,
        mut twin: LiveScene,
        mut draw: impl FnMut(&mut Scene, Drawn) -> Result<()>,
    ) -> Result<()> {
        let start = Instant::now();
        while !twin.follow(&self.live)? {
            if start.elapsed() > REPLAY_PER_TICK {
                self.pending_twin = Some(twin);
                return Ok(());
            }
            twin.player.update()?;
            let is_last = twin.player.next_frame() == self.live.player.next_frame();
            draw(twin.player.scene_mut(), if is_last { Drawn::Twin } else { Drawn::Unseen })?;
        }
        self.live.twin = Some(Box::new(twin));
        Ok(())
    }

    /// Handles a key that controls the scene. The viewer handles those that control the window.
    pub(super) fn press(&mut self, key: Key) -> Result<()> {
        self.stay_on_this_capture();
        match key {
            // If it is playing instead, these keys pause it through `step`, below.
            Key::Space | Key::P if self.pace.paused => self.pace.paused = false,
            Key::M => self.pace.toggle_slow_motion(),
            _ if self.original().is_some() => self.press_beside(key)?,
            Key::Space | Key::P | Key::Period | Key::ArrowRight => self.step(),
            Key::R => self.reset()?,
            Key::N => self.touches.rain.is_on = !self.touches.rain.is_on,
            Key::T => self.touches.variant += 1,
            Key::A => self.toggle_twin()?,
            _ => {
                if let Some(name) = demo_of(key) {
                    self.switch_demo(name)?;
                }
            }
        }
        Ok(())
    }

    /// Pauses, and plays one frame. Space pauses this way too, so that the frame it stops on has a trace.
    pub(super) fn step(&mut self) {
        self.pace.paused = true;
        self.pace.owed_frames += 1;
    }

    /// Ends the twin, or starts one. A twin replays the run's events. If there have been too many to
    /// keep, the scene restarts first.
    pub(super) fn toggle_twin(&mut self) -> Result<()> {
        if self.pending_twin.is_some() {
            self.pending_twin = None;
            return Ok(());
        }
        if self.live.twin.is_some() {
            self.live.twin = None;
            return Ok(());
        }
        if self.live.is_full() {
            self.replace_live(self.live.again()?)?;
        }
        self.pending_twin = Some(LiveScene::start(self.live.player.file(), self.live.kernel())?);
        Ok(())
    }

    pub(super) fn touch(&mut self, in_scene: Vec2, kind: TouchKind) {
        // A pointer that only hovers leaves a wake, which is a trail of ripples. That would spoil a
        // file's own run, pile up on paused water, and disturb the numbers in the inspector.
        let takes_wakes = self.source.demo().is_some() && !self.pace.paused && !self.is_inspected;
        let is_unwanted_wake = kind == TouchKind::Hover && !takes_wakes;
        if is_unwanted_wake || self.original().is_some() {
            return self.touches.lift();
        }
        let touched = self.touches.touch(&mut self.live, in_scene, kind);
        let has_responded = self.report(touched) == Some(true);
        if has_responded && kind != TouchKind::Hover {
            self.user_has_acted = true;
        }
        if kind == TouchKind::Press {
            self.clicked = true;
        }
    }

    /// Changes a key of the selected node from now on. Beside an original, the change applies from frame 0.
    pub(super) fn set(&mut self, key: &'static str, value: Value) {
        self.error = None;
        let outcome = match self.original() {
            Some(_) => self.replay_with(key, Some(value)),
            None => self.live.call(self.selected, Call::new("set").with(key, value)),
        };
        if outcome.is_ok() {
            self.user_has_acted = true;
        }
        self.report(outcome);
    }

    /// Resets a key of the selected node to `default`, or beside an original to the capture's value.
    pub(super) fn put_back(&mut self, key: &'static str, default: Option<Value>) {
        if self.original().is_some() {
            let outcome = self.replay_with(key, None);
            self.report(outcome);
        } else if let Some(default) = default {
            self.set(key, default);
        }
    }

    /// Turns on the selected node's `read_back`, if it has one. Until then, a node that simulates on
    /// the GPU has no heights to show.
    pub(super) fn read_back_from_the_gpu(&mut self) {
        let Some(settings) = self.settings() else { return };
        let is_off = matches!(settings.get::<bool>("read_back"), Ok(false));
        if is_off && self.original().is_none() {
            // `Self::set` would mark the take as touched by the user, and looking at the water is no edit.
            let turned_on = self.live.call(self.selected, Call::new("set").with("read_back", true));
            self.report(turned_on);
            if self.pace.paused {
                self.pace.owed_frames += 1;
            }
        }
    }

    /// Calms a demo's water, or plays a file from its start.
    pub(super) fn reset(&mut self) -> Result<()> {
        if let Source::File(_) = self.source {
            return self.restart();
        }
        for (index, entry) in self.live.player.file().nodes.clone().iter().enumerate() {
            if entry.description.find_call("reset").is_ok() {
                self.live.call(index, Call::new("reset"))?;
                if let Some(twin) = &mut self.live.twin {
                    twin.call(index, Call::new("reset"))?;
                }
            }
        }
        self.history.reach = 0.0;
        if self.pace.paused {
            // Play enough frames for the calm water to appear.
            self.pace.owed_frames += 2;
        }
        Ok(())
    }

    pub(super) fn switch_demo(&mut self, name: DemoName) -> Result<()> {
        let Source::Demo(demo) = &mut self.source else { return Ok(()) };
        demo.name = name;
        self.start(&self.source.scene(self.display_scale)?)?;
        self.selected = default_selection(&self.live.player);
        Ok(())
    }

    /// Uses a dropped file as the demo's image, or else as the selected node's image.
    pub(super) fn drop_file(&mut self, path: &Path) -> Result<()> {
        if let Source::Demo(demo) = &mut self.source {
            demo.use_picture(Some(path))?;
            return self.start(&self.source.scene(self.display_scale)?);
        }
        let file = self.live.player.file();
        let key =
            file.nodes.get(self.selected).and_then(|entry| picture_setting(&entry.description));
        let key = key.ok_or_else(|| invalid!("the node in the panel shows no image"))?;
        let picture =
            Picture::open(path, &path.to_string_lossy(), file.stage(), Default::default())?;
        self.set(key, picture.into());
        Ok(())
    }

    pub(super) fn set_display_scale(&mut self, scale: f32) -> Result<()> {
        let changed = self.display_scale != scale;
        self.display_scale = scale;
        let follows = matches!(&self.source, Source::Demo(demo) if demo.content_scale.is_none());
        if changed && follows { self.start(&self.source.scene(scale)?) } else { Ok(()) }
    }

    /// Restarts the scene if its files have changed. If they are broken, the last good scene plays on.
    pub(super) fn reload_if_changed(
        &mut self,
        mut try_draw: impl FnMut(&mut Scene) -> Result<()>,
    ) -> Result<()> {
        if let Source::Capture(original) = &mut self.source {
            return if original.look_at_disk()? { self.restart() } else { Ok(()) };
        }
        let Source::File(watched) = &mut self.source else { return Ok(()) };
        // Some faults, such as an image past the driver's limit, only show in a draw.
        let check = |file: &SceneFile| {
            try_draw(&mut file.shader_trial()?)?;
            try_draw(Player::new(file, Kernel::default())?.scene_mut())
        };
        let Some(file) = watched.reload(check)? else { return Ok(()) };
        console::print_warnings(&file);
        self.start(&file)
    }

    pub(super) fn finish_recording(&mut self) -> Result<()> {
        let Some(mut recorder) = self.recorder.take() else { return Ok(()) };
        let Some(take) = self.live.recording() else { return Ok(()) };
        recorder.save_last(&take, self.user_has_acted)
    }

    /// Plays from frame 0. The settings go back to the file's, unless a twin is there to compare them.
    fn restart(&mut self) -> Result<()> {
        let Some(twin) = &self.live.twin else {
            return self.start(&self.source.scene(self.display_scale)?);
        };
        let mut live = self.live.again()?;
        live.twin = Some(Box::new(twin.again()?));
        self.replace_live(live)
    }

    fn start(&mut self, file: &SceneFile) -> Result<()> {
        self.replace_live(LiveScene::start(file, self.live.kernel())?)
    }

    fn replace_live(&mut self, live: LiveScene) -> Result<()> {
        let ended = std::mem::replace(&mut self.live, live);
        self.pending_twin = None;
        self.history = History::default();
        self.error = None;
        self.pace.start_again();
        if self.selected >= self.live.player.file().nodes.len() {
            self.selected = default_selection(&self.live.player);
        }

        // A take that the user never touched is not worth a file.
        let is_touched = std::mem::take(&mut self.user_has_acted);
        if is_touched
            && let Some(recorder) = &mut self.recorder
            && let Some(take) = ended.recording()
        {
            recorder.save_beside(&take)?;
        }
        Ok(())
    }

    fn keep_recording(&mut self) {
        let Some(recorder) = &mut self.recorder else { return };
        let kept = if self.live.is_full() {
            self.finish_recording().and(Err(invalid!("the recording was full, and has been saved")))
        } else {
            let clicked = std::mem::take(&mut self.clicked);
            recorder.keep(clicked, self.user_has_acted, || self.live.recording())
        };
        self.report(kept);
    }
}

/// Saves the end of the recording even after a panic.
impl Drop for Session {
    fn drop(&mut self) {
        let finished = self.finish_recording();
        self.report(finished);
    }
}

/// The name of the setting that changes a node's image, if it has one.
fn picture_setting(description: &Description) -> Option<&'static str> {
    let pictures = description.keys.iter().filter(|key| matches!(key.kind, Kind::Picture));
    pictures.map(|key| key.name).find(|name| description.can_change(name))
}

/// The node that the panel shows at first: the last that can be touched, or else node 0.
fn default_selection(player: &Player) -> usize {
    let nodes = &player.file().nodes;
    nodes.iter().rposition(|entry| entry.description.on_touch.is_some()).unwrap_or(0)
}
