//! GL contexts of our own, in a window or headless. Making them takes `unsafe` code.
//!
//! Each operating system has a `WindowContext` and an `OffscreenContext` with the same few methods. They
//! load the renderer as any host program does, and meet the safety contract of
//! [`Renderer::from_loader`](crate::Renderer::from_loader) by making the context current before each use.

#![expect(unsafe_code, reason = "contexts are made through C APIs")]

mod canvas;
mod event_loop;
mod gl_window;
mod headless;
mod host_context;
mod input;
#[cfg(feature = "cli")]
mod overlay;
mod window;

#[cfg(not(any(target_os = "macos", windows)))]
mod egl;
#[cfg(not(target_os = "macos"))]
mod glutin_context;
#[cfg(windows)]
mod hidden_window;
#[cfg(target_os = "macos")]
mod macos;

#[cfg(not(any(target_os = "macos", windows)))]
use egl::OffscreenContext;
#[cfg(not(target_os = "macos"))]
use glutin_context::WindowContext;
#[cfg(windows)]
use hidden_window::OffscreenContext;
#[cfg(target_os = "macos")]
use macos::{OffscreenContext, WindowContext};

pub use canvas::Frame;
pub use headless::Headless;
pub use input::{Button, Controls, Input, KeyCode};
pub use window::Window;

#[cfg(feature = "cli")]
pub(crate) use {canvas::Audience, event_loop::*, gl_window::*, input::notches, overlay::Overlay};

use crate::base::Error;

const REMEDY: &str = if cfg!(windows) {
    "Install the driver from the graphics card's maker. Where there is no card, as in most virtual \
     machines, put Mesa's opengl32.dll and the files that come with it beside this program."
} else if cfg!(target_os = "macos") {
    "Update macOS, which comes with the driver."
} else {
    "Install Mesa; LIBGL_ALWAYS_SOFTWARE=1 then picks its software renderer. \
     On Debian or Ubuntu: sudo apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"
};

fn no_driver(cause: impl std::fmt::Display) -> Error {
    Error::Driver(format!("no usable OpenGL driver ({cause}). {REMEDY}"))
}
