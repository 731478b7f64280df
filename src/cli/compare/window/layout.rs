//! What the compare window draws.

use super::{Controls, Mode, Shown};
use crate::capture::report::Verdict;
use crate::cli::compare::summary::Outcome;
use egui::{Align2, Color32, FontId, Rect, Sense, TextureHandle, Ui, pos2, vec2};

const LABEL_HEIGHT: f32 = 24.0;

pub(super) fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    outcomes: &[Outcome],
    last: usize,
    shown: &Shown,
) {
    egui::TopBottomPanel::bottom("controls").show_inside(ui, |ui| {
        ui.add_space(4.0);
        ui.horizontal(|ui| transport(ui, controls, last));
        ui.horizontal(|ui| choices(ui, controls, outcomes));
        let color = match outcomes[shown.place.0].report.verdict {
            _ if shown.difference.differs => Color32::LIGHT_RED,
            Verdict::Match | Verdict::Differs => Color32::LIGHT_GREEN,
            Verdict::Still | Verdict::Error => Color32::GRAY,
        };
        ui.colored_label(color, format!("frame {}: {}", shown.difference.frame, shown.difference));
        for remark in outcomes[shown.place.0].report.remarks() {
            ui.label(remark);
        }
    });

    let area = ui.available_rect_before_wrap().shrink(8.0);
    match controls.mode {
        Mode::SideBySide => {
            let (left, right) = area.split_left_right_at_fraction(0.5);
            labelled(ui, left.shrink2(vec2(4.0, 0.0)), &shown.original, "original");
            labelled(ui, right.shrink2(vec2(4.0, 0.0)), &shown.port, "port");
        }
        Mode::Wipe => {
            let place = labelled(
                ui,
                area,
                &shown.original,
                "original on the left, port on the right: drag to wipe",
            );
            if let Some(pointer) = ui.allocate_rect(place, Sense::drag()).interact_pointer_pos() {
                controls.wipe = ((pointer.x - place.left()) / place.width()).clamp(0.0, 1.0);
            }
            let (_, right) = place.split_left_right_at_fraction(controls.wipe);
            let part = Rect::from_min_max(pos2(controls.wipe, 0.0), pos2(1.0, 1.0));
            ui.painter().image(shown.port.id(), right, part, Color32::WHITE);
            ui.painter().vline(right.left(), place.y_range(), (1.0, Color32::WHITE));
        }
        Mode::Difference => {
            labelled(
                ui,
                area,
                &shown.amplified,
                "difference: grey within the limit, red over it, blue stripes where left out",
            );
        }
    }
}

fn choices(ui: &mut Ui, controls: &mut Controls, outcomes: &[Outcome]) {
    for (mode, label) in [
        (Mode::SideBySide, "1 side by side"),
        (Mode::Wipe, "2 wipe"),
        (Mode::Difference, "3 difference"),
    ] {
        ui.selectable_value(&mut controls.mode, mode, label);
    }
    let chooser = egui::ComboBox::from_id_salt("capture");
    let name = |capture: usize| {
        let report = &outcomes[capture].report;
        report.to_string().lines().take(1).collect::<String>()
    };
    if chooser.show_index(ui, &mut controls.capture, outcomes.len(), name).changed() {
        controls.shot = 0;
    }
}

fn transport(ui: &mut Ui, controls: &mut Controls, last: usize) {
    if ui
        .add_sized(
            [90.0, 18.0],
            egui::Button::new(if controls.playing { "Pause (Space)" } else { "Play (Space)" }),
        )
        .clicked()
    {
        controls.playing ^= true;
    }
    for (forwards, label) in [(false, "Back (Left)"), (true, "Step (Right)")] {
        if ui.button(label).clicked() {
            controls.step(forwards, last);
        }
    }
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
    ui.painter().image(
        picture.id(),
        place,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    let font = FontId::proportional(16.0);
    ui.painter().text(
        place.center_top() - vec2(0.0, 4.0),
        Align2::CENTER_BOTTOM,
        label,
        font,
        Color32::WHITE,
    );
    place
}
