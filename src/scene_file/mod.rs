//! Scene files, and the extension point through which every node type gets into them.
//!
//! - A [`NodeType`] describes a kind of node: its keys, calls and state arrays.
//! - A [`Registry`] holds the types that a program knows.
//! - A [`SceneFile`] is a scene that has been read and checked against a registry.
//! - A [`Player`] builds its nodes and runs it, frame by frame.
//!
//! ```
//! use cocos_water::scene_file::{Player, Registry, SceneFile};
//! use cocos_water::{Kernel, Renderer, Waves1DNode};
//!
//! let text = r#"
//!     version = 1
//!     size = [480, 320]
//!     frames = 10
//!     node = [{ name = "sea", type = "Waves1DNode", bounds = [0, 0, 480, 160], count = 48, damping = 0.99, diffusion = 0.8 }]
//!     event = [{ frame = 2, node = "sea", call = "make_splash_at", x = 240 }]
//! "#;
//! let file = SceneFile::parse(text, "sea.toml", &Registry::builtin())?;
//! let mut player = Player::new(&file, Kernel::Literal)?;
//! for _ in 0..file.frames() {
//!     player.update()?;
//!     player.scene_mut().draw(&mut Renderer::null())?;
//! }
//! let sea = player.find::<Waves1DNode>("sea").unwrap();
//! assert!(!player.scene()[sea].is_at_rest());
//! # Ok::<(), cocos_water::Error>(())
//! ```

mod args;
mod file;
mod key;
mod load;
mod node_type;
mod picture;
mod player;
mod probe;
mod registry;
mod settings;
mod shading;
mod sheet;
mod touch;
mod value;
mod write;

pub use args::{Args, Call};
pub use file::*;
pub use key::*;
pub use node_type::*;

pub(crate) use load::{GrowingScene, Growth};
pub(crate) use picture::Picture;
pub(crate) use player::Frozen;
pub use player::{Player, StateArray};
pub(crate) use probe::Reading;
pub use probe::{Probe, Prober};
pub use registry::Registry;
pub use settings::Setting;
pub use sheet::Sheet;
pub use touch::{Touch, TouchKind};
pub use value::*;
