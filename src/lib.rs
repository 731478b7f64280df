//! The four classic cocos2d water effects, translated to Rust and checked against captures of the
//! original.
//!
//! **To study them, start in [`translation`]**, beside the study guide, `docs/translation.md`. It has
//! one file for each listing, and follows that listing statement by statement. The structs below
//! wrap those files with checks and options. By default they simulate with a faster [`Kernel`];
//! pass [`Kernel::Literal`] to [`Director::set_kernel`] to run the translation itself.
//!
//! | Node | Effect |
//! | --- | --- |
//! | [`Waves1DNode`] | Waves seen from the side |
//! | [`RippleEffectSprite`] | One ring, from a shader |
//! | [`PgeRippleSprite`] | Sine ripples on a mesh |
//! | [`PhysicsRippleSprite`] | A grid of heights under the wave equation |
//! | [`extras`] | More kinds, which are not translations of those listings |
//!
//! Put nodes in a [`Scene`], and each frame update it and draw it with a [`Renderer`]:
//!
//! ```
//! use cocos_water::{PgeRippleSprite, Renderer, RippleType, Scene, Stage, Texture};
//!
//! let mut scene = Scene::new(Stage::new([720.0, 480.0], 1.0)?);
//! let picture = Texture::from_file("assets/pictures/pool.jpg")?;
//! let pool = scene.add(PgeRippleSprite::create_with_texture(picture))?;
//! scene[pool].add_ripple([200.0, 130.0], RippleType::Water, 2.0)?;
//!
//! // Or `Renderer::from_loader`, for your own GL context.
//! let mut renderer = Renderer::null();
//! scene.update(1.0 / 60.0)?;
//! scene.draw(&mut renderer)?;
//! # Ok::<(), cocos_water::Error>(())
//! ```
//!
//! # Points, pixels and content scale
//!
//! Positions and sizes are in *points*, from the bottom left with y up, and times are in seconds.
//! Frames and images are made of *pixels*. The *content scale* is the number of pixels to a point.
//!
//! A [`Stage`] of 480 x 320 points is a frame of 480 x 320 pixels at scale 1, and of 960 x 640 at
//! scale 2, as on a Retina display. The point (240, 160) is its middle on both, so a game's
//! coordinates do not depend on the display.
//!
//! A [`Texture`] has a content scale of its own, which starts at 1. An image of 960 x 640 pixels is
//! therefore 960 x 640 points, and too large for that stage. At scale 2 it fits exactly:
//!
//! ```
//! use cocos_water::{Stage, Texture, Vec2};
//!
//! let stage = Stage::new([480.0, 320.0], 2.0)?;
//! assert_eq!(stage.size_in_pixels(), [960, 640]);
//!
//! let picture = Texture::from_rgb(960, 640, &vec![0; 960 * 640 * 3])?;
//! assert_eq!(picture.content_size(), Vec2::new(960.0, 640.0));
//! assert_eq!(picture.with_content_scale(2.0)?.content_size(), stage.size());
//! # Ok::<(), cocos_water::Error>(())
//! ```
//!
//! A node's methods take points in the node's own space, from its bottom-left corner. To convert a
//! click to that space, use [`Scene::point_at`] and then [`Scene::convert_to_node_space`].
//!
//! # Errors
//!
//! A setter that is given a bad value returns an [`Error`] that names the range, and changes
//! nothing. Indexing a [`Scene`] with a stale [`Handle`] panics. The code in [`translation`] can panic too,
//! because it checks no arguments.
//!
//! # Scene files and features
//!
//! [`scene_file`] reads scenes from TOML, and is where new node types plug in. The `platform`
//! feature adds `Window` and `Headless`, and `cli` adds the commands. Both are on by default.

// Lets the translation and the extras name the crate as an outside program does.
extern crate self as cocos_water;

#[macro_use]
mod base;
mod builtin;
#[cfg(feature = "platform")]
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "parts serve only the commands")
)]
pub mod capture;
#[cfg(feature = "cli")]
pub mod cli;
pub mod extras;
mod nodes;
#[cfg(feature = "platform")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "parts serve only the commands"))]
mod platform;
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "parts serve only the commands")
)]
pub mod render;
mod scene;
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "parts serve only the commands")
)]
pub mod scene_file;
pub mod translation;

pub use base::{
    BYTES_A_CELL, Engine, Error, Limit, Mat4, Projection, Random, Rect, Result, Sampling, Stage,
    StepClock, TargetFormat, Texture, Vec2, Vec3, Vec4, Wrap, check_memory,
};
pub use nodes::*;
#[cfg(feature = "platform")]
pub use platform::{Button, Controls, Frame, Headless, Input, KeyCode, Window};
pub use render::{BlendFunc, Painter, Renderer};
pub use scene::{
    Camera, Children, Director, Handle, Kernel, Node, NodeBase, Scene, Sprite, Subclass, Textured,
};
pub use translation::pge_ripple_sprite::RippleType;
pub use translation::physics_ripple_sprite::PhysicsRippleSpriteConfig;

/// Compiles the code on these pages of the manual. Other tests cover the other pages.
#[cfg(all(doctest, feature = "platform"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/first-node.md")]
struct Manual;
