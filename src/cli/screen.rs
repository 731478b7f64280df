//! Playing a scene on whichever context a command has, or on none.

use super::{console, interrupt};
use crate::platform::GlWindow;
use crate::scene_file::{Player, Registry, SceneFile};
use crate::{Error, Frame, Headless, Renderer, Result, Scene};
use std::path::Path;

pub(super) trait Screen {
    /// Draws a frame whose picture is not wanted.
    fn skip(&mut self, scene: &mut Scene) -> Result<()>;

    fn render(&mut self, scene: &mut Scene) -> Result<Frame>;

    /// Plays up to and including `frame`, and returns its picture if `wanted`.
    fn play_to(
        &mut self,
        player: &mut Player,
        frame: u32,
        wanted: bool,
        progress: &dyn Fn(),
    ) -> Result<Option<Frame>> {
        while player.next_frame() <= frame {
            interrupt::check()?;
            progress();
            player.update()?;
            if wanted && player.next_frame() > frame {
                return self.render(player.scene_mut()).map(Some);
            }
            self.skip(player.scene_mut())?;
        }
        Ok(None)
    }
}

impl Screen for Headless {
    fn skip(&mut self, scene: &mut Scene) -> Result<()> {
        self.skip(scene)
    }

    fn render(&mut self, scene: &mut Scene) -> Result<Frame> {
        self.render(scene)
    }
}

impl Screen for GlWindow {
    fn skip(&mut self, scene: &mut Scene) -> Result<()> {
        self.draw(scene, true)
    }

    fn render(&mut self, scene: &mut Scene) -> Result<Frame> {
        self.draw(scene, false)?;
        self.read()
    }
}

/// No GL at all, and why.
pub(super) struct NoScreen {
    renderer: Renderer,
    reason: String,
}

impl NoScreen {
    pub(super) fn because(reason: impl ToString) -> Self {
        Self { renderer: Renderer::null(), reason: reason.to_string() }
    }
}

impl Screen for NoScreen {
    fn skip(&mut self, scene: &mut Scene) -> Result<()> {
        scene.draw(&mut self.renderer)
    }

    fn render(&mut self, _: &mut Scene) -> Result<Frame> {
        Err(Error::Driver(self.reason.clone()))
    }
}

/// Loads a scene file, or the one in a capture's folder, and prints its warnings.
pub(super) fn load_scene(path: &Path, registry: &Registry) -> Result<SceneFile> {
    let file = SceneFile::load(
        if path.is_dir() { path.join("scene.toml") } else { path.to_owned() },
        registry,
    )?;
    for warning in file.warnings() {
        console::note(format_args!("warning: {warning}"));
    }
    Ok(file)
}
