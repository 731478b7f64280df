//! The legacy OpenGL 2.1 contexts of macOS. glutin only makes core contexts there, which have
//! neither client arrays nor the fixed-function pipeline. So here glutin only loads the GL functions.

#![expect(deprecated, reason = "Apple has deprecated all of OpenGL")]

use super::no_driver;
use crate::base::Result;
use glutin::display::{Display, DisplayApiPreference, GlDisplay};
use objc2::rc::Retained;
use objc2::{AllocAnyThread, MainThreadMarker};
use objc2_app_kit::*;
use raw_window_handle::{AppKitDisplayHandle, HasWindowHandle, RawWindowHandle};
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

/// Until it is given a view, a context needs no window and no particular thread.
pub(super) struct OffscreenContext {
    context: Retained<NSOpenGLContext>,
    loader: Display,
}

impl OffscreenContext {
    pub(super) fn new() -> Result<Self> {
        let mut wanted = [
            NSOpenGLPFAOpenGLProfile,
            NSOpenGLProfileVersionLegacy,
            NSOpenGLPFAColorSize,
            24,
            NSOpenGLPFADoubleBuffer,
            NSOpenGLPFAAllowOfflineRenderers,
            0,
        ];
        let blank = NSOpenGLPixelFormat::alloc();
        let list = NonNull::from(&mut wanted).cast();
        // SAFETY: the list ends with 0 and outlives the call.
        let format = unsafe { NSOpenGLPixelFormat::initWithAttributes(blank, list) }
            .ok_or_else(|| no_driver("it has no legacy pixel format"))?;
        let blank = NSOpenGLContext::alloc();
        let context = NSOpenGLContext::initWithFormat_shareContext(blank, &format, None)
            .ok_or_else(|| no_driver("it has no legacy context"))?;
        // SAFETY: an AppKit display handle holds nothing that could dangle.
        let loader =
            unsafe { Display::new(AppKitDisplayHandle::new().into(), DisplayApiPreference::Cgl) };
        context.makeCurrentContext();
        Ok(Self { context, loader: loader.map_err(no_driver)? })
    }

    pub(super) fn make_current(&self) -> Result<()> {
        self.context.makeCurrentContext();
        Ok(())
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.loader.get_proc_address(name)
    }
}

impl Drop for OffscreenContext {
    /// Releases the context, which would never be freed if it stayed current.
    fn drop(&mut self) {
        if NSOpenGLContext::currentContext().as_ref() == Some(&self.context) {
            NSOpenGLContext::clearCurrentContext();
        }
    }
}

pub(super) struct WindowContext {
    gl: OffscreenContext,
    main_thread: MainThreadMarker,
    pub(super) window: Window,
}

impl WindowContext {
    pub(super) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let main_thread =
            MainThreadMarker::new().ok_or_else(|| no_driver("a window needs the main thread"))?;
        let window = event_loop.create_window(attributes).map_err(no_driver)?;
        let handle = window.window_handle().map_err(no_driver)?.as_raw();
        let RawWindowHandle::AppKit(handle) = handle else {
            return Err(no_driver("the window has no NSView"));
        };
        // SAFETY: winit's handle points at the window's view, and `Self` keeps the window.
        let view: &NSView = unsafe { handle.ns_view.cast().as_ref() };
        // Retina resolution, and the layer that current versions of macOS draw a view through.
        view.setWantsBestResolutionOpenGLSurface(true);
        view.setWantsLayer(true);
        let gl = OffscreenContext::new()?;
        gl.context.setView(Some(view), main_thread);
        Ok(Self { gl, main_thread, window })
    }

    pub(super) fn make_current(&self) -> Result<()> {
        self.gl.make_current()
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.gl.get_proc_address(name)
    }

    pub(super) fn fit_to_window(&self) {
        self.gl.context.update(self.main_thread);
    }

    pub(super) fn swap_buffers(&self) -> Result<()> {
        self.gl.context.flushBuffer();
        Ok(())
    }
}
