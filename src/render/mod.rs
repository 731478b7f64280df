//! All drawing. This is one of the two modules with `unsafe` code; no pointer or GL name leaves it.
//!
//! - A [`Renderer`] stands for one GL context and owns the GL objects made in it.
//! - During a frame it lends a [`Painter`] to each node in turn.
//! - A node opens a scope on the painter, [`FixedFunction`] or [`ProgramScope`], with one safe
//!   method for each GL call. The scope borrows the client arrays, checks every draw against their
//!   lengths, and disables them when it ends.
//!
//! A scope can draw from an array for as long as that lives:
//!
//! ```
//! # use cocos_water::{Painter, Result, Vec2, render::Primitive};
//! # fn draw(painter: &mut Painter<'_>) -> Result<()> {
//! let vertices = vec![Vec2::ZERO; 3];
//! let mut gl = painter.fixed_function();
//! gl.vertex_pointer(&vertices);
//! gl.draw_arrays(Primitive::Triangles, 0, 3)
//! # }
//! ```
//!
//! With one more line it does not compile, where C would read freed memory:
//!
//! ```compile_fail,E0505
//! # use cocos_water::{Painter, Result, Vec2, render::Primitive};
//! # fn draw(painter: &mut Painter<'_>) -> Result<()> {
//! let vertices = vec![Vec2::ZERO; 3];
//! let mut gl = painter.fixed_function();
//! gl.vertex_pointer(&vertices);
//! drop(vertices);
//! gl.draw_arrays(Primitive::Triangles, 0, 3)
//! # }
//! ```
//!
//! Every `unsafe` block rests on one fact: GL is called only with the renderer's context current
//! and its entry points loaded, which [`Renderer::from_loader`] makes the host promise.

#![expect(unsafe_code, reason = "GL is a C API")]

mod arrays;
mod baseline;
mod blend;
#[cfg(feature = "platform")]
mod canvas;
mod compat;
mod compile;
mod driver;
mod fixed_function;
mod glsl;
mod host_state;
mod objects;
mod painter;
mod program;
mod program_scope;
mod renderer;
mod scope;
mod trace;
mod uniforms;

pub use crate::base::stage::orthographic;
pub use arrays::{Attribute, ColorData, Indices, Primitive, VertexData};
pub use blend::{BlendFactor, BlendFunc};
pub use driver::DriverInfo;
pub use fixed_function::FixedFunction;
pub use painter::{Painter, Pass};
pub use program::{OwnedProgram, Program, Source, Uniform};
pub use program_scope::ProgramScope;
pub use renderer::Renderer;
pub use scope::Scope;

#[cfg(feature = "platform")]
pub(crate) use host_state::refuse_inside_frame;
pub(crate) use renderer::FrameSetup;
#[cfg(feature = "cli")]
pub(crate) use trace::Draw;
pub(crate) use trace::{Trace, TracedCall};
