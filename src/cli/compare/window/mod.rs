//! `compare --window`: the original and the port, playing in step.

mod layout;
mod reel;

use super::Job;
use super::difference::{FrameDifference, Limits, amplified};
use super::outcome::Verdict;
use crate::cli::capture::Capture;
use crate::cli::interrupt;
use crate::cli::viewer::{key_pressed, upload};
use crate::platform::{self, App, GlWindow, Overlay};
use crate::{Error, Result, Vec2};
use egui::{Key, TextureHandle};
use reel::Reel;
use winit::event::WindowEvent;

pub(super) fn run(job: &Job<'_>) -> Result<Verdict> {
    let mut verdict = Verdict::Error;
    platform::run(
        "cocos-water compare",
        |_| Vec2::new(1000.0, 480.0),
        |window| {
            // The verdict comes from the window's own context, so it is about what is shown.
            let summary = job.run(Some(window.driver().renderer.clone()), window)?;
            verdict = summary.verdict;
            let mut reels = Vec::new();
            for outcome in
                summary.captures.iter().filter(|outcome| outcome.verdict != Verdict::Error)
            {
                let capture = Capture::open(&outcome.folder, job.registry)?;
                let word = if outcome.verdict == Verdict::Match { "match" } else { "DIFFERS" };
                reels.extend(Reel::new(
                    format!("{}: {word}", outcome.capture),
                    capture,
                    job.options.kernel.kernel(),
                ));
            }
            if reels.is_empty() {
                return Err(Error::invalid("there are no frames to show"));
            }
            let controls =
                Controls { reel: 0, shot: 0, mode: Mode::SideBySide, playing: true, wipe: 0.5 };
            Ok(SideBySide {
                overlay: Overlay::new(window)?,
                reels,
                limits: job.limits,
                controls,
                owed: 0.0,
                shown: None,
            })
        },
    )?;
    Ok(verdict)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    SideBySide,
    Wipe,
    Difference,
}

/// What the user has asked for.
struct Controls {
    reel: usize,
    shot: usize,
    mode: Mode,
    playing: bool,
    /// From 0 at the left edge to 1.
    wipe: f32,
}

impl Controls {
    fn step(&mut self, forwards: bool, last: usize) {
        self.playing = false;
        self.shot = if forwards { (self.shot + 1).min(last) } else { self.shot.saturating_sub(1) };
    }
}

struct Shown {
    /// The reel and the shot.
    place: (usize, usize),
    original: TextureHandle,
    port: TextureHandle,
    amplified: TextureHandle,
    difference: FrameDifference,
}

struct SideBySide {
    overlay: Overlay,
    reels: Vec<Reel>,
    limits: Limits,
    controls: Controls,
    /// Seconds that the current shot has been up.
    owed: f32,
    shown: Option<Shown>,
}

impl SideBySide {
    fn load(&mut self, window: &mut GlWindow) -> Result<()> {
        let place @ (reel, shot) = (self.controls.reel, self.controls.shot);
        match &self.shown {
            Some(shown) if shown.place == place => return Ok(()),
            Some(shown) if shown.place.0 != reel => self.reels[shown.place.0].put_away(),
            _ => {}
        }
        let [original, port] = self.reels[reel].pictures(shot, window)?;
        let context = self.overlay.context();
        self.shown = Some(Shown {
            place,
            difference: FrameDifference::between(
                self.reels[reel].frame_number(shot),
                &original,
                &port,
                self.limits,
            ),
            amplified: upload(context, &amplified(&original, &port, self.limits.levels)),
            original: upload(context, &original),
            port: upload(context, &port),
        });
        Ok(())
    }
}

impl App for SideBySide {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        let (last, controls) = (self.reels[self.controls.reel].last(), &mut self.controls);
        match key_pressed(event) {
            Some(Key::Space) => controls.playing ^= true,
            Some(Key::ArrowRight | Key::Period) => controls.step(true, last),
            Some(Key::ArrowLeft | Key::Comma) => controls.step(false, last),
            Some(Key::Home) => controls.shot = 0,
            Some(Key::End) => controls.shot = last,
            Some(Key::Num1) => controls.mode = Mode::SideBySide,
            Some(Key::Num2) => controls.mode = Mode::Wipe,
            Some(Key::Num3) => controls.mode = Mode::Difference,
            _ => self.overlay.event(window, event),
        }
        Ok(())
    }

    fn tick(&mut self, window: &mut GlWindow, ticks: u32) -> Result<bool> {
        let (reel, controls) = (&self.reels[self.controls.reel], &mut self.controls);
        self.owed = if controls.playing { self.owed + ticks as f32 / 60.0 } else { 0.0 };
        while self.owed + 1e-4 >= reel.seconds(controls.shot) {
            self.owed -= reel.seconds(controls.shot);
            controls.shot = if controls.shot == reel.last() { 0 } else { controls.shot + 1 };
        }
        if interrupt::requested() {
            return Ok(false);
        }
        self.load(window).map(|()| true)
    }

    fn paint(&mut self, window: &mut GlWindow) -> Result<()> {
        window.present(None)?;
        let Some(shown) = &self.shown else { return Ok(()) };
        self.overlay.paint(window, |ui| layout::show(ui, &mut self.controls, &self.reels, shown))
    }

    fn close(&mut self, window: &mut GlWindow) -> Result<()> {
        self.overlay.destroy(window)
    }
}
