//! Which frames of a scene go into an animation, at what size and for how long.

use super::open_for;
use super::scene::frames_in;
use super::selection::Selection;
use crate::base::{Error, Result, check_memory, check_pixels};
use crate::cli::animation::{self, Format};
use crate::cli::args::RenderOptions;
use crate::cli::console;
use crate::cli::output::PendingFile;
use crate::platform::Frame;
use crate::scene::Kernel;
use crate::scene_file::{Event, MAX_FRAMES, Player, SceneFile};
use image::DynamicImage;
use image::imageops::FilterType::CatmullRom;
use indicatif::DecimalBytes;

/// A demo's loop starts after this many frames, by when its water has all but forgotten the start.
const WARM_UP: u32 = 300;
/// The longest fade from a loop's end into its start, in seconds.
const FADE: f64 = 0.8;

pub(crate) struct Film {
    file: SceneFile,
    kernel: Kernel,
    size: [u32; 2],
    /// Frames a second.
    rate: f64,
    shots: Shots,
}

enum Shots {
    /// Each is shown until the next one's time, so a sparse selection keeps the speed.
    Selected(Selection),
    /// Evenly spaced in time. In a loop, `fade` more come first, and the last ones fade into those.
    Even { first_frame: u32, count: u32, fade: u32 },
}

impl Film {
    pub(crate) fn whole(file: SceneFile, kernel: Kernel) -> Result<Self> {
        let is_even = (0..file.frames()).all(|frame| file.dt(frame) == file.dt(0));
        Ok(Self {
            kernel,
            size: file.stage().size_in_pixels(),
            rate: if is_even { (1.0 / f64::from(file.dt(0))).clamp(1.0, 240.0) } else { 60.0 },
            shots: Shots::Selected(Selection::parse("all", file.frames())?),
            file,
        })
    }

    pub(super) fn of(file: SceneFile, is_demo: bool, options: &RenderOptions) -> Result<Self> {
        let mut film = Self::whole(file, options.kernel)?;
        if let Some(width) = options.width {
            let height = f64::from(width) * f64::from(film.size[1]) / f64::from(film.size[0]);
            film.size = [width, (height.round() as u32).max(1)];
            check_pixels("animation", width, film.size[1])?;
        }
        if options.fps.is_none() && !options.looping {
            film.shots = Shots::Selected(Selection::parse(&options.frames, film.file.frames())?);
            return Ok(film);
        }

        film.rate = options.fps.unwrap_or(film.rate);
        let seconds = options.seconds.unwrap_or_else(|| film.file.seconds(0..film.file.frames()));
        let count = (seconds * film.rate).round().max(1.0);
        if count > f64::from(MAX_FRAMES) {
            let allowed = format!("low enough for {MAX_FRAMES} frames");
            return Err(Error::out_of_range("--fps", film.rate, allowed));
        }
        let (count, mut first_frame, mut fade) = (count as u32, 0, 0);
        if options.looping {
            ensure!(count >= 3, "`--loop` needs at least 3 frames; raise `--seconds` or `--fps`");
            fade = ((FADE * film.rate) as u32).clamp(1, count / 2);
            let frame_bytes = 3 * film.size[0] as usize * film.size[1] as usize;
            check_memory("the loop's fade", fade as usize * frame_bytes)?;
        }
        if options.looping && is_demo && !film.file.events.is_empty() {
            film.repeat_events(frames_in(&film.file, f64::from(count) / film.rate)?);
            first_frame = WARM_UP;
        }
        film.shots = Shots::Even { first_frame, count, fade };
        Ok(film)
    }

    /// With the same drops in every round, the water comes back to where it was, and the fade has
    /// little left to hide. A scene file's events may not be repeatable, so this is for demos.
    fn repeat_events(&mut self, period: u32) {
        let again = |event: &Event| {
            let frames =
                ((event.frame + WARM_UP) % period..WARM_UP + 2 * period).step_by(period as usize);
            frames.map(|frame| Event { frame, ..event.clone() }).collect::<Vec<_>>()
        };
        let mut events: Vec<Event> = self.file.events.iter().flat_map(again).collect();
        events.sort_by_key(|event| event.frame);
        self.file.events = events.into();
    }

    /// `output` is only made once the scene is known to start.
    pub(crate) fn write(
        &self,
        format: Format,
        output: impl FnOnce() -> Result<PendingFile>,
    ) -> Result<()> {
        let (mut player, mut screen) =
            (Player::new(&self.file, self.kernel)?, open_for(&self.file)?);
        let (output, progress, mut last) = (output()?, console::progress(self.file.frames()), None);
        let mut shoot = |frame: u32| {
            // Above the scene's own rate, a frame is asked for twice.
            let new = screen.play_to(&mut player, frame, true, &mut || progress.inc(1))?;
            last = new.map(|frame| self.resized(frame)).or(last.take());
            last.clone().ok_or_else(|| invalid!("there are no frames"))
        };

        let write = |shots: &mut dyn Iterator<Item = _>| {
            animation::write(format, &output, self.size, self.rate, shots)
        };

        match self.shots {
            Shots::Selected(ref frames) => {
                let spans = frames.iter().zip(frames.iter().skip(1).chain([frames.end()]));
                let mut shots =
                    spans.map(|(frame, next)| Ok((shoot(frame)?, self.file.seconds(frame..next))));
                write(&mut shots)
            }
            Shots::Even { first_frame, count, fade } => {
                let frames = || self.even_frames(first_frame, count + fade);
                progress.set_length(frames().last().map_or(0, |last| u64::from(last) + 1));
                let mut frames = frames().map(shoot);
                let opening: Vec<_> = frames.by_ref().take(fade as usize).collect::<Result<_>>()?;
                write(&mut (fade..).zip(frames).map(|(number, frame)| {
                    let mut frame = frame?;
                    if let Some(place) = number.checked_sub(count) {
                        let share = (place + 1) as f32 / (fade + 1) as f32;
                        mix(&mut frame, &opening[place as usize], share);
                    }
                    Ok((frame, 1.0 / self.rate))
                }))
            }
        }?;
        drop(progress);
        let path = &output.path;
        let bytes = path.metadata().map_err(Error::io("read", path))?.len();
        console::print(format_args!("wrote {} ({})", path.display(), DecimalBytes(bytes)))
    }

    /// The frame of the scene that is on show at the start of each of `count` frames of the film.
    fn even_frames(&self, first: u32, count: u32) -> impl Iterator<Item = u32> {
        (0..count).scan((first, 0.0), |(frame, start), shot| {
            // A `dt` of 1/60 is not exact.
            while *start + 0.99 * self.file.seconds(*frame..*frame + 1)
                <= f64::from(shot) / self.rate
            {
                (*start, *frame) = (*start + self.file.seconds(*frame..*frame + 1), *frame + 1);
            }
            Some(*frame)
        })
    }

    fn resized(&self, frame: Frame) -> Frame {
        let [width, height] = self.size;
        if frame.size() == self.size {
            return frame;
        }
        Frame(DynamicImage::from(frame.0).resize_exact(width, height, CatmullRom).into_rgb8())
    }
}

fn mix(frame: &mut Frame, other: &Frame, share: f32) {
    for (level, &other) in frame.0.iter_mut().zip(other.pixels()) {
        *level = (f32::from(*level) * (1.0 - share) + f32::from(other) * share + 0.5) as u8;
    }
}
