//! Where the stage, the panels and the bar are in the window.

use crate::base::Vec2;
use crate::platform::View;

// These are in the interface's points, which are egui's unit and not the scene's.
pub(super) const PANEL_WIDTH: f32 = 270.0;
pub(super) const INSPECTOR_WIDTH: f32 = 330.0;
pub(super) const PANEL_HEIGHT: f32 = 480.0;
pub(super) const BAR_HEIGHT: f32 = 32.0;
/// Beside an original, the bar also has a scrubber and two lines of verdicts.
pub(super) const TALL_BAR_HEIGHT: f32 = 94.0;
/// The height of the "original" and "port" labels above the pictures.
pub(super) const LABEL_HEIGHT: f32 = 24.0;
/// The space between the original's picture and the port's.
pub(super) const GAP: f32 = 6.0;

/// When the stage is short of room, the panels get at most this fraction of the width.
const PANELS_SHARE: f32 = 0.47;
/// In pixels per point. Below this, the text is unreadable.
const SMALLEST_SCALE: f32 = 0.75;

/// How the original and the port share the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    SideBySide,
    Wipe,
    Difference,
}

/// The interface's scale, in pixels per point. It is the display's scale, reduced if the panels and the stage
/// would not fit in `width` pixels.
pub(super) fn interface_scale(
    display_scale: f32,
    width: f32,
    stage_pixels: f32,
    panel_points: f32,
) -> f32 {
    // A pixel or two are lost to rounding.
    let room = (width - stage_pixels + 2.0).max(PANELS_SHARE * width);
    (room / panel_points).max(SMALLEST_SCALE).min(display_scale)
}

/// The scale at which a screen of this `width` has room for both panels, so that opening the second
/// does not resize the text. It is at least one pixel per point, unless the display's scale is lower.
pub(super) fn steady_scale(display_scale: f32, width: f32, stage_pixels: f32) -> f32 {
    interface_scale(display_scale, width, stage_pixels, PANEL_WIDTH + INSPECTOR_WIDTH)
        .max(1.0)
        .min(display_scale)
}

/// A part of the window that shows one picture.
#[derive(Clone, Copy)]
pub(super) struct Pane {
    /// The whole pane.
    pub(super) area: View,
    /// The frame, scaled to fit the pane with no zoom.
    pub(super) fitted: View,
}

impl Pane {
    pub(super) fn new(frame: [u32; 2], origin: Vec2, size: Vec2) -> Self {
        let size = size.max(Vec2::ONE);
        let fitted = View::fit(frame, size);
        Self {
            area: View { origin, size },
            fitted: View { origin: origin + fitted.origin, ..fitted },
        }
    }

    pub(super) fn contains(&self, pixel: Vec2) -> bool {
        let fraction = self.area.fraction(pixel);
        fraction == fraction.clamp(Vec2::ZERO, Vec2::ONE)
    }
}

/// Divides `room` pixels at the window's top left into panes. The port's pane is the last. `mode` is `None`
/// if there is no original.
pub(super) fn panes(frame: [u32; 2], room: Vec2, mode: Option<Mode>, scale: f32) -> Vec<Pane> {
    let Some(mode) = mode else { return vec![Pane::new(frame, Vec2::ZERO, room)] };
    let top = Vec2::new(0.0, (LABEL_HEIGHT * scale).round());
    let room = room - top;
    if mode != Mode::SideBySide {
        return vec![Pane::new(frame, top, room)];
    }
    let half = Vec2::new(((room.x - GAP * scale) / 2.0).floor(), room.y);
    let original = Pane::new(frame, top, half);
    let port = Pane::new(frame, top.with_x(room.x - half.x), half);
    vec![original, port]
}

/// A part of the window, in the interface's points.
pub(super) fn in_points(view: View, ui: &egui::Ui) -> egui::Rect {
    let min = view.origin / ui.pixels_per_point();
    let max = (view.origin + view.size) / ui.pixels_per_point();
    egui::Rect::from_min_max(egui::pos2(min.x, min.y), egui::pos2(max.x, max.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stage_keeps_most_of_the_window_at_any_scale() {
        let both = PANEL_WIDTH + INSPECTOR_WIDTH;
        for (display_scale, width) in [(1.0, 1280.0), (2.0, 1280.0), (2.0, 1600.0), (3.0, 1920.0)] {
            let scale = interface_scale(display_scale, width, 720.0 * display_scale, both);
            assert!(both * scale < width / 2.0 && scale >= 1.0, "{scale} at {display_scale}");
        }
        assert_eq!(interface_scale(2.0, 2880.0, 1440.0, both), 2.0);
    }
}
