//! Which frames of a scene go into an animation, at what size and for how long.

use super::open_for;
use super::scene::{frames_in, size_at};
use super::selection::Selection;
use crate::base::{Error, Result, check_memory};
use crate::capture::Screen;
use crate::cli::animation::{self, Format};
use crate::cli::args::RenderOptions;
use crate::cli::console;
use crate::cli::output::PendingFile;
use crate::cli::scale::scaled;
use crate::platform::Frame;
use crate::scene::Kernel;
use crate::scene_file::{Event, MAX_FRAMES, Player, SceneFile};
use indicatif::{DecimalBytes, ProgressBar};

/// A demo's loop starts after this many frames. By then the water hardly depends on its initial state.
const WARM_UP: u32 = 300;
/// The longest fade from a loop's end into its start, in seconds.
const FADE: f64 = 0.8;

/// An animation of a scene, before it is written.
pub(crate) struct Clip {
    file: SceneFile,
    kernel: Kernel,
    size: [u32; 2],
    /// Frames a second.
    rate: f64,
    shots: Shots,
}

/// Which frames of the scene the animation shows. A shot is one picture of the animation.
enum Shots {
    /// Each is shown until the next one's time, so a sparse selection keeps the speed.
    Selected(Selection),
    Even(Even),
}

/// Shots that are evenly spaced in time.
#[derive(Clone, Copy)]
struct Even {
    first_frame: u32,
    count: u32,
    /// The number of shots in a loop's cross-fade. That many extra shots are taken before the animation's
    /// first, and the animation's last ones fade into them.
    fade: u32,
}

impl Clip {
    /// An animation of every frame, at the scene's own size and speed.
    pub(crate) fn whole(file: SceneFile, kernel: Kernel) -> Result<Self> {
        let is_even = (0..file.frames()).all(|frame| file.dt(frame) == file.dt(0));
        let even_seconds = is_even.then(|| f64::from(file.dt(0)));
        let rate = animation::rate(even_seconds);
        let size = file.stage().size_in_pixels();
        let shots = Shots::Selected(Selection::parse("all", file.frames())?);
        Ok(Self { file, kernel, size, rate, shots })
    }

    /// The animation that the flags of `render` ask for.
    pub(super) fn of(file: SceneFile, is_demo: bool, options: &RenderOptions) -> Result<Self> {
        let mut clip = Self::whole(file, options.kernel)?;
        if let Some(width) = options.width {
            clip.size = size_at(width, clip.size.map(f64::from))?;
        }
        if options.fps.is_none() && !options.looping {
            clip.shots = Shots::Selected(Selection::parse(&options.frames, clip.file.frames())?);
            return Ok(clip);
        }

        clip.rate = options.fps.unwrap_or(clip.rate);
        let seconds = options.seconds.unwrap_or_else(|| clip.file.seconds(0..clip.file.frames()));
        let count = (seconds * clip.rate).round().max(1.0);
        if count > f64::from(MAX_FRAMES) {
            let allowed = format!("low enough for {MAX_FRAMES} frames");
            return Err(Error::out_of_range("--fps", clip.rate, allowed));
        }
        let count = count as u32;

        let mut even = Even { first_frame: 0, count, fade: 0 };
        if options.looping {
            ensure!(count >= 3, "`--loop` needs at least 3 frames; raise `--seconds` or `--fps`");
            even.fade = ((FADE * clip.rate) as u32).clamp(1, count / 2);
            let frame_bytes = 3 * clip.size[0] as usize * clip.size[1] as usize;
            check_memory("the loop's fade", even.fade as usize * frame_bytes)?;

            if is_demo && !clip.file.events.is_empty() {
                clip.repeat_events(frames_in(&clip.file, f64::from(count) / clip.rate)?);
                even.first_frame = WARM_UP;
            }
        }
        clip.shots = Shots::Even(even);
        Ok(clip)
    }

    /// Repeats the events every `period` frames. The water then returns to nearly the same state, and the
    /// fade has little left to hide. A scene file's events may not be repeatable, so only demos get this.
    fn repeat_events(&mut self, period: u32) {
        let mut events = Vec::new();
        for event in self.file.events.iter() {
            // The copies are one period apart, and one of them is in frame `WARM_UP + event.frame`.
            // After the warm-up they go on for two periods, which covers the loop and its fade.
            let first = (event.frame + WARM_UP) % period;
            for frame in (first..WARM_UP + 2 * period).step_by(period as usize) {
                events.push(Event { frame, ..event.clone() });
            }
        }
        events.sort_by_key(|event| event.frame);
        self.file.events = events.into();
    }

