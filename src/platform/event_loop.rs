//! Opens one window and ticks an [`App`] sixty times a second, whatever the monitor's rate.

use super::gl_window::GlWindow;
use crate::base::{Error, Result, Vec2};
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};
use winit::window::{Window, WindowId};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The most ticks that are run to catch up after a stall. Any further lost time is dropped.
const MAX_TICKS: u32 = 15;

pub(crate) trait App {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()>;

    /// `ticks` sixtieths of a second have passed. Returns whether to go on.
    fn tick(&mut self, window: &mut GlWindow, ticks: u32) -> Result<bool>;

    fn paint(&mut self, window: &mut GlWindow) -> Result<()>;

    /// Whether the latest tick calls for a paint.
    fn wants_paint(&self) -> bool {
        true
    }

    /// Whether a text box has the keyboard focus. If so, Escape goes to the box and does not close the window.
    fn is_typing(&self) -> bool {
        false
    }

    /// The last call, also after an error.
    fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Creates the app once the window is open. It is boxed so that winit's large event loop is compiled
/// only once, not once for each kind of app.
pub(crate) type Start<'a> = Box<dyn FnOnce(&mut GlWindow) -> Result<Box<dyn App + 'a>> + 'a>;

/// Runs until the window is closed, or Escape or a Mac's Cmd-Q is pressed. `size` takes the monitor's
/// scale factor and logical size, and returns the logical size that the window should have.
pub(crate) fn run<'a>(
    title: &'a str,
    size: &'a dyn Fn(f32, Vec2) -> Vec2,
    start: Start<'a>,
) -> Result<()> {
    crate::render::refuse_inside_frame()?;
    let event_loop = make_event_loop()?;
    let mut runner = Runner {
        title,
        size,
        start: Some(start),
        open: None,
        next_tick: Instant::now(),
        outcome: Ok(()),
    };
    let problem = match panic::catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut runner))) {
        Ok(Ok(())) => return runner.outcome,
        Ok(Err(_)) => "the connection to the display was lost",
        Err(panic) if panic.downcast_ref::<String>().is_some_and(|text| is_from_x(text)) => {
            "another program destroyed the window"
        }
        Err(panic) => panic::resume_unwind(panic),
    };
    runner.outcome.and(Err(Error::Driver(problem.to_owned())))
}

/// Whether a panic message holds an X11 error. winit unwraps those after X has destroyed its window.
fn is_from_x(panic: &str) -> bool {
    ["X11Error", "XError", "Connection("].iter().any(|name| panic.contains(name))
}

fn make_event_loop() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    #[cfg(not(any(target_os = "macos", windows)))]
    {
        check_what_winit_would_panic_at()?;
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    }
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    #[cfg(target_os = "macos")]
    {
        objc2::MainThreadMarker::new().ok_or_else(|| invalid!("a window needs the main thread"))?;
        // The default menu's Quit would end the process inside `run_app`, before callers could clean up.
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    }

    builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => invalid!("a process can only open its window once"),
        // winit's own text starts with a path into its source.
        error => Error::NoDisplay(format!(
            "cannot open the display ({}). Check DISPLAY or WAYLAND_DISPLAY; on Debian or Ubuntu, X11 \
             needs: sudo apt install libx11-6 libx11-xcb1 libxcursor1 libxi6",
            error.to_string().splitn(2, ": ").last().unwrap_or_default()
        )),
    })
}

#[cfg(not(any(target_os = "macos", windows)))]
fn check_what_winit_would_panic_at() -> Result<()> {
    let (library, package) = if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        ("libxkbcommon.so.0", "libxkbcommon0")
    } else if is_set("DISPLAY") {
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0")
    } else {
        let problem = "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set";
        return Err(Error::NoDisplay(format!(
            "{problem}. Run this on a desktop, or use `render`, which needs none"
        )));
    };
    // SAFETY: winit is about to load the same system library, which runs no code as it loads.
    if unsafe { libloading::Library::new(library) }.is_err() {
        return Err(Error::Driver(format!(
            "cannot load {library}. On Debian or Ubuntu: sudo apt install {package}"
        )));
    }

    let scale = std::env::var("WINIT_X11_SCALE_FACTOR").unwrap_or_default();
    let is_number = scale.parse().is_ok_and(|scale: f64| scale.is_normal() && scale > 0.0);
    if is_number || scale.is_empty() || scale.eq_ignore_ascii_case("randr") {
        return Ok(());
    }
    Err(Error::out_of_range("WINIT_X11_SCALE_FACTOR", scale, "a positive number or `randr`"))
}

