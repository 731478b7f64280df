//! The bar under the stage: time, rain and, beside an original, the verdicts.

use super::{Buttons, ROW_HEIGHT};
use crate::capture::{Verdict, counted};
use crate::cli::viewer::beside::Original;
use crate::cli::viewer::layout::{BAR_HEIGHT, Mode, TALL_BAR_HEIGHT};
use crate::cli::viewer::session::Session;
use egui::{Align, Color32, Key, Label, Layout, Rangef, Rect, RichText, Sense, Slider, Ui, vec2};

const BUTTON_WIDTH: f32 = 66.0;
const GOOD: Color32 = Color32::from_rgb(110, 215, 150);
const BAD: Color32 = Color32::from_rgb(255, 120, 105);
const UNSURE: Color32 = Color32::from_rgb(235, 200, 110);

pub(super) fn show(ui: &mut Ui, session: &mut Session, buttons: &mut Buttons, timings: &str) {
    let height = if session.original().is_some() { TALL_BAR_HEIGHT } else { BAR_HEIGHT };
    egui::TopBottomPanel::bottom("bar").exact_height(height).show_inside(ui, |ui| {
        ui.add_space(3.0);
        if let Some(frame) = session.original().and_then(|original| scrubber(ui, original)) {
            session.go_near(frame);
        }
        ui.horizontal(|ui| {
            time(ui, session, buttons);
            ui.separator();
            if session.original().is_some() {
                modes(ui, session, buttons);
            } else {
                disturbances(ui, session, buttons);
            }
            let status = format!("{}, {timings}", status(session));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(Label::new(status).truncate())
            });
        });
        if let Some(original) = session.original() {
            line(ui, frame_verdict(original, session.frame()));
            line(ui, capture_verdict(original));
        }
    });
}

fn time(ui: &mut Ui, session: &mut Session, buttons: &mut Buttons) {
    buttons.add(ui, 88.0, Key::Space, "pause", session.pace.paused);
    if session.original().is_some() {
        buttons.add(ui, BUTTON_WIDTH, Key::ArrowLeft, "back", false);
    }
    buttons.add(ui, BUTTON_WIDTH, Key::ArrowRight, "step", false);
    let reset = if session.source.demo().is_some() { "calm" } else { "restart" };
    buttons.add(ui, BUTTON_WIDTH, Key::R, reset, false);
    buttons.add(ui, BUTTON_WIDTH, Key::M, "slow", session.pace.speed < 1.0);

    ui.spacing_mut().slider_width = 64.0;
    let slider =
        Slider::new(&mut session.pace.speed, 0.02..=1.0).logarithmic(true).show_value(false);
    ui.add(slider).on_hover_text("How fast time passes");
    ui.add_sized([34.0, ROW_HEIGHT], Label::new(format!("{:.0}%", 100.0 * session.pace.speed)));
}

fn disturbances(ui: &mut Ui, session: &mut Session, buttons: &mut Buttons) {
    let file = session.live.player.file();
    if file.nodes.iter().any(|node| node.description.on_touch.is_some()) {
        buttons.add(ui, BUTTON_WIDTH, Key::N, "rain", session.touches.rain.is_on);
    }
    if let Some(choice) = session.touches.choice_for(&session.live, session.selected) {
        buttons.add(ui, 80.0, Key::T, choice, false).on_hover_text("What a click makes");
    }
    if session.source.demo().is_none() {
        let label = format!("loop at {}", file.frames());
        ui.checkbox(&mut session.looping, label);
    }
}

fn modes(ui: &mut Ui, session: &Session, buttons: &mut Buttons) {
    buttons.add(ui, 100.0, Key::Num1, "side by side", session.mode == Mode::SideBySide);
    buttons.add(ui, BUTTON_WIDTH, Key::Num2, "wipe", session.mode == Mode::Wipe);
    buttons.add(ui, 92.0, Key::Num3, "difference", session.mode == Mode::Difference);
    let Some(original) = session.original() else { return };
    if original.is_recording() {
        buttons.add(ui, 76.0, Key::End, "live", original.follows && !session.pace.paused);
    }
    if let Some(first) = original.verdicts.differing().first() {
        buttons.add(ui, 150.0, Key::D, &format!("first difference: {first}"), false);
    }
}

fn status(session: &Session) -> String {
    let frame = session.frame();
    if let Some(twin) = &session.pending_twin {
        return format!("A is catching up: frame {} of {frame}", twin.player.next_frame());
    }
    let recording = if session.recorder.is_some() { "recording, " } else { "" };
    format!("{recording}frame {frame}")
}

