//! `compare --window`: the original and the port, playing in step.

mod layout;
mod replay;

use super::Job;
use super::summary::Outcome;
use crate::base::{Error, Result};
use crate::capture::report::Verdict;
use crate::capture::{Capture, FrameDifference};
use crate::cli::viewer::{Shortcuts, upload};
use crate::platform::{self, App, GlWindow, Overlay};
use egui::{Key, TextureHandle};
use glam::Vec2;
use replay::Replay;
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
            let mut outcomes = summary.captures;
            outcomes.retain(|outcome| outcome.report.worst_frame().is_some());
            let first =
                outcomes.first().ok_or_else(|| Error::invalid("there are no frames to show"))?;
            let controls =
                Controls { capture: 0, shot: 0, mode: Mode::SideBySide, playing: true, wipe: 0.5 };
            Ok(SideBySide {
                overlay: Overlay::new(window)?,
                shortcuts: Shortcuts::default(),
                replay: open(job, first)?,
                job,
                outcomes,
                controls,
                owed: 0.0,
                shown: None,
            })
        },
    )?;
    Ok(verdict)
}

fn open(job: &Job<'_>, outcome: &Outcome) -> Result<Replay> {
    Replay::new(Capture::open(&outcome.folder, job.registry)?, job.limits, job.options.kernel)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    SideBySide,
    Wipe,
    Difference,
}

/// What the user has asked for.
struct Controls {
    capture: usize,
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
    /// The capture and the shot.
    place: (usize, usize),
    original: TextureHandle,
    port: TextureHandle,
    amplified: TextureHandle,
    difference: FrameDifference,
}

struct SideBySide<'a> {
    overlay: Overlay,
    shortcuts: Shortcuts,
    job: &'a Job<'a>,
    outcomes: Vec<Outcome>,
    /// Only the capture that is shown is open.
    replay: Replay,
    controls: Controls,
    /// Seconds that the current shot has been up.
    owed: f32,
    shown: Option<Shown>,
}

impl SideBySide<'_> {
    fn load(&mut self, window: &mut GlWindow) -> Result<()> {
        let place @ (capture, shot) = (self.controls.capture, self.controls.shot);
        match &self.shown {
            Some(shown) if shown.place == place => return Ok(()),
            Some(shown) if shown.place.0 != capture => {
                self.replay = open(self.job, &self.outcomes[capture])?
            }
            _ => {}
        }
        let [original, port] = self.replay.pictures(shot, window)?;
        let judge = self.replay.judge(shot);
        let context = self.overlay.context();
        self.shown = Some(Shown {
            place,
            difference: self.outcomes[capture].report.frames.get(shot).cloned().unwrap_or_default(),
            amplified: upload(context, &judge.amplified(&original, &port)),
            original: upload(context, &original),
            port: upload(context, &port),
        });
        Ok(())
    }
}

impl App for SideBySide<'_> {
    fn event(&mut self, window: &mut GlWindow, event: &WindowEvent) -> Result<()> {
        let (last, controls) = (self.replay.last(), &mut self.controls);
        match self.shortcuts.pressed(window, event) {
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
        self.load(window)?;
        let (replay, controls) = (&self.replay, &mut self.controls);
        self.owed = if controls.playing { self.owed + ticks as f32 / 60.0 } else { 0.0 };
        while self.owed + 1e-4 >= replay.seconds(controls.shot) {
            self.owed -= replay.seconds(controls.shot);
            controls.shot = if controls.shot == replay.last() { 0 } else { controls.shot + 1 };
        }
        self.load(window).map(|()| true)
    }

    fn paint(&mut self, window: &mut GlWindow) -> Result<()> {
        window.present(None)?;
        let Some(shown) = &self.shown else { return Ok(()) };
        self.overlay.paint(window, |ui| {
            layout::show(ui, &mut self.controls, &self.outcomes, self.replay.last(), shown)
        })
    }

    fn close(&mut self, window: &mut GlWindow) -> Result<()> {
        self.overlay.destroy(window)
    }
}
