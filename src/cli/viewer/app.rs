//! The viewer's window: input, frames and painting.

use super::inspect::{self, Inspector, Tool};
use super::lens::Lens;
use super::panel::{self, Action};
use super::session::Session;
use super::{PANEL_WIDTH, Shortcuts};
use crate::base::Result;
use crate::cli::args::DemoName;
use crate::cli::output::PendingFile;
use crate::cli::{console, interrupt};
use crate::platform::{App, GlWindow, Overlay, View};
use crate::scene_file::TouchKind;
use clap::ValueEnum;
use egui::Key;
use glam::Vec2;
use std::path::Path;
use std::time::Instant;
use winit::dpi::PhysicalSize;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};

const SLOW_MOTION: f32 = 0.2;
/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 50.0;

pub(super) struct Viewer {
    overlay: Overlay,
    session: Session,
    inspector: Inspector,
    lens: Lens,
    shortcuts: Shortcuts,
    panel_shown: bool,
    /// In pixels.
    pointer: Vec2,
    /// Whether the button went down on the scene, and is still down.
    dragging: bool,
    has_drawn: bool,
    is_failing: bool,
}

impl Viewer {
    pub(super) fn new(window: &mut GlWindow, session: Session, panel_shown: bool) -> Result<Self> {
        let overlay = Overlay::new(window)?;
        let inspector = Inspector::default();
        Ok(Self {
            overlay,
            session,
            inspector,
            lens: Lens::default(),
            shortcuts: Shortcuts::default(),
            panel_shown,
            pointer: Vec2::NEG_ONE,
            dragging: false,
            has_drawn: false,
            is_failing: false,
        })
    }

    /// The width of the panel and the inspector, as far as they are shown.
    fn panel_pixels(&self, window: &GlWindow) -> f32 {
        let inspector = if self.inspector.is_open() { inspect::WIDTH } else { 0.0 };
        let points = if self.panel_shown { PANEL_WIDTH + inspector } else { 0.0 };
        (points * window.window().scale_factor() as f32).round()
    }

    /// The scene takes what the panel leaves.
    fn fitted(&self, window: &GlWindow) -> View {
        View::fit(
            self.session.live.player.file().stage().size_in_pixels(),
            window.size() - Vec2::new(self.panel_pixels(window), 0.0),
        )
    }

    /// Where in the frame the pointer is, if it is on the scene.
    fn pointer_in_frame(&self, window: &GlWindow) -> Option<Vec2> {
        let fitted = self.fitted(window);
        let is_on_handle = self.session.live.twin.is_some()
            && self.lens.is_on_handle(fitted, self.pointer, window.window().scale_factor() as f32);
        let is_covered =
            is_on_handle || self.pointer.x > window.size().x - self.panel_pixels(window);
        self.lens.enlarge(fitted).fraction(self.pointer).filter(|_| !is_covered)
    }

    fn touch(&mut self, window: &GlWindow, kind: TouchKind) -> bool {
        let Some(fraction) = self.pointer_in_frame(window) else {
            self.session.touches.lift();
            return false;
        };
        self.inspector.pointer = Some(fraction);
        self.session.touch(self.session.live.player.file().stage().point_at(fraction), kind);
        true
    }

    fn act(&mut self, window: &mut GlWindow, action: Action) {
        let before = self.panel_pixels(window);
        let outcome = self.try_to(window, action);
        self.session.report(outcome);
        // The window grows and shrinks, so the scene stays as it is.
        let (change, size) = (self.panel_pixels(window) - before, window.size());
        if change != 0.0 {
            window.request_size(PhysicalSize::new((size.x + change).max(16.0), size.y));
        }
    }

