//! How the scene is looked at: the zoom, and the wipe between the twin and the scene.

use crate::base::Vec2;
use crate::platform::View;
use egui::{Align2, Color32, CursorIcon, FontId, Rect, Sense, Ui, pos2, vec2};

const MOST_ZOOM: f32 = 16.0;
/// The size of the wipe's handle, in the interface's points.
const HANDLE: Vec2 = Vec2::new(56.0, 22.0);

pub(super) struct Lens {
    /// The zoomed frame's offset from the fitted frame, as a fraction of the fitted frame's size.
    /// The fitted frame is the picture with no zoom, scaled to fit the window.
    corner: Vec2,
    zoom: f32,
    /// The wipe's position, as a fraction of the width. The twin or the original is to its left.
    wipe: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self { corner: Vec2::ZERO, zoom: 1.0, wipe: 0.5 }
    }
}

impl Lens {
    pub(super) fn enlarge(&self, fitted: View) -> View {
        let origin = (fitted.origin + self.corner * fitted.size).round();
        View { origin, size: (fitted.size * self.zoom).round() }
    }

    /// Zooms around the place `about`, which is given as a fraction of the fitted frame.
    pub(super) fn turn_wheel(&mut self, notches: f32, about: Vec2) {
        // Two notches double the size.
        let zoom = (self.zoom * 2_f32.powf(notches / 2.0)).clamp(1.0, MOST_ZOOM);
        let corner = about + (self.corner - about) * zoom / self.zoom;
        self.zoom = zoom;
        self.pan(corner - self.corner);
    }

    /// Moves the picture by a fraction of the fitted frame, but never uncovers any of that frame.
    pub(super) fn pan(&mut self, by: Vec2) {
        self.corner = (self.corner + by).clamp(Vec2::splat(1.0 - self.zoom), Vec2::ZERO);
    }

    /// In pixels from the window's left.
    pub(super) fn wipe_x(&self, fitted: View) -> f32 {
        (fitted.origin.x + self.wipe * fitted.size.x).round()
    }

    pub(super) fn is_on_handle(&self, fitted: View, pixel: Vec2, pixels_a_point: f32) -> bool {
        let at = pixel / pixels_a_point;
        self.handle(fitted, pixels_a_point).contains(pos2(at.x, at.y))
    }

    fn handle(&self, fitted: View, pixels_a_point: f32) -> Rect {
        let top = pos2(self.wipe_x(fitted), fitted.origin.y) / pixels_a_point;
        Align2::CENTER_TOP.anchor_size(top, vec2(HANDLE.x, HANDLE.y))
    }

    pub(super) fn show_wipe(&mut self, ui: &Ui, fitted: View, label: &str) {
        let painter = ui.painter();
        let scale = ui.pixels_per_point();
        let handle = self.handle(fitted, scale);
        let down = handle.top()..=handle.top() + fitted.size.y / scale;
        painter.vline(handle.center().x, down, (1.0, Color32::WHITE));
        painter.rect_filled(handle, 4.0, Color32::WHITE);
        let font = FontId::proportional(14.0);
        painter.text(handle.center(), Align2::CENTER_CENTER, label, font, Color32::BLACK);

        let drag = ui.interact(handle, ui.id().with("wipe"), Sense::drag());
        if let Some(to) = drag.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()
        {
            self.wipe = ((to.x * scale - fitted.origin.x) / fitted.size.x.max(1.0)).clamp(0.0, 1.0);
        }
    }
}
