//! Headless on Windows, where a context needs a window: one that is never shown.
//!
//! A process may only ever make one event loop, so a thread of its own runs it and hands out
//! windows. A program on Windows can therefore use `Headless` or `Window`, but not both.

use super::glutin_context::{WindowContext, open_window};
use super::no_driver;
use crate::error::Result;
use glutin::config::Config;
use std::ffi::{CStr, c_void};
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::platform::windows::{EventLoopBuilderExtWindows, WindowExtWindows};
use winit::window::{Window, WindowId};

type Request = Sender<Result<(Window, Config)>>;

struct WindowMaker;

impl ApplicationHandler<Request> for WindowMaker {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, reply: Request) {
        let _ =
            reply.send(open_window(event_loop, Window::default_attributes().with_visible(false)));
    }
}

fn start_window_maker() -> Result<EventLoopProxy<Request>, String> {
    let (started, outcome) = channel();
    std::thread::spawn(move || match EventLoop::with_user_event().with_any_thread(true).build() {
        Ok(event_loop) => {
            let _ = started.send(Ok(event_loop.create_proxy()));
            let _ = event_loop.run_app(&mut WindowMaker);
        }
        Err(error) => drop(started.send(Err(error.to_string()))),
    });
    outcome.recv().map_err(|error| error.to_string())?
}

pub(super) struct OffscreenContext(WindowContext);

impl OffscreenContext {
    pub(super) fn new() -> Result<Self> {
        static WINDOW_MAKER: OnceLock<Result<EventLoopProxy<Request>, String>> = OnceLock::new();
        let maker = WINDOW_MAKER.get_or_init(start_window_maker).as_ref().map_err(no_driver)?;
        let (request, reply) = channel();
        maker.send_event(request).map_err(no_driver)?;
        let (window, config) = reply.recv().map_err(no_driver)??;
        // SAFETY: it is this window's handle. winit withholds it from other threads, but WGL only
        // takes a device context from it, which any thread may do.
        unsafe {
            let handle = window.window_handle_any_thread().map_err(no_driver)?.as_raw();
            WindowContext::attach(window, handle, &config).map(Self)
        }
    }

    pub(super) fn make_current(&self) -> Result<()> {
        self.0.make_current()
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.0.get_proc_address(name)
    }
}
