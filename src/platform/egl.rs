//! A context with no display at all, on an EGL device.

use super::glutin_context::compatibility_attributes;
use super::no_driver;
use crate::base::Result;
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use std::ffi::{CStr, c_void};

pub(super) struct OffscreenContext(PossiblyCurrentContext);

impl OffscreenContext {
    /// Tries the GPUs first and the software renderer last, unless `LIBGL_ALWAYS_SOFTWARE` is set.
    pub(super) fn new() -> Result<Self> {
        let mut devices: Vec<_> = Device::query_devices().map_err(no_driver)?.collect();
        let software_first =
            std::env::var_os("LIBGL_ALWAYS_SOFTWARE").is_some_and(|value| value != "0");
        devices.sort_by_key(|device| {
            let is_software = device.extensions().contains("EGL_MESA_device_software");
            let is_preferred = is_software == software_first;
            // `false` sorts first.
            !is_preferred
        });

        let mut last_error = no_driver("EGL lists no device");
        for device in &devices {
            match Self::on(device) {
                Ok(context) => return Ok(context),
                Err(cause) => last_error = no_driver(cause),
            }
        }
        Err(last_error)
    }

    fn on(device: &Device) -> Result<Self, Box<dyn std::error::Error>> {
        let template = ConfigTemplateBuilder::new()
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_api(Api::OPENGL)
            .build();
        // SAFETY: none of these calls is given a native display or window that could dangle.
        let context = unsafe {
            let display = Display::with_device(device, None)?;
            let config =
                display.find_configs(template)?.next().ok_or("EGL offers no desktop OpenGL")?;
            display.create_context(&config, &compatibility_attributes(None))?
        };
        Ok(Self(context.make_current_surfaceless()?))
    }

    pub(super) fn make_current(&self) -> Result<()> {
        if self.0.is_current() {
            Ok(())
        } else {
            self.0.make_current_surfaceless().map_err(no_driver)
        }
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.0.display().get_proc_address(name)
    }
}

impl Drop for OffscreenContext {
    /// EGL frees a context only once it is no longer current.
    fn drop(&mut self) {
        if self.0.is_current() {
            let _ = self.0.make_not_current_in_place();
        }
    }
}
