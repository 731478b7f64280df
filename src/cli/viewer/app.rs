//! The viewer's window: input, frames and painting.

use super::inspect::Inspector;
use super::keys::shortcut;
use super::layout::{self, BAR_HEIGHT, INSPECTOR_WIDTH, Mode, PANEL_WIDTH, Pane, TALL_BAR_HEIGHT};
use super::lens::Lens;
use super::pair::Pair;
use super::panel;
use super::repaint::Repaint;
use super::screen::{screen_of, set_width};
use super::session::{Drawn, Session};
use crate::base::{Result, Vec2};
use crate::cli::output::PendingFile;
use crate::cli::{console, interrupt};
use crate::platform::{App, Audience, GlWindow, Overlay, notches};
use crate::scene::Scene;
use crate::scene_file::TouchKind;
use egui::Key;
use std::path::Path;
use std::time::Instant;
use winit::event::{MouseButton, WindowEvent};

/// How many paints egui takes to give the keyboard focus to a clicked text box.
const PAINTS_TO_FOCUS: u32 = 3;
const TICKS_A_SECOND: f32 = 60.0;
/// The weight of each new measurement in the meter's moving averages.
const METER_WEIGHT: f32 = 0.05;

pub(super) struct Viewer {
    overlay: Overlay,
    session: Session,
    inspector: Inspector,
    lens: Lens,
    /// The original's and the port's pictures of the current frame. `None` if there is no original.
    pair: Option<Pair>,
    panel_shown: bool,
    /// In the window's pixels.
    pointer: Vec2,
    /// The window widens when a panel opens. This is how many pixels of that the screen had no room for.
    missing_width: f32,
    drag: Option<Drag>,
    /// Counts down after a click on the panel. Shortcuts are off until 0, since a text box may get the focus.
    paints_to_focus: u32,
    has_drawn: bool,
    /// Whether the last frame that was drawn ended in an error.
    is_failing: bool,
    meter: Meter,
    repaint: Repaint,
}

/// What the pointer does while a button that went down on the stage is held.
#[derive(Clone, Copy, PartialEq)]
enum Drag {
    /// It disturbs the water.
    Water,
    /// It moves the zoomed picture.
    Pan,
}

/// Moving averages of the frame time and the tick length, for the bar.
#[derive(Default)]
struct Meter {
    /// The time to update and draw the scene.
    frame_ms: f32,
    /// Sixtieths of a second between two turns of the event loop.
    ticks: f32,
}

impl Meter {
    fn add_frame(&mut self, start: Instant) {
        self.frame_ms += METER_WEIGHT * (start.elapsed().as_secs_f32() * 1e3 - self.frame_ms);
    }

    fn add_ticks(&mut self, ticks: u32) {
        self.ticks += METER_WEIGHT * (ticks as f32 - self.ticks);
    }

    fn summary(&self) -> String {
        format!("{:.1} ms, {:.0} Hz", self.frame_ms, TICKS_A_SECOND / self.ticks.max(1.0))
    }
}

impl Viewer {
    pub(super) fn new(window: &mut GlWindow, session: Session, panel_shown: bool) -> Result<Self> {
        let mut viewer = Self {
            overlay: Overlay::new(window)?,
            session,
            inspector: Inspector::default(),
            lens: Lens::default(),
            pair: None,
            panel_shown,
            pointer: Vec2::NEG_ONE,
            missing_width: 0.0,
            drag: None,
            paints_to_focus: 0,
            has_drawn: false,
            is_failing: false,
            meter: Meter::default(),
            repaint: Repaint::default(),
        };
        viewer.overlay.set_scale(window, viewer.scale(window));
        Ok(viewer)
    }

    /// The total width of the visible side panels, and the height of the bar if it is visible.
    fn margin_in_points(&self) -> Vec2 {
        let inspector = if self.inspector.is_open() { INSPECTOR_WIDTH } else { 0.0 };
        let bar = if self.session.original().is_some() { TALL_BAR_HEIGHT } else { BAR_HEIGHT };
        if self.panel_shown { Vec2::new(PANEL_WIDTH + inspector, bar) } else { Vec2::ZERO }
    }

    /// Whether the stage must keep its size and position, so that a place just pinned stays under the pointer
    /// for a click. Beside an original there is nothing to click, and both sides must stay visible.
    fn holds_stage_still(&self) -> bool {
        self.inspector.has_only_a_pin() && self.session.original().is_none()
    }

    /// How many pixels of the stage's width lie under the panels. The panels cover the stage's edge
    /// when the stage must hold still and the window cannot grow.
    fn covered_width(&self) -> f32 {
        if self.panel_shown && self.holds_stage_still() { self.missing_width } else { 0.0 }
    }

    /// The interface's scale, in pixels per point. It is small enough for both the window and the screen.
    fn scale(&self, window: &GlWindow) -> f32 {
        let display_scale = window.window().scale_factor() as f32;
        let panel_points = self.margin_in_points().x.max(PANEL_WIDTH);
        let in_window = layout::interface_scale(
            display_scale,
            window.size().x + self.covered_width(),
            self.stage_pixels(window),
            panel_points,
        );
        in_window.min(self.scale_on_screen(window))
    }