    fn try_to(&mut self, window: &mut GlWindow, action: Action) -> Result<()> {
        let session = &mut self.session;
        match action {
            Action::Demo(name) => session.switch_demo(name)?,
            Action::Pause => session.paused ^= true,
            Action::Step => session.step(),
            Action::Reset => {
                self.inspector.fit_scale();
                session.reset()?
            }
            Action::Rain => session.touches.rain.is_on ^= true,
            Action::Variant => session.touches.variant += 1,
            Action::SlowMotion => {
                session.speed = if session.speed == 1.0 { SLOW_MOTION } else { 1.0 }
            }
            Action::Inspect(tool) => self.inspector.toggle(tool, session),
            Action::Twin => session.toggle_twin()?,
            Action::Screenshot => {
                let png = window.read()?.to_png()?;
                let output = PendingFile::create_new(Path::new("cocos-water.png"))?;
                let path = output.write(&png)?;
                self.inspector.notice = Some(format!("Saved {}", path.display()));
                console::print(format_args!("wrote {}", path.display()))?;
            }
            Action::Panel => self.panel_shown ^= true,
        }
        Ok(())
    }
}

fn action_for(key: Key) -> Option<Action> {
    let numbered = |number: usize| DemoName::value_variants().get((number + 9) % 10).copied();
    Some(match key {
        Key::Space | Key::P => Action::Pause,
        Key::Period | Key::ArrowRight => Action::Step,
        Key::R => Action::Reset,
        Key::N => Action::Rain,
        Key::T => Action::Variant,
        Key::M => Action::SlowMotion,
        Key::W => Action::Inspect(Tool::Triangles),
        Key::G => Action::Inspect(Tool::Warp),
        Key::F => Action::Inspect(Tool::Heights),
        Key::C => Action::Inspect(Tool::Calls),
        Key::A => Action::Twin,
        Key::S => Action::Screenshot,
        Key::H | Key::Tab => Action::Panel,
        _ => Action::Demo(numbered(key.name().parse().ok()?)?),
    })
}

impl App for Viewer {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        let is_typing = self.overlay.is_typing();
        if let Some(action) =
            self.shortcuts.pressed(window, event).and_then(action_for).filter(|_| !is_typing)
        {
            self.act(window, action);
            return Ok(());
        }
        self.overlay.event(window, event);
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Vec2::new(position.x as f32, position.y as f32);
                self.touch(window, if self.dragging { TouchKind::Drag } else { TouchKind::Hover });
            }
            WindowEvent::CursorLeft { .. } => self.session.touches.lift(),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                let is_for_a_menu = egui::Popup::is_any_open(self.overlay.context());
                self.dragging =
                    state.is_pressed() && !is_for_a_menu && self.touch(window, TouchKind::Press);
            }
            WindowEvent::MouseWheel { delta, .. } if self.pointer_in_frame(window).is_some() => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, notches) => *notches,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_A_NOTCH,
                };
                let View { origin, size } = self.fitted(window);
                self.lens.turn_wheel(notches, (self.pointer - origin) / size.max(Vec2::ONE));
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
        let has_twin = self.session.live.twin.is_some();
        let played = self.session.advance(ticks as f32 / 60.0, |scene, unseen| {
            drew = true;
            // The two draw by turns, which leaves the twin's frame as the spare one.
            if has_twin {
                window.swap_frames();
            }
            window.draw(scene, unseen)
        });
        // With nothing on the screen yet, there is no last good scene to keep.
        if played.is_err() && !self.has_drawn {
            return played.map(|()| false);
        }
        // An error of the scene's own, such as a node's broken shader, goes when it is mended.
        if drew && std::mem::replace(&mut self.is_failing, played.is_err()) && played.is_ok() {
            self.session.error = None;
        }
        self.session.report(played);
        self.has_drawn |= drew;
        self.inspector.time_frame(drew.then(|| start.elapsed()), ticks);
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
        let Self { overlay, session, inspector, lens, panel_shown, .. } = self;
        let mut actions = Vec::new();
        overlay.paint(window, |ui| {
            // What is painted over the scene comes first, so that the panel covers it.
            inspector.overlay(ui, session, view);
            if has_twin {
                lens.show_wipe(ui, fitted);
            }
            if *panel_shown {
                panel::show(ui, session, inspector, &mut actions);
            } else {
                panel::show_error_alone(ui, session);
            }
        })?;
        for action in actions {
            self.act(window, action);
        }
        Ok(())
    }

    fn close(&mut self, window: &mut GlWindow) -> Result<()> {
        self.session.finish_recording().and(self.overlay.destroy(window))
    }
}
