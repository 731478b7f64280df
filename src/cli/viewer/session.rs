//! What the viewer is playing, and how. It has no window in it.

use super::history::History;
use super::recorder::Recorder;
use super::source::Source;
use crate::base::{Result, Vec2};
use crate::cli::args::DemoName;
use crate::cli::console;
use crate::cli::live::{LiveScene, Touches};
use crate::scene::{Kernel, Scene};
use crate::scene_file::{Call, Kind, Picture, Player, SceneFile, TouchKind};
use std::path::Path;
use std::time::{Duration, Instant};

/// A scene with a tiny `dt` runs slowly, and does not freeze the window.
pub(super) const MOST_FRAMES_A_TICK: u32 = 64;
/// Nor does a twin that has a long run to replay.
const REPLAY_A_TICK: Duration = Duration::from_millis(100);

/// What a frame is drawn for.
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
    pub(super) follower: Option<LiveScene>,
    pub(super) touches: Touches,
    pub(super) history: History,
    /// The node that the panel shows.
    pub(super) selected: usize,
    pub(super) paused: bool,
    pub(super) speed: f32,
    pub(super) looping: bool,
    /// The last thing that went wrong. The scene plays on.
    pub(super) error: Option<String>,
    /// Whether the inspector is open, and so the frames on show are traced.
    pub(super) is_inspected: bool,
    pub(super) recorder: Option<Recorder>,
    display_scale: f32,
    user_has_acted: bool,
    /// Whether there has been a click since the last frame.
    clicked: bool,
    /// Scene time that has passed and not been played, and single steps asked for.
    owed_seconds: f32,
    owed_steps: u32,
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
        Ok(Self {
            selected: most_watery(&live.player),
            source,
            live,
            follower: None,
            touches: Touches::default(),
            history: History::default(),
            paused: false,
            speed: 1.0,
            looping: false,
            error: None,
            is_inspected: false,
            display_scale,
            recorder,
            user_has_acted: false,
            clicked: false,
            owed_seconds: 0.0,
            owed_steps: 1,
        })
    }

    /// Shows a failure in the window, and once on the terminal.
    pub(super) fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        if let Err(error) = &outcome
            && self.error.replace(error.to_string()) != self.error
        {
            console::note(format_args!("error: {error}"));
        }
        outcome.ok()
    }

    /// Plays the frames that fall into `seconds`.
    pub(super) fn advance(
        &mut self,
        seconds: f32,
        mut draw: impl FnMut(&mut Scene, Drawn) -> Result<()>,
    ) -> Result<()> {
        if let Some(follower) = self.follower.take() {
            return self.catch_up(follower, draw);
        }
        let mut owed = if self.paused { 0.0 } else { self.owed_seconds + seconds * self.speed };
        let (file, first) = (self.live.player.file(), self.live.player.next_frame());
        let mut frames = std::mem::take(&mut self.owed_steps);
        // The slack keeps rounding from making one tick play no frame and the next two.
        while frames < MOST_FRAMES_A_TICK && owed >= 0.999 * file.dt(first.wrapping_add(frames)) {
            owed -= file.dt(first.wrapping_add(frames));
            frames += 1;
        }
        self.owed_seconds = if frames < MOST_FRAMES_A_TICK { owed } else { 0.0 };

        self.touches.rain.demo = self.source.demo();
        for frames_left in (0..frames).rev() {
            let dt = self.live.player.file().dt(self.live.player.next_frame());
            let rained = self.touches.advance(&mut self.live, dt);
            self.report(rained);
            let if_last = |drawn| if frames_left == 0 { drawn } else { Drawn::Unseen };
            if let Some(twin) = &mut self.live.twin {
                twin.player.update()?;
                draw(twin.player.scene_mut(), if_last(Drawn::Twin))?;
            }
            self.live.player.update()?;
            // A frame can only be traced as it is drawn, and the inspector may be opened in a pause.
            let is_traced = self.paused || (self.is_inspected && frames_left == 0);
            self.live.player.scene_mut().set_tracing(is_traced);
            draw(self.live.player.scene_mut(), if_last(Drawn::Scene))?;
            if is_traced {
                self.history.add(&self.live.player, self.selected);
            }
        }
        let is_over = self.live.player.next_frame() >= self.live.player.file().frames();
        if is_over && self.looping && !self.paused {
            self.restart()?;
        }
        if frames > 0 {
            self.keep_recording();
        }
        Ok(())
    }

    /// A node cannot be copied, so a twin gets to the present moment by replaying the run.
    fn catch_up(
        &mut self,
        mut twin: LiveScene,
        mut draw: impl FnMut(&mut Scene, Drawn) -> Result<()>,
    ) -> Result<()> {
        let start = Instant::now();
        while !twin.follow(&self.live)? {
            if start.elapsed() > REPLAY_A_TICK {
                self.follower = Some(twin);
                return Ok(());
            }
            twin.player.update()?;
            let is_last = twin.player.next_frame() == self.live.player.next_frame();
            draw(twin.player.scene_mut(), if is_last { Drawn::Twin } else { Drawn::Unseen })?;
        }
        self.live.twin = Some(Box::new(twin));
        Ok(())
    }

    /// Pauses, and plays one frame. Every pause starts so, to have a traced frame on show.
    pub(super) fn step(&mut self) {
        self.paused = true;
        self.owed_steps += 1;
    }

    /// Ends the twin, or starts one. A run that is too long to have been kept starts again for it.
    pub(super) fn toggle_twin(&mut self) -> Result<()> {
        if self.follower.take().is_some() || self.live.twin.take().is_some() {
            return Ok(());
        }
        if self.live.is_full() {
            self.replace_live(self.live.again()?)?;
        }
        self.follower = Some(LiveScene::start(self.live.player.file(), self.live.kernel())?);
        Ok(())
    }

    pub(super) fn touch(&mut self, in_scene: Vec2, kind: TouchKind) {
        // A wake would pile up on water that stands still, and would disturb what is being read.
        if (self.paused || self.is_inspected) && kind == TouchKind::Hover {
            return self.touches.lift();
        }
        let touched = self.touches.touch(&mut self.live, in_scene, kind);
        self.user_has_acted |= self.report(touched) == Some(true) && kind != TouchKind::Hover;
        self.clicked |= kind == TouchKind::Press;
    }

    /// A call on the selected node.
    pub(super) fn call(&mut self, call: Call) {
        self.error = None;
        let called = self.live.call(self.selected, call);
        self.user_has_acted |= self.report(called).is_some();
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
        // Enough for the calm to show while paused.
        self.owed_steps += 2 * u32::from(self.paused);
        Ok(())
    }

    pub(super) fn switch_demo(&mut self, name: DemoName) -> Result<()> {
        let Source::Demo(demo) = &mut self.source else { return Ok(()) };
        demo.name = name;
        self.start(&self.source.scene(self.display_scale)?)?;
        self.selected = most_watery(&self.live.player);
        Ok(())
    }

    /// A dropped file becomes a demo's image, or that of a file's selected node.
    pub(super) fn drop_file(&mut self, path: &Path) -> Result<()> {
        if let Source::Demo(demo) = &mut self.source {
            demo.use_picture(Some(path))?;
            return self.start(&self.source.scene(self.display_scale)?);
        }
        let file = self.live.player.file();
        let key = file.nodes.get(self.selected).map(|entry| &entry.description).and_then(|kind| {
            kind.keys.iter().find(|it| matches!(it.kind, Kind::Picture) && kind.is_setting(it.name))
        });
        let key = key.ok_or_else(|| invalid!("the node in the panel shows no image"))?;
        let picture =
            Picture::open(path, &path.to_string_lossy(), file.stage(), Default::default());
        self.call(Call::new("set").with(key.name, picture?));
        Ok(())
    }

    pub(super) fn set_display_scale(&mut self, scale: f32) -> Result<()> {
        let changed = std::mem::replace(&mut self.display_scale, scale) != scale;
        let follows = matches!(&self.source, Source::Demo(demo) if demo.content_scale.is_none());
        if changed && follows { self.start(&self.source.scene(scale)?) } else { Ok(()) }
    }

    /// Restarts on an edited file. A broken one leaves the last good scene playing.
    pub(super) fn reload_if_changed(
        &mut self,
        mut try_draw: impl FnMut(&mut Scene) -> Result<()>,
    ) -> Result<()> {
        let Source::File(watched) = &mut self.source else { return Ok(()) };
        // Some faults, such as an image past the driver's limit, only show in a draw.
        let check = |file: &SceneFile| {
            try_draw(&mut file.shader_trial()?)?;
            try_draw(Player::new(file, Kernel::default())?.scene_mut())
        };
        let Some(file) = watched.reload(check)? else { return Ok(()) };
        console::warn_of(&file);
        self.start(&file)
    }

    pub(super) fn finish_recording(&mut self) -> Result<()> {
        let Some(mut recorder) = self.recorder.take() else { return Ok(()) };
        self.live.recording().map_or(Ok(()), |take| recorder.save(&take, true, self.user_has_acted))
    }

    /// Without a twin, the settings go back to the file's.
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
        (self.follower, self.history) = Default::default();
        (self.error, self.owed_seconds, self.owed_steps) = (None, 0.0, 1);
        if self.selected >= self.live.player.file().nodes.len() {
            self.selected = most_watery(&self.live.player);
        }
        let is_touched = std::mem::take(&mut self.user_has_acted);
        let Some(recorder) = self.recorder.as_mut().filter(|_| is_touched) else { return Ok(()) };
        ended.recording().map_or(Ok(()), |take| recorder.save(&take, false, true))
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

/// A panic still saves the last moments of the take.
impl Drop for Session {
    fn drop(&mut self) {
        let finished = self.finish_recording();
        self.report(finished);
    }
}

/// The last node that can be touched, or else the first of any kind.
fn most_watery(player: &Player) -> usize {
    let nodes = &player.file().nodes;
    nodes.iter().rposition(|entry| entry.description.on_touch.is_some()).unwrap_or(0)
}
