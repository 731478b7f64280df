//! The legacy OpenGL 2.1 contexts of macOS. glutin only makes core contexts there, which have
//! neither client arrays nor fixed function, so it serves as the loader alone.

#![expect(deprecated, reason = "Apple has deprecated all of OpenGL")]

use super::no_driver;
use crate::base::Result;
use glutin::display::{Display, DisplayApiPreference, GlDisplay};
use objc2::rc::Retained;
use objc2::{AllocAnyThread, MainThreadMarker};
use objc2_app_kit::{
    NSOpenGLContext, NSOpenGLPFAColorSize, NSOpenGLPFADoubleBuffer, NSOpenGLPFAOpenGLProfile,
    NSOpenGLPixelFormat, NSOpenGLProfileVersionLegacy, NSView,
};
use raw_window_handle::{AppKitDisplayHandle, HasWindowHandle, RawWindowHandle};
use std::ffi::{CStr, c_void};
use std::ptr::{NonNull, null_mut};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

fn loader() -> Result<Display> {
    // SAFETY: an AppKit display handle holds nothing that could dangle.
    unsafe { Display::new(AppKitDisplayHandle::new().into(), DisplayApiPreference::Cgl) }
        .map_err(no_driver)
}

pub(super) struct WindowContext {
    context: Retained<NSOpenGLContext>,
    loader: Display,
    main_thread: MainThreadMarker,
    window: Window,
}

impl WindowContext {
    pub(super) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let main_thread =
            MainThreadMarker::new().ok_or_else(|| no_driver("a window needs the main thread"))?;
        let window = event_loop.create_window(attributes).map_err(no_driver)?;
        let RawWindowHandle::AppKit(handle) = window.window_handle().map_err(no_driver)?.as_raw()
        else {
            return Err(no_driver("the window has no NSView"));
        };
        // SAFETY: winit's handle points at the window's view, and `Self` keeps the window.
        let view: &NSView = unsafe { handle.ns_view.cast().as_ref() };

        let mut wanted = [
            NSOpenGLPFAOpenGLProfile,
            NSOpenGLProfileVersionLegacy,
            NSOpenGLPFAColorSize,
            24,
            NSOpenGLPFADoubleBuffer,
            0,
        ];
        // SAFETY: the list ends with 0 and outlives the call.
        let format = unsafe {
            NSOpenGLPixelFormat::initWithAttributes(
                NSOpenGLPixelFormat::alloc(),
                NonNull::from(&mut wanted).cast(),
            )
        };
        let context = format
            .and_then(|format| {
                NSOpenGLContext::initWithFormat_shareContext(
                    NSOpenGLContext::alloc(),
                    &format,
                    None,
                )
            })
            .ok_or_else(|| no_driver("it has no legacy context"))?;

        // Retina resolution, and the layer that current versions of macOS draw a view through.
        view.setWantsBestResolutionOpenGLSurface(true);
        view.setWantsLayer(true);
        context.setView(Some(view), main_thread);
        context.makeCurrentContext();
        Ok(Self { context, loader: loader()?, main_thread, window })
    }

    pub(super) fn window(&self) -> &Window {
        &self.window
    }

    pub(super) fn make_current(&self) -> Result<()> {
        self.context.makeCurrentContext();
        Ok(())
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.loader.get_proc_address(name)
    }

    pub(super) fn fit_to_window(&self) {
        self.context.update(self.main_thread);
    }

    pub(super) fn swap_buffers(&self) -> Result<()> {
        self.context.flushBuffer();
        Ok(())
    }
}

/// A CGL context needs no window, and no particular thread.
pub(super) struct OffscreenContext {
    context: cgl::CGLContextObj,
    loader: Display,
}

impl OffscreenContext {
    pub(super) fn new() -> Result<Self> {
        const LEGACY_PROFILE: cgl::CGLPixelFormatAttribute = 0x1000;
        let loader = loader()?;
        let wanted =
            [cgl::kCGLPFAOpenGLProfile, LEGACY_PROFILE, cgl::kCGLPFAAllowOfflineRenderers, 0];
        let (mut format, mut screens, mut context) = (null_mut(), 0, null_mut());
        // SAFETY: the list ends with 0, each output points at a local, and null is checked for.
        unsafe {
            check(cgl::CGLChoosePixelFormat(wanted.as_ptr(), &mut format, &mut screens))?;
            if format.is_null() {
                return Err(no_driver("it has no legacy pixel format"));
            }
            let created = cgl::CGLCreateContext(format, null_mut(), &mut context);
            cgl::CGLDestroyPixelFormat(format);
            check(created)?;
        }
        let offscreen = Self { context, loader };
        offscreen.make_current()?;
        Ok(offscreen)
    }

    pub(super) fn make_current(&self) -> Result<()> {
        // SAFETY: the context lives as long as `self`.
        check(unsafe { cgl::CGLSetCurrentContext(self.context) })
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.loader.get_proc_address(name)
    }
}

impl Drop for OffscreenContext {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and is not used again.
        unsafe {
            if cgl::CGLGetCurrentContext() == self.context {
                cgl::CGLSetCurrentContext(null_mut());
            }
            cgl::CGLDestroyContext(self.context);
        }
    }
}

fn check(status: cgl::CGLError) -> Result<()> {
    if status == cgl::kCGLNoError { Ok(()) } else { Err(no_driver(format!("CGL error {status}"))) }
}
