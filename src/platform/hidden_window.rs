//! Headless on Windows, where a context needs a window: one that is never shown.
//!
//! A process may only ever make one event loop, so a thread of its own runs it and hands out
//! windows. A program on Windows can therefore use `Headless` or `Window`, but not both.
//!
//! A process that exits kills that thread wherever it is. Under Wine it may then hold a lock that
//! the exit needs, so once the last window is gone the thread waits outside the window system.

use super::glutin_context::{WindowContext, open_window};
use super::no_driver;
use crate::base::Result;
use glutin::config::Config;
use std::ffi::{CStr, c_void};
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::platform::windows::{EventLoopBuilderExtWindows, WindowExtWindows};
use winit::window::{Window, WindowId};

enum Request {
    Open(Sender<Result<(Window, Config)>>),
    /// Follows the message with which a dropped window asks its thread to destroy it.
    Closed(Sender<()>),
}

struct WindowMaker {
    requests: Receiver<Request>,
    open_windows: usize,
}

impl ApplicationHandler for WindowMaker {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        let mut next = self.requests.try_recv().ok();
        while let Some(request) = next {
            match request {
                Request::Open(reply) => {
                    self.open_windows += 1;
                    let hidden = Window::default_attributes().with_visible(false);
                    let _ = reply.send(open_window(event_loop, hidden));
                }
                Request::Closed(reply) => {
                    self.open_windows -= 1;
                    let _ = reply.send(());
                }
            }
            next = if self.open_windows == 0 { self.requests.recv().ok() } else { None };
        }
    }
}

/// Reaches the window thread, whether it is in its event loop or waiting outside it.
struct Mailbox {
    requests: Sender<Request>,
    wake: EventLoopProxy<()>,
}

impl Mailbox {
    /// If the thread is gone, the request is dropped, which its reply channel reports.
    fn send(&self, request: Request) {
        let _ = self.requests.send(request);
        let _ = self.wake.send_event(());
    }
}

fn start_window_maker() -> Result<Mailbox, String> {
    let (started, outcome) = channel();
    std::thread::spawn(move || match EventLoop::builder().with_any_thread(true).build() {
        Ok(event_loop) => {
            let (sender, requests) = channel();
            let _ = started.send(Ok(Mailbox { requests: sender, wake: event_loop.create_proxy() }));
            let _ = event_loop.run_app(&mut WindowMaker { requests, open_windows: 0 });
        }
        Err(error) => drop(started.send(Err(error.to_string()))),
    });
    outcome.recv().map_err(|error| error.to_string())?
}

/// When dropped, tells the window thread that a window is gone and waits for it to catch up.
struct CloseNotice(&'static Mailbox);

impl Drop for CloseNotice {
    fn drop(&mut self) {
        let (request, reply) = channel();
        self.0.send(Request::Closed(request));
        // A thread-local value is dropped after exit has killed the thread, so no answer comes.
        let _ = reply.recv_timeout(Duration::from_secs(1));
    }
}

pub(super) struct OffscreenContext {
    context: WindowContext,
    // Last, so that it is dropped after the window.
    _notice: CloseNotice,
}

impl OffscreenContext {
    pub(super) fn new() -> Result<Self> {
        static WINDOW_MAKER: OnceLock<Result<Mailbox, String>> = OnceLock::new();
        let maker = WINDOW_MAKER.get_or_init(start_window_maker).as_ref().map_err(no_driver)?;
        let (request, reply) = channel();
        maker.send(Request::Open(request));
        let notice = CloseNotice(maker);
        let (window, config) = reply.recv().map_err(no_driver)??;
        // SAFETY: it is this window's handle. winit withholds it from other threads, but WGL only
        // takes a device context from it, which any thread may do.
        let context = unsafe {
            let handle = window.window_handle_any_thread().map_err(no_driver)?.as_raw();
            WindowContext::attach(window, handle, &config)
        }?;
        Ok(Self { context, _notice: notice })
    }

    pub(super) fn make_current(&self) -> Result<()> {
        self.context.make_current()
    }

    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.context.get_proc_address(name)
    }
}