/// A strip of the whole capture: green on frames that were checked, and red on those that differ.
/// Returns the frame that the user clicks or drags to.
fn scrubber(ui: &mut Ui, original: &Original) -> Option<u32> {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::click_and_drag());
    let track = area.shrink2(vec2(6.0, 5.0));
    let timeline = Timeline { span: track.x_range(), last: original.last_kept().max(1) };
    let verdicts = &original.verdicts;

    let painter = ui.painter();
    painter.rect_filled(track, 0.0, Color32::from_gray(60));
    let checked = timeline.marks(|from| verdicts.next_checked(from));
    let differing = timeline.marks(|from| verdicts.differing().range(from..).next().copied());
    for (marks, color) in [(checked, GOOD.gamma_multiply(0.45)), (differing, BAD)] {
        for mark in marks {
            painter.rect_filled(Rect::from_x_y_ranges(mark, track.y_range()), 0.0, color);
        }
    }
    // The white line marks the frame that the window shows, or is on its way to.
    painter.vline(timeline.x_of(original.goal), area.y_range(), (3.0, Color32::WHITE));
    response.interact_pointer_pos().map(|pointer| timeline.frame_at(pointer.x))
}

/// The frames from 0 to `last`, laid along a stretch of the window.
struct Timeline {
    span: Rangef,
    last: u32,
}

impl Timeline {
    fn x_of(&self, frame: u32) -> f32 {
        self.span.min + self.span.span() * frame as f32 / self.last as f32
    }

    fn frame_at(&self, x: f32) -> u32 {
        ((x - self.span.min) / self.span.span() * self.last as f32).round() as u32
    }

    /// Where to mark a set of frames. `next` returns the first of them from a given frame on.
    fn marks(&self, next: impl Fn(u32) -> Option<u32>) -> Vec<Rangef> {
        let mut marks: Vec<Rangef> = Vec::new();
        let mut from = 0;
        while let Some(frame) = next(from) {
            // Each mark covers at least two points, so their number does not grow with the recording.
            let left = self.x_of(frame).min(self.span.max - 2.0);
            let right = self.x_of(frame + 1).min(self.span.max).max(left + 2.0);
            match marks.last_mut() {
                // Marks that touch are joined, or a seam would show between them.
                Some(before) if before.max >= left => before.max = right,
                _ => marks.push(Rangef::new(left, right)),
            }
            from = self.frame_at(right).max(frame + 1);
        }
        marks
    }
}

fn line(ui: &mut Ui, text: RichText) {
    // All of a long line shows when the pointer rests on it.
    ui.add(Label::new(text).truncate());
}

fn frame_verdict(original: &Original, frame: u32) -> RichText {
    let verdicts = &original.verdicts;
    let Some(caption) = verdicts.caption(frame) else {
        return RichText::new(format!("Frame {frame} has not been checked yet."))
            .color(Color32::GRAY);
    };
    if verdicts.differing().contains(&frame) {
        RichText::new(format!("Frame {frame} DIFFERS.   {caption}")).color(BAD)
    } else {
        RichText::new(format!("Frame {frame} is within the limits.   {caption}")).color(GOOD)
    }
}

fn capture_verdict(original: &Original) -> RichText {
    let verdicts = &original.verdicts;
    let subject =
        if original.is_edited() { "With your changes, the capture" } else { "The capture" };
    let (verdict, color) = verdict_in_words(original);

    let mut text = match original.stills() {
        Some(0) => "There is only state, and no picture. ".to_owned(),
        Some(count) => format!("This is not a film, but {}. ", counted(count, "still")),
        None => String::new(),
    };
    text += &format!("{subject} {verdict}.");
    if let Some(report) = &verdicts.report {
        for remark in report.explanations().chain(report.omissions()) {
            text += &format!("   {remark}");
        }
    }
    RichText::new(text).color(color)
}

/// What follows "The capture", and its colour.
fn verdict_in_words(original: &Original) -> (String, Color32) {
    let verdicts = &original.verdicts;
    if let Some(failure) = &verdicts.failure {
        return (format!("cannot be checked: {failure}"), BAD);
    }
    if let Some(first) = verdicts.differing().first() {
        return (format!("DIFFERS, first in frame {first}"), BAD);
    }
    let Some(report) = &verdicts.report else {
        let latest = verdicts.latest().unwrap_or(0);
        return (format!("has no difference up to frame {latest}"), Color32::GRAY);
    };
    if report.verdict == Verdict::Match {
        return ("matches".to_owned(), GOOD);
    }
    let reason = report.not_compared().unwrap_or("no water moves in it");
    (format!("is no match: {reason}"), UNSURE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frames_between_two_pictures_are_not_marked() {
        let timeline = Timeline { span: Rangef::new(0.0, 800.0), last: 80 };
        let marks = timeline.marks(|from| [20, 21, 60].into_iter().find(|&frame| frame >= from));
        assert_eq!(marks, [Rangef::new(200.0, 220.0), Rangef::new(600.0, 610.0)]);
    }
}
