//! Playing a scene on whichever context there is, or on none.

use crate::base::{Error, Result};
use crate::platform::{Frame, Headless};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::scene_file::Player;

pub(crate) trait Screen {
    /// Draws a frame whose pixels are not wanted.
    fn skip(&mut self, scene: &mut Scene) -> Result<()>;

    fn render(&mut self, scene: &mut Scene) -> Result<Frame>;

    /// Plays up to and including `frame`, and returns its pixels if `wanted`.
    fn play_to(
        &mut self,
        player: &mut Player,
        frame: u32,
        wanted: bool,
        progress: &mut dyn FnMut(),
    ) -> Result<Option<Frame>> {
        while player.next_frame() <= frame {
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

/// No GL at all, and why.
pub(crate) struct NoScreen {
    renderer: Renderer,
    reason: String,
}

impl NoScreen {
    pub(crate) fn because(reason: impl ToString) -> Self {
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