    /// The interface's scale if the window were as wide as the screen.
    fn scale_on_screen(&self, window: &GlWindow) -> f32 {
        let width = screen_of(window).map_or(f32::MAX, |screen| screen.size().width as f32);
        layout::steady_scale(
            window.window().scale_factor() as f32,
            width,
            self.stage_pixels(window),
        )
    }

    /// The stage's preferred width, in pixels.
    fn stage_pixels(&self, window: &GlWindow) -> f32 {
        let display_scale = window.window().scale_factor() as f32;
        self.session.source.shape().on_display(display_scale).x * display_scale
    }

    /// The pixels that the panels and the bar leave free.
    fn free_room(&self, window: &GlWindow) -> Vec2 {
        window.size() - (self.margin_in_points() * self.scale(window)).round()
    }

    fn panes(&self, window: &GlWindow) -> Vec<Pane> {
        let scale = self.scale(window);
        let frame = self.session.live.player.file().stage().size_in_pixels();
        let room = self.free_room(window) + Vec2::new(self.covered_width(), 0.0);
        layout::panes(frame, room, self.session.original().map(|_| self.session.mode), scale)
    }

    fn has_wipe(&self) -> bool {
        let wipes_original = self.session.original().is_some() && self.session.mode == Mode::Wipe;
        wipes_original || self.session.live.twin.is_some()
    }

    fn pane_under_pointer(&self, window: &GlWindow) -> Option<Pane> {
        if self.pointer.x > self.free_room(window).x {
            return None;
        }
        let pane = self.panes(window).into_iter().find(|pane| pane.contains(self.pointer))?;
        let is_on_handle = self.has_wipe()
            && self.lens.is_on_handle(pane.fitted, self.pointer, self.scale(window));
        if is_on_handle { None } else { Some(pane) }
    }

    /// The pointer's position as a fraction of the frame, if it is on the scene.
    fn pointer_in_frame(&self, window: &GlWindow) -> Option<Vec2> {
        let pane = self.pane_under_pointer(window)?;
        let at = self.lens.enlarge(pane.fitted).fraction(self.pointer);
        (at == at.clamp(Vec2::ZERO, Vec2::ONE)).then_some(at)
    }

    fn touch(&mut self, window: &GlWindow, kind: TouchKind) {
        let Some(fraction) = self.pointer_in_frame(window) else {
            return self.session.touches.lift();
        };
        self.inspector.point_at(fraction);
        let in_scene = self.session.live.player.file().stage().point_at(fraction);
        self.session.touch(in_scene, kind);
    }

    fn move_pointer(&mut self, window: &GlWindow, to: Vec2) {
        let from = std::mem::replace(&mut self.pointer, to);
        match self.drag {
            Some(Drag::Pan) => self.lens.pan((to - from) / self.panes(window)[0].fitted.size),
            Some(Drag::Water) => self.touch(window, TouchKind::Drag),
            None => self.touch(window, TouchKind::Hover),
        }
    }

    fn press_button(&mut self, window: &GlWindow, button: MouseButton) {
        let is_for_a_menu = egui::Popup::is_any_open(self.overlay.context());
        if is_for_a_menu || self.pointer_in_frame(window).is_none() {
            return;
        }
        // The original's water cannot be touched, so beside it any button moves the picture.
        if button == MouseButton::Left && self.session.original().is_none() {
            self.drag = Some(Drag::Water);
            self.touch(window, TouchKind::Press);
        } else {
            self.drag = Some(Drag::Pan);
        }
    }

    fn press_key(&mut self, window: &mut GlWindow, key: Key) {
        let before = self.margin_in_points().x;
        let was_covered = self.covered_width() > 0.0;
        let outcome = self.run_shortcut(window, key);
        self.session.report(outcome);

        // The window grows and shrinks, so that the stage stays as it is.
        let change = ((self.margin_in_points().x - before) * self.scale_on_screen(window)).round();
        if change != 0.0 || was_covered {
            let wanted = window.size().x + self.missing_width + change;
            // Moving the window would also take the pinned place from under the pointer.
            let may_move = !self.holds_stage_still();
            self.missing_width = wanted - set_width(window, wanted, may_move);
        }
    }

    fn run_shortcut(&mut self, window: &mut GlWindow, key: Key) -> Result<()> {
        if let Some(tool) = panel::tool_of(key) {
            self.inspector.toggle(tool, &mut self.session);
            if self.inspector.is_on(tool) && !tool.is_on_stage() {
                self.panel_shown = true;
            }
        }
        match key {
            Key::H | Key::Tab => self.panel_shown = !self.panel_shown,
            Key::S => self.save_screenshot(window)?,
            _ => self.session.press(key)?,
        }
        Ok(())
    }

    fn save_screenshot(&mut self, window: &mut GlWindow) -> Result<()> {
        let png = window.read()?.to_png()?;
        let output = PendingFile::create_new(Path::new("cocos-water.png"))?;
        let path = output.write(&png)?;
        self.session.notice = Some((format!("Saved {}", path.display()), Instant::now()));
        console::print(format_args!("wrote {}", path.display()))
    }
}

