//! Keeping the window on its screen.

use crate::platform::GlWindow;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::monitor::MonitorHandle;

/// A reported screen width of this many pixels or fewer is treated as unknown.
const UNKNOWN_WIDTH_UP_TO: u32 = 64;
/// In pixels.
const NARROWEST_WINDOW: f32 = 16.0;

/// The screen that the window is on, unless the display server reports no real size for it.
pub(super) fn screen_of(window: &GlWindow) -> Option<MonitorHandle> {
    window.window().current_monitor().filter(|screen| screen.size().width > UNKNOWN_WIDTH_UP_TO)
}

/// Resizes the window to `wanted` pixels of width, or as near as fits on the screen, and returns that width.
/// If `may_move`, the window moves left to make room.
pub(super) fn set_width(window: &GlWindow, wanted: f32, may_move: bool) -> f32 {
    let screen = screen_of(window);
    let mut width = screen
        .as_ref()
        .map_or(wanted, |it| wanted.min(it.size().width as f32))
        .max(NARROWEST_WINDOW);
    if let Some((screen, corner)) = screen.zip(window.window().outer_position().ok()) {
        let right_edge = screen.position().x + screen.size().width as i32;
        let x = right_edge - width as i32;
        // `corner` is the window's top left, and `x` is as far right as that may be.
        if x < corner.x && may_move {
            window.window().set_outer_position(PhysicalPosition { x, ..corner });
        } else if x < corner.x {
            let room = (right_edge - corner.x) as f32;
            width = width.min(room.max(window.size().x));
        }
    }
    window.request_size(PhysicalSize::new(width, window.size().y));
    width
}
