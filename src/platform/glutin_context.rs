//! A window's context through glutin: GLX or EGL on Linux, WGL on Windows.

use super::no_driver;
use crate::base::Result;
use glutin::config::{ColorBufferType::Rgb, Config, ConfigTemplateBuilder};
use glutin::context::{
    ContextApi, ContextAttributes, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext,
    Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

/// Asks for a compatibility context. glutin's default is core, where client arrays silently draw nothing.
pub(super) fn compatibility_attributes(window: Option<RawWindowHandle>) -> ContextAttributes {
    ContextAttributesBuilder::new()
        .with_profile(GlProfile::Compatibility)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(2, 1))))
        .build(window)
}

/// Ranks pixel formats, so that the best one has the smallest value. Multisampling would change the
/// pixels on edges. Eight bits must be asked for, since Wayland lists 10-bit formats first. An alpha
/// channel could make the window translucent.
fn drawbacks(config: &Config) -> impl Ord + use<> {
    let eight_bit = matches!(config.color_buffer_type(), Some(Rgb { r_size: 8, .. }));
    let unused_bits = (config.alpha_size(), config.depth_size());
    (config.num_samples(), !eight_bit, !config.hardware_accelerated(), unused_bits)
}

pub(super) struct WindowContext {
    // The window is last, so it is dropped after what refers to it.
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    pub(super) window: Window,
}

impl WindowContext {
    pub(super) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let template =
            ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        // The closure that picks a format cannot return an error. If there is no format, it unwinds instead.
        let built = catch_unwind(AssertUnwindSafe(|| {
            builder.build(event_loop, template, |configs| {
                configs.min_by_key(drawbacks).unwrap_or_else(|| resume_unwind(Box::new(())))
            })
        }));
        let (window, config) =
            built.map_err(|_| no_driver("it offers no pixel format"))?.map_err(no_driver)?;
        let window = window.ok_or_else(|| no_driver("it made no window"))?;

        let handle = window.window_handle().map_err(no_driver)?.as_raw();
        let display = config.display();
        let size = window.inner_size();
        let width = NonZeroU32::new(size.width).unwrap_or(NonZeroU32::MIN);
        let height = NonZeroU32::new(size.height).unwrap_or(NonZeroU32::MIN);
        let attributes =
            SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width, height);
        // SAFETY: the context refers to `window`, which `Self` keeps for longer.
        let context =
            unsafe { display.create_context(&config, &compatibility_attributes(Some(handle))) };
        // SAFETY: so does the surface.
        let surface =
            unsafe { display.create_window_surface(&config, &attributes) }.map_err(no_driver)?;
        let context =
            context.and_then(|context| context.make_current(&surface)).map_err(no_driver)?;

        // On Wayland, waiting for vsync would block for as long as the window is hidden. It never tears anyway.
        let is_wayland = matches!(handle, RawWindowHandle::Wayland(_));
        let interval =
            if is_wayland { SwapInterval::DontWait } else { SwapInterval::Wait(NonZeroU32::MIN) };
        // Frames are paced by the clock, so a driver that refuses this does no harm.
        let _ = surface.set_swap_interval(&context, interval);
        Ok(Self { surface, context, window })
    }

    pub(super) fn make_current(&self) -> Result<()> {
        if self.context.is_current() {
            Ok(())
        } else {
            self.context.make_current(&self.surface).map_err(no_driver)
        }
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    pub(super) fn fit_to_window(&self) {
        self.window.resize_surface(&self.surface, &self.context);
    }

    pub(super) fn swap_buffers(&self) -> Result<()> {
        self.surface.swap_buffers(&self.context).map_err(no_driver)
    }
}

impl Drop for WindowContext {
    /// Releases the context. Left current, it would outlive its window and be mistaken for a host program's.
    fn drop(&mut self) {
        if self.context.is_current() {
            let _ = self.context.make_not_current_in_place();
        }
    }
}
