//! The viewer's window: input, frames and painting.

use super::inspect::{self, Inspector, Tool};
use super::lens::Lens;
use super::session::{Drawn, Session};
use super::{PANEL_WIDTH, panel, shortcut};
use crate::base::{Result, Vec2};
use crate::cli::output::PendingFile;
use crate::cli::{console, interrupt};
use crate::platform::{App, GlWindow, Overlay, View, notches};
use crate::scene_file::TouchKind;
use egui::Key;
use std::path::Path;
use std::time::Instant;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{MouseButton, WindowEvent};

const SLOW_MOTION: f32 = 0.2;

pub(super) struct Viewer {
    overlay: Overlay,
    session: Session,
    inspector: Inspector,
    lens: Lens,
    state: State,
}

#[derive(Default)]
struct State {
    panel_shown: bool,
    /// In pixels, as is the width that the window lacks because the screen had no room for it.
    pointer: Vec2,
    width_owed: f32,
    /// Whether the button went down on the scene, and is still down.
    dragging: bool,
    has_drawn: bool,
    is_failing: bool,
    /// Running means: milliseconds to update and draw, and sixtieths of a second between frames.
    frame_ms: f32,
    ticks: f32,
    notice: String,
}

impl Viewer {
    pub(super) fn new(window: &mut GlWindow, session: Session, panel_shown: bool) -> Result<Self> {
        let (overlay, (inspector, lens)) = (Overlay::new(window)?, Default::default());
        let state = State { panel_shown, pointer: Vec2::NEG_ONE, ..State::default() };
        Ok(Self { overlay, session, inspector, lens, state })
    }

    /// The width of the panel and the inspector, as far as they are shown.
    fn panel_pixels(&self, window: &GlWindow) -> f32 {
        let inspector = if self.inspector.is_open() { inspect::WIDTH } else { 0.0 };
        let points = if self.state.panel_shown { PANEL_WIDTH + inspector } else { 0.0 };
        (points * window.window().scale_factor() as f32).round()
    }

    /// The scene takes what the panel leaves.
    fn fitted(&self, window: &GlWindow) -> View {
        let frame = self.session.live.player.file().stage().size_in_pixels();
        View::fit(frame, window.size() - Vec2::new(self.panel_pixels(window), 0.0))
    }

    /// Where in the frame the pointer is, if it is on the scene.
    fn pointer_in_frame(&self, window: &GlWindow) -> Option<Vec2> {
        let (fitted, pointer) = (self.fitted(window), self.state.pointer);
        let is_on_handle = self.session.live.twin.is_some()
            && self.lens.is_on_handle(fitted, pointer, window.window().scale_factor() as f32);
        let is_covered = is_on_handle || pointer.x > window.size().x - self.panel_pixels(window);
        let at = self.lens.enlarge(fitted).fraction(pointer);
        (at == at.clamp(Vec2::ZERO, Vec2::ONE) && !is_covered).then_some(at)
    }

    fn touch(&mut self, window: &GlWindow, kind: TouchKind) -> bool {
        let Some(fraction) = self.pointer_in_frame(window) else {
            self.session.touches.lift();
            return false;
        };
        self.inspector.point_at(fraction);
        self.session.touch(self.session.live.player.file().stage().point_at(fraction), kind);
        true
    }

    fn press(&mut self, window: &mut GlWindow, key: Key) {
        let before = self.panel_pixels(window);
        let outcome = self.answer(window, key);
        self.session.report(outcome);
        let change = self.panel_pixels(window) - before;
        if change != 0.0 {
            let wanted = window.size().x + self.state.width_owed + change;
            self.state.width_owed = wanted - set_width(window, wanted);
        }
    }

