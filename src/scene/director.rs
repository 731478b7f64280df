//! What nodes ask cocos2d's `Director` singleton for, as a plain value.

use crate::base::{Random, Result, Stage, Texture};
use std::path::Path;

/// Which code runs the simulations. The two kernels compute the same numbers bit for bit until the water
/// has settled. For `PgeRippleSprite`, they only agree within 1e-4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// The translation of the listings, which is the specification. A node still uses the tuned kernel for
    /// the options that the listings lack: a mesh's `fix_quirks`, and the waves' step rate.
    Literal,
    /// The same arithmetic rearranged for speed.
    #[default]
    Tuned,
}

/// The stage, the random sequence and the kernel that a scene's nodes share.
///
/// A [`Scene`](crate::Scene) has one. To run a simulation without a scene, make your own.
#[derive(Clone, Debug)]
pub struct Director {
    stage: Stage,
    random: Random,
    kernel: Kernel,
}

impl Director {
    /// A director with seed 1 and the tuned kernel.
    pub fn new(stage: Stage) -> Self {
        Self { stage, random: Random::default(), kernel: Kernel::default() }
    }

    /// The stage, which has the scene's size, content scale and projection.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The kernel in use.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Chooses the code that runs the simulations. Nodes change over at their next update, and keep
    /// their state.
    pub fn set_kernel(&mut self, kernel: Kernel) {
        self.kernel = kernel;
    }

    /// Replaces the stage, for example to show more of the world. Nodes keep their positions in points.
    pub fn set_stage(&mut self, stage: Stage) {
        self.stage = stage;
    }

    /// Loads an image file for the stage's engine and content scale.
    #[doc(alias = "addImage")]
    pub fn add_image(&self, path: impl AsRef<Path>) -> Result<Texture> {
        Texture::from_file_for(self.stage.engine(), path)?
            .with_content_scale(self.stage.content_scale())
    }

    /// The one random sequence of the scene. Assign to it to seed it.
    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }
}
