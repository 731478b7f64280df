//! `compare --window`: the original and the port, playing in step.

mod layout;

use super::summary::Outcome;
use crate::base::{Result, Vec2};
use crate::capture::{Capture, Comparer, Judge};
use crate::cli::viewer::{shortcut, upload};
use crate::platform::{self, App, Frame, GlWindow, Overlay, Start};
use crate::scene_file::{Player, Registry, SceneFile};
use egui::Key;
use layout::{Controls, Mode, Pictures};
use winit::event::WindowEvent;

pub(super) fn show(
    mut outcomes: Vec<Outcome>,
    registry: &Registry,
    comparer: Comparer,
) -> Result<()> {
    outcomes.retain(|outcome| !outcome.report.frames.is_empty());
    ensure!(!outcomes.is_empty(), "there are no frames to show");
    let controls = Controls { outcomes, playing: true, wipe: 0.5, ..Controls::default() };
    let start: Start<'_> = Box::new(|window| {
        let overlay = Overlay::new(window)?;
        Ok(Box::new(SideBySide { overlay, registry, comparer, controls, owed: 0.0, shown: None }))
    });
    platform::run("cocos-water compare", &|_| Vec2::new(1000.0, 480.0), start)
}

struct SideBySide<'a> {
    overlay: Overlay,
    registry: &'a Registry,
    comparer: Comparer,
    controls: Controls,
    /// Seconds that the current shot has been up.
    owed: f32,
    shown: Option<Shown>,
}

/// Only the capture that is shown is open, and going back replays its scene, so memory stays flat.
struct Shown {
    /// The indices of the capture and the shot.
    place: (usize, usize),
    capture: Capture,
    player: Player,
    pictures: Pictures,
}

impl SideBySide<'_> {
    fn load(&mut self) -> Result<()> {
        let place @ (index, shot) = (self.controls.capture, self.controls.shot);
        if self.shown.as_ref().is_some_and(|shown| shown.place == place) {
            return Ok(());
        }
        let (outcome, kernel) = (&self.controls.outcomes[index], self.comparer.kernel);
        let (capture, player) = match self.shown.take().filter(|shown| shown.place.0 == index) {
            Some(shown) => (shown.capture, (shown.place.1 < shot).then_some(shown.player)),
            None => (Capture::open(&outcome.folder, self.registry)?, None),
        };
        let mut player = player.map_or_else(|| Player::new(&capture.scene, kernel), Ok)?;

        let frame = outcome.report.frames[shot].frame;
        let path = capture.moments.get(&frame).and_then(|moment| moment.picture.as_ref());
        let port = self.comparer.screen.play_to(&mut player, frame, true, &mut || ())?;
        let (Some(path), Some(Frame(port))) = (path, port) else {
            return Err(invalid!("its frames have gone").at(outcome.folder.display()));
        };
        let original = capture.open_picture(path)?;
        let difference =
            Judge::new(&capture.scene, frame, self.comparer.limits).amplified(&original, &port);
        let pictures = [original, port, difference].map(|it| upload(self.overlay.context(), &it));
        self.shown = Some(Shown { place, capture, player, pictures });
        Ok(())
    }
}

/// How long the current shot stays up when playing. A sparse capture's long gaps are cut short.
fn seconds(controls: &Controls, scene: &SceneFile) -> f32 {
    let shots = &controls.report().frames;
    let frame = shots[controls.shot].frame;
    let next = shots.get(controls.shot + 1).map_or(frame + 1, |next| next.frame);
    let shortest = if shots.len() * 4 < scene.frames() as usize { 0.5 } else { 1e-3 };
    (frame..next).map(|frame| scene.dt(frame)).sum::<f32>().clamp(shortest, 1.0)
}

impl App for SideBySide<'_> {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        let controls = &mut self.controls;
        match shortcut(window, event) {
            Some(Key::Space) => controls.playing ^= true,
            Some(Key::ArrowRight | Key::Period) => controls.step(1),
            Some(Key::ArrowLeft | Key::Comma) => controls.step(-1),
            Some(Key::Home) => controls.shot = 0,
            Some(Key::End) => controls.shot = controls.last(),
            Some(Key::Num1) => controls.mode = Mode::SideBySide,
            Some(Key::Num2) => controls.mode = Mode::Wipe,
            Some(Key::Num3) => controls.mode = Mode::Difference,
            _ => self.overlay.event(window, event),
        }
        Ok(())
    }

    fn tick(&mut self, _: &mut GlWindow, ticks: u32) -> Result<bool> {
        let controls = &mut self.controls;
        self.owed = if controls.playing { self.owed + ticks as f32 / 60.0 } else { 0.0 };
        while let Some(Shown { capture, .. }) = &self.shown
            && self.owed + 1e-4 >= seconds(controls, &capture.scene)
        {
            self.owed -= seconds(controls, &capture.scene);
            controls.shot = if controls.shot == controls.last() { 0 } else { controls.shot + 1 };
        }
        self.load().map(|()| true)
    }

    fn paint(&mut self, window: &mut GlWindow) -> Result<()> {
        window.present(None)?;
        let Some(Shown { place, pictures, .. }) = &self.shown else { return Ok(()) };
        self.overlay.paint(window, |ui| layout::show(ui, &mut self.controls, *place, pictures))
    }
}