    /// Plays the scene and writes the animation. `output` is only called once the scene has started.
    pub(crate) fn write(
        &self,
        format: Format,
        output: impl FnOnce() -> Result<PendingFile>,
    ) -> Result<()> {
        let player = Player::new(&self.file, self.kernel)?;
        let screen = open_for(&self.file)?;
        let output = output()?;
        let progress = console::progress(self.file.frames());
        let mut shooter = Shooter { player, screen, progress, size: self.size, last: None };

        match &self.shots {
            Shots::Selected(frames) => {
                self.write_selected(frames, &mut shooter, format, &output)?
            }
            Shots::Even(even) => self.write_even(*even, &mut shooter, format, &output)?,
        }
        shooter.progress.finish_and_clear();

        let path = &output.path;
        let bytes = path.metadata().map_err(Error::io("read", path))?.len();
        console::print(format_args!("wrote {} ({})", path.display(), DecimalBytes(bytes)))
    }

    fn write_selected(
        &self,
        frames: &Selection,
        shooter: &mut Shooter,
        format: Format,
        output: &PendingFile,
    ) -> Result<()> {
        let nexts = frames.iter().skip(1).chain([frames.end()]);
        let mut shots = frames.iter().zip(nexts).map(|(frame, next)| {
            let picture = shooter.shoot(frame)?;
            Ok((picture, self.file.seconds(frame..next)))
        });
        animation::write(format, output, self.size, self.rate, &mut shots)
    }

    fn write_even(
        &self,
        Even { first_frame, count, fade }: Even,
        shooter: &mut Shooter,
        format: Format,
        output: &PendingFile,
    ) -> Result<()> {
        let frames = self.even_frames(first_frame, count + fade);
        shooter.progress.set_length(frames.last().map_or(0, |&last| u64::from(last) + 1));

        // The first `fade` shots are not written. They are only blended into the animation's last shots.
        let mut opening = Vec::new();
        for &frame in &frames[..fade as usize] {
            opening.push(shooter.shoot(frame)?);
        }

        let mut shots = (fade..count + fade).map(|shot| {
            let mut picture = shooter.shoot(frames[shot as usize])?;
            if shot >= count {
                let place = shot - count;
                let share = (place + 1) as f32 / (fade + 1) as f32;
                mix(&mut picture, &opening[place as usize], share);
            }
            Ok((picture, 1.0 / self.rate))
        });
        animation::write(format, output, self.size, self.rate, &mut shots)
    }

    /// For each of `count` shots, the frame of the scene that is current when the shot starts.
    fn even_frames(&self, first: u32, count: u32) -> Vec<u32> {
        let mut frames = Vec::new();
        let mut frame = first;
        let mut start = 0.0;
        for shot in 0..count {
            let time = f64::from(shot) / self.rate;
            // The 0.99 allows for rounding: a `dt` of 1/60 is not exact.
            while start + 0.99 * self.file.seconds(frame..frame + 1) <= time {
                start += self.file.seconds(frame..frame + 1);
                frame += 1;
            }
            frames.push(frame);
        }
        frames
    }
}

/// Plays the scene, and takes its pictures at the animation's size.
struct Shooter {
    player: Player,
    screen: Screen,
    progress: ProgressBar,
    size: [u32; 2],
    /// The latest picture. An animation with a higher frame rate than its scene uses some pictures more than once.
    last: Option<Frame>,
}

impl Shooter {
    fn shoot(&mut self, frame: u32) -> Result<Frame> {
        let wants_picture = true;
        let new = self
            .screen
            .play_to(&mut self.player, frame, wants_picture, &mut || self.progress.inc(1))?;
        if let Some(picture) = new {
            self.last = Some(Frame(scaled(picture.0, self.size)?));
        }
        self.last.clone().ok_or_else(|| invalid!("there are no frames"))
    }
}

/// Blends `other` into `frame`. `share` is the weight of `other`, from 0 to 1.
fn mix(frame: &mut Frame, other: &Frame, share: f32) {
    for (level, &other) in frame.0.iter_mut().zip(other.pixels()) {
        *level = (f32::from(*level) * (1.0 - share) + f32::from(other) * share + 0.5) as u8;
    }
}