#[cfg(not(any(target_os = "macos", windows)))]
fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

struct Runner<'a> {
    title: &'a str,
    size: &'a dyn Fn(f32, Vec2) -> Vec2,
    start: Option<Start<'a>>,
    open: Option<(Box<dyn App + 'a>, GlWindow)>,
    next_tick: Instant,
    outcome: Result<()>,
}

impl Runner<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<bool> {
        let Some(start) = self.start.take() else { return Ok(true) };
        let size = self.first_size(event_loop);
        let attributes = Window::default_attributes()
            .with_title(self.title)
            .with_inner_size(LogicalSize::new(size.x, size.y));
        let mut window = GlWindow::open(event_loop, attributes)?;
        self.open = Some((start(&mut window)?, window));
        self.next_tick = Instant::now();
        // Tick now. Otherwise the first paint could come before there is a frame, and flash black.
        self.tick()
    }

    /// The logical size that the caller wants, shrunk to fit on the monitor.
    fn first_size(&self, event_loop: &ActiveEventLoop) -> Vec2 {
        /// In logical pixels. A monitor that reports a side this short or shorter does not know its size.
        const SMALLEST_MONITOR: f32 = 64.0;
        const USUAL_MONITOR: Vec2 = Vec2::new(1920.0, 1080.0);
        const SMALLEST_WINDOW: Vec2 = Vec2::splat(16.0);

        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor() as f32);
        let room = monitor
            .map_or(Vec2::ZERO, |monitor| Vec2::from(<[f32; 2]>::from(monitor.size())) / scale);
        let room = if room.min_element() > SMALLEST_MONITOR { room } else { USUAL_MONITOR };

        let wanted = (self.size)(scale, room);
        let shrink = (room / wanted).min_element().min(1.0);
        (wanted * shrink).max(SMALLEST_WINDOW)
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<bool> {
        let Some((app, window)) = &mut self.open else { return Ok(true) };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Ok(false),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed()
                    && !app.is_typing()
                    && is_quit(event, window.modifiers) =>
            {
                return Ok(false);
            }
            // A minimised window has no size.
            WindowEvent::RedrawRequested if window.size().min_element() >= 1.0 => {
                app.paint(window)?;
                window.window().pre_present_notify();
                window.context.swap_buffers()?;
            }
            WindowEvent::Resized(_) => window.context.fit_to_window(),
            WindowEvent::ModifiersChanged(modifiers) => window.modifiers = modifiers.state(),
            _ => {}
        }
        app.event(window, event)?;
        Ok(true)
    }

    fn tick(&mut self) -> Result<bool> {
        let Some((app, window)) = &mut self.open else { return Ok(true) };
        let Some(late) = Instant::now().checked_duration_since(self.next_tick) else {
            return Ok(true);
        };
        let ticks = (late.as_nanos() / TICK.as_nanos()) as u32 + 1;
        self.next_tick += TICK * ticks;
        let goes_on = app.tick(window, ticks.min(MAX_TICKS))?;
        if app.wants_paint() {
            window.window().request_redraw();
        }
        Ok(goes_on)
    }

    /// Runs `work`, and exits the event loop if it fails or returns `false`.
    fn settle(&mut self, events: &ActiveEventLoop, work: impl FnOnce(&mut Self) -> Result<bool>) {
        if events.exiting() {
            return;
        }
        match work(self) {
            Ok(true) => return,
            Ok(false) => self.outcome = Ok(()),
            Err(error) => self.outcome = Err(error),
        }
        events.exit();
    }
}

/// Escape, or Cmd-Q on a Mac.
fn is_quit(event: &KeyEvent, modifiers: ModifiersState) -> bool {
    if event.logical_key == NamedKey::Escape {
        return true;
    }
    let is_q = match &event.logical_key {
        // On a Latin layout, match the letter, since Q may be on another key, as on a French keyboard.
        Key::Character(text) if text.is_ascii() => text.eq_ignore_ascii_case("q"),
        _ => event.physical_key == KeyCode::KeyQ,
    };
    cfg!(target_os = "macos") && modifiers.super_key() && is_q
}

impl ApplicationHandler for Runner<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.settle(event_loop, |this| this.open(event_loop));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.settle(event_loop, |this| this.handle(&event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.settle(event_loop, Self::tick);
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_tick));
    }

    /// Closes the app and drops the window here, because the context must not outlive the display connection.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some((mut app, _window)) = self.open.take() {
            let closed = app.close();
            // The first error is the one to report.
            if self.outcome.is_ok() {
                self.outcome = closed;
            }
        }
    }
}
