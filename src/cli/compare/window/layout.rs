//! The compare window's controls, and what it draws.

use crate::capture::{Report, Verdict};
use crate::cli::compare::summary::Outcome;
use egui::{Align2, Color32, FontId, Rect, Sense, TextureHandle, Ui, pos2, vec2};

const LABEL_HEIGHT: f32 = 24.0;

/// The original, the port and their difference.
pub(super) type Pictures = [TextureHandle; 3];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    SideBySide,
    Wipe,
    Difference,
}

/// What the user can choose from, and has asked for.
#[derive(Default)]
pub(super) struct Controls {
    /// Each has at least one frame.
    pub(super) outcomes: Vec<Outcome>,
    pub(super) capture: usize,
    /// An index into the frames of that capture's report.
    pub(super) shot: usize,
    pub(super) mode: Mode,
    pub(super) playing: bool,
    /// From 0 at the left edge to 1.
    pub(super) wipe: f32,
}

impl Controls {
    pub(super) fn report(&self) -> &Report {
        &self.outcomes[self.capture].report
    }

    pub(super) fn last(&self) -> usize {
        self.report().frames.len() - 1
    }

    pub(super) fn step(&mut self, by: isize) {
        self.playing = false;
        self.shot = self.shot.saturating_add_signed(by).min(self.last());
    }
}

/// `place` is the capture and the shot that the pictures are of.
pub(super) fn show(ui: &mut Ui, controls: &mut Controls, place: (usize, usize), shown: &Pictures) {
    egui::TopBottomPanel::bottom("controls").show_inside(ui, |ui| {
        ui.add_space(4.0);
        ui.horizontal(|ui| transport(ui, controls));
        ui.horizontal(|ui| choices(ui, controls));
        let report = &controls.outcomes[place.0].report;
        let difference = &report.frames[place.1];
        let color = match report.verdict {
            _ if difference.differs => Color32::LIGHT_RED,
            Verdict::Match | Verdict::Differs => Color32::LIGHT_GREEN,
            Verdict::Still | Verdict::Error => Color32::GRAY,
        };
        ui.colored_label(color, format!("frame {}: {difference}", difference.frame));
        for remark in report.remarks() {
            ui.label(remark);
        }
    });

    let [original, port, difference] = shown;
    let area = ui.available_rect_before_wrap().shrink(8.0);
    match controls.mode {
        Mode::SideBySide => {
            let (left, right) = area.split_left_right_at_fraction(0.5);
            labelled(ui, left.shrink2(vec2(4.0, 0.0)), original, "original");
            labelled(ui, right.shrink2(vec2(4.0, 0.0)), port, "port");
        }
        Mode::Wipe => {
            let label = "original on the left, port on the right: drag to wipe";
            let place = labelled(ui, area, original, label);
            if let Some(pointer) = ui.allocate_rect(place, Sense::drag()).interact_pointer_pos() {
                controls.wipe = ((pointer.x - place.left()) / place.width()).clamp(0.0, 1.0);
            }
            let (_, right) = place.split_left_right_at_fraction(controls.wipe);
            let part = Rect::from_min_max(pos2(controls.wipe, 0.0), pos2(1.0, 1.0));
            ui.painter().image(port.id(), right, part, Color32::WHITE);
            ui.painter().vline(right.left(), place.y_range(), (1.0, Color32::WHITE));
        }
        Mode::Difference => {
            let label =
                "difference: grey within the limit, red over it, blue stripes where left out";
            labelled(ui, area, difference, label);
        }
    }
}

fn choices(ui: &mut Ui, controls: &mut Controls) {
    for (mode, label) in [
        (Mode::SideBySide, "1 side by side"),
        (Mode::Wipe, "2 wipe"),
        (Mode::Difference, "3 difference"),
    ] {
        ui.selectable_value(&mut controls.mode, mode, label);
    }
    let chooser = egui::ComboBox::from_id_salt("capture");
    let Controls { outcomes, capture, .. } = controls;
    let name =
        |index: usize| outcomes[index].report.to_string().lines().take(1).collect::<String>();
    if chooser.show_index(ui, capture, outcomes.len(), name).changed() {
        controls.shot = 0;
    }
}

fn transport(ui: &mut Ui, controls: &mut Controls) {
    let label = if controls.playing { "Pause (Space)" } else { "Play (Space)" };
    controls.playing ^= ui.add_sized([90.0, 18.0], egui::Button::new(label)).clicked();
    for (by, label) in [(-1, "Back (Left)"), (1, "Step (Right)")] {
        if ui.button(label).clicked() {
            controls.step(by);
        }
    }
    let last = controls.last();
    ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(40.0);
    if ui.add(egui::Slider::new(&mut controls.shot, 0..=last).show_value(false)).changed() {
        controls.playing = false;
    }
}

/// Draws the image under its label, enlarged by whole pixels or shrunk to fit, and returns where.
fn labelled(ui: &Ui, area: Rect, picture: &TextureHandle, label: &str) -> Rect {
    let pixels = picture.size_vec2() / ui.pixels_per_point();
    let room = ((area.size() - vec2(0.0, LABEL_HEIGHT)) / pixels).min_elem().max(0.01);
    let size = pixels * if room >= 1.0 { room.floor() } else { room };
    let corner = (area.center() - size / 2.0 + vec2(0.0, LABEL_HEIGHT / 2.0)).round();
    let place = Rect::from_min_size(corner, size);
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().image(picture.id(), place, whole, Color32::WHITE);
    let (above, font) = (place.center_top() - vec2(0.0, 4.0), FontId::proportional(16.0));
    ui.painter().text(above, Align2::CENTER_BOTTOM, label, font, Color32::WHITE);
    place
}