fn draw(window: &mut GlWindow, scene: &mut Scene, drawn: Drawn) -> Result<()> {
    match drawn {
        Drawn::Unseen => window.draw(scene, Audience::Unseen),
        Drawn::Scene => window.draw(scene, Audience::Seen),
        Drawn::Twin => {
            // The twin is drawn into the window's spare frame.
            window.swap_frames();
            let outcome = window.draw(scene, Audience::Seen);
            window.swap_frames();
            outcome
        }
    }
}

impl App for Viewer {
    fn is_typing(&self) -> bool {
        self.overlay.is_typing() || self.paints_to_focus > 0
    }

    fn wants_paint(&self) -> bool {
        self.repaint.is_due()
    }

    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        if *event != WindowEvent::RedrawRequested {
            self.repaint.note_input();
        }
        if let Some(key) = shortcut(window, event)
            && !self.is_typing()
        {
            self.press_key(window, key);
            return Ok(());
        }
        self.overlay.event(window, event);
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.move_pointer(window, Vec2::new(position.x as f32, position.y as f32));
            }
            WindowEvent::CursorLeft { .. } => self.session.touches.lift(),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                self.session.stay_on_this_capture();
                self.press_button(window, *button);
            }
            WindowEvent::MouseInput { .. } => {
                let was_dragging = self.drag.take().is_some();
                let was_on_panel = !was_dragging && self.pane_under_pointer(window).is_none();
                self.paints_to_focus = if was_on_panel { PAINTS_TO_FOCUS } else { 0 };
            }
            WindowEvent::MouseWheel { delta, .. } => {
                if let Some(pane) = self.pane_under_pointer(window) {
                    self.session.stay_on_this_capture();
                    self.lens.turn_wheel(notches(*delta).y, pane.fitted.fraction(self.pointer));
                }
            }
            WindowEvent::DroppedFile(path) => {
                let outcome = self.session.drop_file(path);
                self.session.report(outcome);
            }
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                let outcome = self.session.set_display_scale(*scale_factor as f32);
                self.session.report(outcome);
            }
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self, window: &mut GlWindow, ticks: u32) -> Result<bool> {
        let reloaded = self.session.reload_if_changed(|scene| window.draw(scene, Audience::Unseen));
        self.session.report(reloaded);

        let start = Instant::now();
        let mut drew = false;
        let played = self.session.advance(ticks as f32 / TICKS_A_SECOND, |scene, drawn| {
            drew |= drawn != Drawn::Unseen;
            draw(window, scene, drawn)
        });
        // With nothing on the screen yet, there is no last good scene to keep.
        if !self.has_drawn
            && let Err(error) = played
        {
            return Err(error);
        }
        if drew {
            // Clear an error from the scene itself, such as a broken shader, once a frame succeeds.
            if self.is_failing && played.is_ok() {
                self.session.error = None;
            }
            self.is_failing = played.is_err();
            self.has_drawn = true;
            self.meter.add_frame(start);
        }
        if drew
            && played.is_ok()
            && let Some(original) = self.session.original()
        {
            self.pair = Some(Pair::new(window.read()?.0, self.session.frame(), original));
        }
        self.session.report(played);

        self.session.check_original(start);
        self.meter.add_ticks(ticks);
        self.repaint.note_ticks(ticks, drew);
        self.inspector.refresh(&mut self.session, drew);
        Ok(!interrupt::is_requested())
    }

    fn paint(&mut self, window: &mut GlWindow) -> Result<()> {
        self.repaint.note_paint();
        let panes = self.panes(window);
        let fitted = panes[0].fitted;

        // Beside an original, egui paints both pictures.
        if self.session.original().is_some() {
            window.present(None)?;
        } else {
            window.present(Some(self.lens.enlarge(fitted)))?;
        }
        if self.session.live.twin.is_some() {
            window.present_spare(self.lens.enlarge(fitted), self.lens.wipe_x(fitted))?;
        }

        self.overlay.set_scale(window, self.scale(window));
        let has_wipe = self.has_wipe();
        let timings = self.meter.summary();
        let mut pressed = None;
        let Self { overlay, session, inspector, lens, pair, panel_shown, .. } = self;
        overlay.paint(window, |ui| {
            // What is painted on the stage comes first, so that the panels cover it.
            if let (Some(pair), Some(original)) = (&mut *pair, session.original()) {
                pair.paint(ui, &panes, session.mode, lens, original.is_edited());
            }
            for pane in &panes {
                inspector.overlay(ui, session, pane.area, lens.enlarge(pane.fitted));
            }
            if has_wipe {
                lens.show_wipe(ui, fitted, if pair.is_some() { "<  |  >" } else { "A  |  B" });
            }
            if *panel_shown {
                pressed = panel::show(ui, session, inspector, &timings).or(pressed);
            }
            panel::show_message(ui, session);
        })?;
        self.paints_to_focus = self.paints_to_focus.saturating_sub(1);
        if let Some(key) = pressed {
            self.press_key(window, key);
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.session.finish_recording()
    }
}
