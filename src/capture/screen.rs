//! Playing a scene in a headless GL context, or without GL if there is no driver.

use crate::base::{Error, Result};
use crate::platform::{Frame, Headless};
use crate::render::Renderer;
use crate::scene::Scene;
use crate::scene_file::Player;

pub(crate) enum Screen {
    Gl(Box<Headless>),
    /// There is no GL context, for the reason given. Most state can still be computed, but no pictures.
    Missing(String),
}

impl Screen {
    pub(crate) fn open() -> Self {
        match Headless::new() {
            Ok(headless) => Self::Gl(headless.into()),
            Err(why) => Self::Missing(why.to_string()),
        }
    }

    /// Draws a frame whose pixels are not wanted.
    pub(crate) fn skip(&mut self, scene: &mut Scene) -> Result<()> {
        match self {
            Self::Gl(headless) => headless.skip(scene),
            Self::Missing(_) => scene.draw(&mut Renderer::null()),
        }
    }

    pub(crate) fn render(&mut self, scene: &mut Scene) -> Result<Frame> {
        match self {
            Self::Gl(headless) => headless.render(scene),
            Self::Missing(why) => Err(Error::Driver(why.clone())),
        }
    }

    /// Plays up to and including `frame`, and returns its pixels if `wanted`.
    pub(crate) fn play_to(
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
