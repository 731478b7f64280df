//! Playing a capture's scene, and checking each frame and array in turn.

use super::judge::Judge;
use super::read::Moment;
use super::screen::Screen;
use super::water::Still;
use super::{ArrayDifference, FrameDifference, Limits, Report};
use crate::base::Result;
use crate::base::texture::decode;
use crate::platform::Frame;
use crate::render::Renderer;
use crate::scene::Kernel;
use crate::scene_file::{Player, SceneFile, Sheet};
use image::RgbImage;

/// What a comparison has just done, for those who show it.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the report shows it all"))]
pub(crate) enum Step<'a> {
    Played,
    Frame { original: &'a RgbImage, port: &'a RgbImage, difference: &'a FrameDifference },
    Array { original: &'a [f32], port: Option<&'a Sheet<f32>>, difference: &'a ArrayDifference },
}

pub(crate) type Watch<'a> = &'a mut dyn FnMut(&Judge, Step<'_>) -> Result<()>;

/// One playing of a scene against some of a capture's moments.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) scene: &'a SceneFile,
    pub(super) moments: &'a [(&'a u32, &'a Moment)],
    pub(super) upside_down: bool,
    /// Quick, and good enough to choose between causes. It does not measure the water.
    pub(super) is_rough: bool,
}

/// A rough run draws nothing until this many frames before its first moment.
const RUN_UP: u32 = 60;

/// How scenes are played and judged.
pub(crate) struct Comparer<'a> {
    pub(crate) limits: Limits,
    pub(crate) kernel: Kernel,
    pub(crate) screen: &'a mut dyn Screen,
}

impl Comparer<'_> {
    pub(super) fn play(&mut self, run: Run<'_>, watch: Watch<'_>) -> Result<Report> {
        let Run { scene, moments, upside_down, is_rough } = run;
        let mut player = Player::new(scene, if is_rough { Kernel::Tuned } else { self.kernel })?;
        let mut still = (!is_rough).then(|| Still::new(scene, self.kernel)).transpose()?;
        let start = moments.first().filter(|_| is_rough).map_or(0, |(frame, _)| **frame);
        while player.next_frame() < start.saturating_sub(RUN_UP) {
            player.update()?;
            player.scene_mut().draw(&mut Renderer::null())?;
        }

        let (mut report, mut worst) = (Report::default(), None);
        for &(&frame, moment) in moments {
            let judge = Judge::new(scene, frame, self.limits);
            let original = moment.picture.as_deref().map(decode::open).transpose()?;
            let played = &mut || drop(watch(&judge, Step::Played));
            let port = self.screen.play_to(&mut player, frame, original.is_some(), played)?;
            if let Some(still) = &mut still {
                still.go_to(frame)?;
            }
            for file in &moment.arrays {
                let entry = &scene.nodes[file.node];
                let (name, read) = &entry.description.arrays[file.array];
                let (original, port) = (&file.read()?, player.node(file.node).and_then(read));
                let (names, values) = ([&*entry.name, name], port.as_ref().map(Sheet::values));
                let difference =
                    &ArrayDifference::between(frame, names, original, values, self.limits);
                report.add_array(difference, original.len());
                if let Some((still, values)) = still.as_mut().zip(values) {
                    still.add_array(&judge, file.node, file.array, values);
                }
                watch(&judge, Step::Array { original, port: port.as_ref(), difference })?;
            }
            if let Some((original, Frame(port))) = original.zip(port) {
                let original = if upside_down { original.flipv() } else { original }.into_rgb8();
                let difference = &judge.compare(&original, &port);
                let samples: &[u8] = &original;
                report.blank_frames += usize::from(samples[3..] == samples[..samples.len() - 3]);
                if let Some(still) = &mut still {
                    still.add_frame(self.screen, &judge, &port)?;
                }
                watch(&judge, Step::Frame { original: &original, port: &port, difference })?;
                if report.add_frame(difference) && !is_rough {
                    worst = Some((judge, original, port));
                }
            }
            if let Some(Still { water, .. }) = &still {
                report.began_well |= report.distance == 0.0 && water.is_checked();
            }
        }
        report.images = worst.map(|(judge, original, port)| {
            let difference = judge.amplified(&original, &port);
            [original, port, difference]
        });
        report.water = still.map(|still| still.water).unwrap_or_default();
        Ok(report)
    }
}
