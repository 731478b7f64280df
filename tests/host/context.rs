//! A context that a test owns, as a game would.

use cocos_water::{Renderer, Result};
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

pub struct Host(PossiblyCurrentContext);

impl Host {
    /// A current context on the first device that can make one. The `api` is needed because
    /// glutin would ask for a config with ES, which Mesa can be built without.
    pub fn with(api: Api, attributes: ContextAttributesBuilder) -> Option<Self> {
        let attributes = attributes.build(None);
        let template = ConfigTemplateBuilder::new()
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_api(api)
            .build();
        // SAFETY: no native display or window is involved.
        let open = |device: Device| unsafe {
            let display = Display::with_device(&device, None).ok()?;
            let config = display.find_configs(template.clone()).ok()?.next()?;
            display.create_context(&config, &attributes).ok()?.make_current_surfaceless().ok()
        };
        Device::query_devices().ok()?.find_map(open).map(Self)
    }

    /// A compatibility context with a framebuffer of this size bound.
    pub fn new(width: i32, height: i32) -> (Self, Renderer) {
        // This fails with the packages to install if there is no driver.
        drop(crate::support::headless());
        let api = ContextApi::OpenGl(Some(Version::new(2, 1)));
        let host = Self::with(
            Api::OPENGL,
            ContextAttributesBuilder::new()
                .with_profile(GlProfile::Compatibility)
                .with_context_api(api),
        )
        .unwrap();
        let renderer = host.renderer().unwrap();
        let (mut framebuffer, mut color) = (0, 0);
        // SAFETY: the context is current, and the renderer has loaded `gl`.
        unsafe {
            gl::GenFramebuffers(1, &mut framebuffer);
            gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
            gl::GenRenderbuffers(1, &mut color);
            gl::BindRenderbuffer(gl::RENDERBUFFER, color);
            gl::RenderbufferStorage(gl::RENDERBUFFER, gl::RGBA8, width, height);
            gl::FramebufferRenderbuffer(
                gl::FRAMEBUFFER,
                gl::COLOR_ATTACHMENT0,
                gl::RENDERBUFFER,
                color,
            );
            gl::Viewport(0, 0, width, height);
        }
        (host, renderer)
    }

    pub fn is_current(&self) -> bool {
        self.0.is_current()
    }

    pub fn renderer(&self) -> Result<Renderer> {
        // SAFETY: a test keeps its one context current on its own thread.
        unsafe { Renderer::from_loader(|name| self.0.display().get_proc_address(name)) }
    }

    pub fn get_proc_address(&self, name: &str) -> *const std::ffi::c_void {
        self.0.display().get_proc_address(&std::ffi::CString::new(name).unwrap())
    }

    /// How many textures, framebuffers and programs have names up to `highest`.
    pub fn count_objects(&self, highest: u32) -> usize {
        // SAFETY: the context is current.
        let exists = |name| unsafe {
            [gl::IsTexture(name), gl::IsFramebuffer(name), gl::IsProgram(name), gl::IsShader(name)]
        };
        (1..=highest).flat_map(exists).filter(|&exists| exists != 0).count()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.0.make_not_current_in_place().unwrap();
    }
}
