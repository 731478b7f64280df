//! What the viewer is playing, and how. It has no window in it.

use super::recorder::Recorder;
use super::source::Source;
use crate::base::{Error, Result};
use crate::cli::args::DemoName;
use crate::cli::live::{LiveScene, Touches};
use crate::cli::{console, shaders};
use crate::scene::{Kernel, Scene};
use crate::scene_file::key::Kind;
use crate::scene_file::picture::Picture;
use crate::scene_file::{Call, Player, SceneFile, TouchKind};
use glam::Vec2;
use std::path::Path;

/// A scene with a tiny `dt` runs slowly, and does not freeze the window.
const MOST_FRAMES_A_TICK: u32 = 64;

pub(super) struct Session {
    pub(super) source: Source,
    pub(super) live: LiveScene,
    pub(super) touches: Touches,
    /// The node that the panel shows.
    pub(super) selected: usize,
    pub(super) paused: bool,
    pub(super) speed: f32,
    pub(super) looping: bool,
    /// The last thing that went wrong. The scene plays on.
    pub(super) error: Option<String>,
    /// Whether the inspector is open, and so the frames on show are traced.
    is_inspected: bool,
    display_scale: f32,
    recorder: Option<Recorder>,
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
        let live = LiveScene::start(&source.scene(display_scale)?, kernel, recorder.is_some())?;
        if let Some(recorder) = &mut recorder {
            recorder.carry_files(live.player.file())?;
        }
        Ok(Self {
            selected: most_watery(&live.player),
            source,
            live,
            touches: Touches::default(),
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
        let noted = outcome.map_err(|error| {
            let message = error.to_string();
            if self.error.as_ref() != Some(&message) {
                console::note(format_args!("error: {message}"));
            }
            self.error = Some(message);
        });
        noted.ok()
    }

    /// Plays the frames that fall into `seconds`. `draw` is told which of them will not be seen.
    /// With a twin it is called twice for each frame, and for the twin first.
    pub(super) fn advance(
        &mut self,
        seconds: f32,
        mut draw: impl FnMut(&mut Scene, bool) -> Result<()>,
    ) -> Result<()> {
        self.owed_seconds =
            if self.paused { 0.0 } else { self.owed_seconds + seconds * self.speed };
        let (file, first) = (self.live.player.file(), self.live.player.next_frame());
        let mut frames = std::mem::take(&mut self.owed_steps);
        // The slack keeps rounding from making one tick play no frame and the next two.
        while frames < MOST_FRAMES_A_TICK
            && self.owed_seconds >= 0.999 * file.dt(first.wrapping_add(frames))
        {
            self.owed_seconds -= file.dt(first.wrapping_add(frames));
            frames += 1;
        }
        if frames >= MOST_FRAMES_A_TICK {
            self.owed_seconds = 0.0;
        }

        self.touches.rain.demo = self.source.demo();
        for frames_left in (0..frames).rev() {
            let dt = self.live.player.file().dt(self.live.player.next_frame());
            let rained = self.touches.advance(&mut self.live, dt);
            self.report(rained);
            if let Some(twin) = &mut self.live.twin {
                twin.update()?;
                draw(twin.player.scene_mut(), frames_left > 0)?;
            }
            self.live.update()?;
            self.live.player.scene_mut().set_tracing(self.is_inspected && frames_left == 0);
            draw(self.live.player.scene_mut(), frames_left > 0)?;
        }
        if self.looping
            && !self.paused
            && self.live.player.next_frame() >= self.live.player.file().frames()
        {
            self.restart()?;
        }
        if frames > 0 {
            self.keep_recording();
        }
        Ok(())
    }

    /// Pauses, and plays one frame.
    pub(super) fn step(&mut self) {
        self.paused = true;
        self.owed_steps += 1;
    }

    /// A frame is only traced as it is drawn, so opening the inspector in a pause plays one.
    pub(super) fn set_inspected(&mut self, is_inspected: bool) {
        if is_inspected && !self.is_inspected {
            self.owed_steps = self.owed_steps.max(self.paused.into());
        }
        self.is_inspected = is_inspected;
    }

    /// Ends the twin, or starts the scene and a twin afresh with the present settings.
    pub(super) fn toggle_twin(&mut self) -> Result<()> {
        if self.live.twin.take().is_some() {
            return Ok(());
        }
        self.start_beside(self.live.again(false)?)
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
            if entry.description.calls.iter().any(|call| call.name == "reset") {
                self.live.call(index, Call::new("reset"))?;
                if let Some(twin) = &mut self.live.twin {
                    twin.call(index, Call::new("reset"))?;
                }
            }
        }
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
            demo.use_picture(path)?;
            return self.start(&self.source.scene(self.display_scale)?);
        }
        let file = self.live.player.file();
        let key = file.nodes.get(self.selected).and_then(|entry| {
            let mut pictures =
                entry.description.keys.iter().filter(|key| matches!(key.kind, Kind::Picture));
            pictures.find(|key| entry.description.is_setting(key.name))
        });
        let key = key.ok_or_else(|| Error::invalid("the node in the panel shows no image"))?;
        self.call(Call::new("set").with(
            key.name,
            Picture::open(path, &path.to_string_lossy(), file.stage(), Default::default())?,
        ));
        Ok(())
    }

    pub(super) fn set_display_scale(&mut self, scale: f32) -> Result<()> {
        let changed = std::mem::replace(&mut self.display_scale, scale) != scale;
        match &self.source {
            Source::Demo(demo) if changed && demo.content_scale.is_none() => {
                self.start(&self.source.scene(scale)?)
            }
            _ => Ok(()),
        }
    }

    /// Restarts on an edited file. A broken one leaves the last good scene playing.
    pub(super) fn reload_if_changed(
        &mut self,
        mut try_draw: impl FnMut(&mut Scene) -> Result<()>,
    ) -> Result<()> {
        let Source::File(watched) = &mut self.source else { return Ok(()) };
        let Some(file) = watched.changed().transpose()? else { return Ok(()) };
        // Some faults, such as an image past the driver's limit, only show in a draw.
        shaders::trial(&file)
            .and_then(|mut trial| try_draw(&mut trial))
            .and_then(|()| try_draw(Player::new(&file, Kernel::default())?.scene_mut()))
            .inspect_err(|_| watched.refuse())?;
        watched.accept(file.clone());
        console::warn_of(&file);
        self.start(&file)
    }

    pub(super) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub(super) fn finish_recording(&mut self) -> Result<()> {
        let unsaved = self.recorder.take().zip(self.live.recording());
        self.live.stop_recording();
        unsaved
            .map_or(Ok(()), |(mut recorder, take)| recorder.save(&take, true, self.user_has_acted))
    }

    /// Without a twin, the settings go back to the file's.
    fn restart(&mut self) -> Result<()> {
        match &self.live.twin {
            Some(twin) => self.start_beside(twin.again(false)?),
            None => self.start(&self.live.player.file().clone()),
        }
    }

    fn start_beside(&mut self, twin: LiveScene) -> Result<()> {
        let mut live = self.live.again(self.is_recording())?;
        live.twin = Some(Box::new(twin));
        self.replace_live(live)
    }

    fn start(&mut self, file: &SceneFile) -> Result<()> {
        let kernel = self.live.player.scene().director().kernel();
        self.replace_live(LiveScene::start(file, kernel, self.is_recording())?)
    }

    fn replace_live(&mut self, live: LiveScene) -> Result<()> {
        let ended = std::mem::replace(&mut self.live, live).recording();
        (self.error, self.owed_seconds, self.owed_steps) = (None, 0.0, 1);
        if self.selected >= self.live.player.file().nodes.len() {
            self.selected = most_watery(&self.live.player);
        }
        match (&mut self.recorder, ended, std::mem::take(&mut self.user_has_acted)) {
            (Some(recorder), Some(take), true) => recorder.save(&take, false, true),
            _ => Ok(()),
        }
    }

    fn keep_recording(&mut self) {
        let Some(recorder) = &mut self.recorder else { return };
        let kept = if self.live.is_full() {
            self.finish_recording()
                .and(Err(Error::invalid("the recording was full, and has been saved")))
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
    player
        .file()
        .nodes
        .iter()
        .rposition(|entry| entry.description.touches.call.is_some())
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::super::source::Watched;
    use super::*;
    use crate::render::Renderer;
    use crate::scene_file::Registry;

    const TICK: f32 = 1.0 / 60.0;
    const SEA: &str =
        "type = 'Waves1DNode', bounds = [0, 0, 90, 50], count = 9, damping = 0.9, diffusion = 0.8";
    const POOL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/pictures/pool.jpg");

    /// Ten frames of one node, of which the first has been played.
    fn playing(header: &str, node: &str, recorder: Option<Recorder>) -> Session {
        let text = format!(
            "version = 1\nsize = [90, 90]\nframes = 10\n{header}\nnode = [{{ name = 'n', {node} }}]"
        );
        let file = SceneFile::parse(&text, "s.toml", &Registry::builtin()).unwrap();
        let source = Source::File(Box::new(Watched::new(file, Registry::builtin())));
        let mut session = Session::new(source, 1.0, Kernel::Literal, recorder).unwrap();
        assert_eq!(pass(&mut session, 0.0), [false]);
        session
    }

    /// For each frame that is played, whether it goes unseen.
    fn pass(session: &mut Session, seconds: f32) -> Vec<bool> {
        let mut frames = Vec::new();
        let draw = |scene: &mut Scene, unseen| {
            frames.push(unseen);
            scene.draw(&mut Renderer::null())
        };
        session.advance(seconds, draw).unwrap();
        frames
    }

    fn heights(player: &Player) -> Vec<f32> {
        player.state().next().unwrap().sheet.values().to_vec()
    }

    #[test]
    fn frames_follow_the_clock_and_only_the_last_is_seen() {
        let mut session = playing("", SEA, None);
        assert_eq!(pass(&mut session, 3.0 * TICK), [true, true, false]);
        session.speed = 0.5;
        assert_eq!([(); 4].map(|()| pass(&mut session, TICK).len()), [0, 1, 0, 1]);
    }

    #[test]
    fn a_step_pauses_and_the_pause_is_not_made_up_for() {
        let mut session = playing("", SEA, None);
        session.step();
        assert_eq!([(); 2].map(|()| pass(&mut session, 1.0).len()), [1, 0]);
        session.paused = false;
        assert_eq!(pass(&mut session, TICK).len(), 1);
    }

    #[test]
    fn a_tiny_dt_leaves_no_backlog() {
        let mut session = playing("dt = 1e-6", SEA, None);
        assert_eq!(pass(&mut session, TICK).len(), MOST_FRAMES_A_TICK as usize);
        assert_eq!(pass(&mut session, 0.0).len(), 0);
    }

    #[test]
    fn a_file_plays_past_its_end_unless_it_loops() {
        for (looping, next_frame) in [(false, 13), (true, 0)] {
            let mut session = playing("", SEA, None);
            session.looping = looping;
            pass(&mut session, 12.0 * TICK);
            assert_eq!(session.live.player.next_frame(), next_frame);
        }
    }

    #[test]
    fn a_refused_call_is_shown_until_the_next_one() {
        let mut session = playing("", SEA, None);
        session.call(Call::new("set").with("diffusion", 0.1));
        assert!(session.error.as_ref().unwrap().contains("diffusion"));
        session.call(Call::new("set").with("diffusion", 0.7));
        assert_eq!(session.error, None);
    }

    #[test]
    fn a_dropped_image_needs_a_node_that_shows_one() {
        let refusal = playing("", SEA, None).drop_file(Path::new(POOL)).unwrap_err();
        assert!(refusal.to_string().contains("shows no image"));

        let small = POOL.replace("pool.jpg", "fish.png");
        let mut session = playing("", &format!("type = 'Sprite', image = '{small}'"), None);
        session.drop_file(Path::new(POOL)).unwrap();
        pass(&mut session, TICK);
        let size = session.live.player.node(0).unwrap().base().content_size();
        assert_eq!(size, Vec2::new(720.0, 480.0));
    }

    #[test]
    fn recording_over_a_file_never_loses_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("my.toml");
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        std::fs::write(&path, "my work").unwrap();
        for touched in [false, true] {
            let mut session = playing("", SEA, Some(Recorder::new(&path, Vec::new()).unwrap()));
            pass(&mut session, 2.0 * TICK);
            assert_eq!(read("my.toml"), "my work");
            if touched {
                session.touch(Vec2::new(40.0, 40.0), TouchKind::Press);
            }
            pass(&mut session, 2.0 * TICK);
        }
        assert!(read("my-take.toml").contains("Waves1DNode"), "the untouched take");
        assert_eq!(read("my-take-2.toml"), "my work");
        assert!(read("my.toml").contains("make_splash_at"));
    }

    #[test]
    fn neither_a_second_window_nor_a_later_save_loses_what_is_in_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("my.toml");
        let mut session = playing("", SEA, Some(Recorder::new(&path, Vec::new()).unwrap()));
        let refusal = Recorder::new(&path, Vec::new()).err().unwrap();
        assert!(refusal.to_string().contains("another run"));
        std::fs::write(&path, "edited meanwhile").unwrap();
        session.touch(Vec2::new(40.0, 40.0), TouchKind::Press);
        pass(&mut session, 2.0 * TICK);
        assert_eq!(std::fs::read(folder.path().join("my-take.toml")).unwrap(), b"edited meanwhile");
    }

    #[test]
    fn a_take_that_a_reset_ends_replays_its_touches_and_settings() {
        let folder = tempfile::tempdir().unwrap();
        let recorder = Recorder::new(&folder.path().join("my.toml"), Vec::new()).unwrap();
        let mut session = playing("", SEA, Some(recorder));
        session.touch(Vec2::new(40.0, 40.0), TouchKind::Press);
        pass(&mut session, 2.0 * TICK);
        session.call(Call::new("set").with("damping", 0.5));
        pass(&mut session, 2.0 * TICK);
        let shown = heights(&session.live.player);
        session.reset().unwrap();
        assert_ne!(heights(&session.live.player), shown);

        let take = SceneFile::load(folder.path().join("my-take.toml"), &Registry::builtin());
        let mut replay = Player::new(&take.unwrap(), Kernel::Literal).unwrap();
        for _ in 0..replay.file().frames() {
            replay.update().unwrap();
            replay.scene_mut().draw(&mut Renderer::null()).unwrap();
        }
        assert_eq!(heights(&replay), shown);
    }
}