    fn answer(&mut self, window: &mut GlWindow, key: Key) -> Result<()> {
        let session = &mut self.session;
        if let Some((_, name)) = panel::demos().find(|demo| demo.0 == key) {
            return session.switch_demo(name);
        }
        if let Some((.., tool)) = panel::TOOLS.into_iter().find(|tool| tool.0 == key) {
            self.inspector.toggle(tool, session);
            let is_on_scene = matches!(tool, Tool::Triangles | Tool::Warp);
            self.state.panel_shown |= self.inspector.is_on(tool) && !is_on_scene;
        }
        match key {
            Key::Space | Key::P if session.paused => session.paused = false,
            Key::Space | Key::P | Key::Period | Key::ArrowRight => session.step(),
            Key::R => session.reset()?,
            Key::N => session.touches.rain.is_on ^= true,
            Key::T => session.touches.variant += 1,
            Key::M => session.speed = if session.speed == 1.0 { SLOW_MOTION } else { 1.0 },
            Key::A => session.toggle_twin()?,
            Key::H | Key::Tab => self.state.panel_shown ^= true,
            Key::S => {
                let png = window.read()?.to_png()?;
                let output = PendingFile::create_new(Path::new("cocos-water.png"))?;
                let path = output.write(&png)?;
                self.state.notice = format!("\nSaved {}", path.display());
                console::print(format_args!("wrote {}", path.display()))?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// The window grows and shrinks, so that the scene stays as it is, but never leaves the screen.
/// Returns the width that there was room for.
fn set_width(window: &GlWindow, wanted: f32) -> f32 {
    let screen = window.window().current_monitor().filter(|screen| screen.size().width > 64);
    let width = screen.as_ref().map_or(wanted, |it| wanted.min(it.size().width as f32)).max(16.0);
    if let Some((screen, corner)) = screen.zip(window.window().outer_position().ok()) {
        let x = screen.position().x + screen.size().width as i32 - width as i32;
        if x < corner.x {
            window.window().set_outer_position(PhysicalPosition { x, ..corner });
        }
    }
    window.request_size(PhysicalSize::new(width, window.size().y));
    width
}

impl App for Viewer {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        if let Some(key) = shortcut(window, event).filter(|_| !self.overlay.is_typing()) {
            self.press(window, key);
            return Ok(());
        }
        self.overlay.event(window, event);
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.state.pointer = Vec2::new(position.x as f32, position.y as f32);
                let kind = if self.state.dragging { TouchKind::Drag } else { TouchKind::Hover };
                self.touch(window, kind);
            }
            WindowEvent::CursorLeft { .. } => self.session.touches.lift(),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                let is_for_a_menu = egui::Popup::is_any_open(self.overlay.context());
                self.state.dragging =
                    state.is_pressed() && !is_for_a_menu && self.touch(window, TouchKind::Press);
            }
            WindowEvent::MouseWheel { delta, .. } if self.pointer_in_frame(window).is_some() => {
                let about = self.fitted(window).fraction(self.state.pointer);
                self.lens.turn_wheel(notches(*delta).y, about);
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
        let reloaded = self.session.reload_if_changed(|scene| window.draw(scene, true));
        self.session.report(reloaded);

        let (start, mut drew) = (Instant::now(), false);
        let played = self.session.advance(ticks as f32 / 60.0, |scene, drawn| {
            drew = true;
            if drawn != Drawn::Twin {
                return window.draw(scene, drawn == Drawn::Unseen);
            }
            // The twin's frame is the spare one.
            window.swap_frames();
            let outcome = window.draw(scene, false);
            window.swap_frames();
            outcome
        });
        // With nothing on the screen yet, there is no last good scene to keep.
        if played.is_err() && !self.state.has_drawn {
            return played.map(|()| false);
        }
        // An error of the scene's own, such as a node's broken shader, goes when it is mended.
        if drew && std::mem::replace(&mut self.state.is_failing, played.is_err()) && played.is_ok()
        {
            self.session.error = None;
        }
        self.session.report(played);
        self.state.has_drawn |= drew;
        if drew {
            self.state.frame_ms +=
                0.05 * (start.elapsed().as_secs_f32() * 1e3 - self.state.frame_ms);
        }
        self.state.ticks += 0.05 * (ticks as f32 - self.state.ticks);
        self.inspector.look(&mut self.session, drew);
        Ok(!interrupt::is_requested())
    }

    fn paint(&mut self, window: &mut GlWindow) -> Result<()> {
        let (fitted, has_twin) = (self.fitted(window), self.session.live.twin.is_some());
        let view = self.lens.enlarge(fitted);
        window.present(Some(view))?;
        if has_twin {
            window.present_spare(view, self.lens.wipe_x(fitted))?;
        }
        let Self { overlay, session, inspector, lens, state, .. } = self;
        let State { frame_ms, ticks, notice, .. } = state;
        let status = format!("{frame_ms:.1} ms, {:.0} Hz{notice}", 60.0 / ticks.max(1.0));
        let mut pressed = None;
        overlay.paint(window, |ui| {
            // What is painted over the scene comes first, so that the panel covers it.
            inspector.overlay(ui, session, view);
            if has_twin {
                lens.show_wipe(ui, fitted);
            }
            if state.panel_shown {
                pressed = panel::show(ui, session, inspector, &status).or(pressed);
            } else {
                panel::show_error_alone(ui, session);
            }
        })?;
        if let Some(key) = pressed {
            self.press(window, key);
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.session.finish_recording()
    }
}
