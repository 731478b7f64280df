//! `cocos-water render`.

use super::animation::{Animation, Format, Plan};
use super::args::RenderOptions;
use super::capture_writer::CaptureWriter;
use super::output::{PendingFile, spare_inputs};
use super::{console, load_scene, shaders};
use crate::capture::report::counted;
use crate::capture::screen::{NoScreen, Screen};
use crate::error::{Error, Result};
use crate::platform::Headless;
use crate::scene_file::{Player, Registry, SceneFile};
use std::ops::Range;
use std::path::PathBuf;

pub(super) fn run(options: &RenderOptions, registry: &Registry) -> Result<()> {
    let file = load_scene(&options.scene, registry)?;
    let frames = Selection::parse(&options.frames, file.frames())?;
    spare_inputs(&options.out, file.files())?;
    let mut player = Player::new(&file, options.kernel)?;

    let Some(format) = Format::of(&options.out)? else {
        return write_capture(&mut player, &frames, options);
    };
    if options.state || options.state_only {
        return Err(Error::invalid("an animation cannot hold state arrays; give `--out` a folder"));
    }
    let mut headless = open_for(&file)?;
    let path = write_animation(
        &mut player,
        &mut headless,
        &frames,
        format,
        PendingFile::create(&options.out)?,
    )?;
    console::print(format_args!("wrote {}", path.display()))
}

/// A context in which the scene's shaders are known to compile.
fn open_for(file: &SceneFile) -> Result<Headless> {
    let mut headless = Headless::new()?;
    headless.skip(&mut shaders::trial(file)?)?;
    Ok(headless)
}

fn write_capture(player: &mut Player, frames: &Selection, options: &RenderOptions) -> Result<()> {
    let mut screen: Box<dyn Screen> = if options.state_only {
        Box::new(NoScreen::because("`--state-only` draws nothing"))
    } else {
        Box::new(open_for(player.file())?)
    };
    let mut capture = CaptureWriter::create(&options.out, player.file())?;
    let (progress, mut pictures, mut arrays) = (console::progress(frames.end()), 0, 0);
    for frame in frames.iter() {
        if let Some(picture) =
            screen.play_to(player, frame, !options.state_only, &mut || progress.inc(1))?
        {
            capture.add_frame(frame, &picture)?;
            pictures += 1;
        }
        if options.state || options.state_only {
            player
                .state()
                .inspect(|_| arrays += 1)
                .try_for_each(|array| capture.add_array(frame, &array))?;
        }
    }
    capture.finish()?;
    drop(progress);
    if options.state_only && arrays == 0 {
        console::note("warning: the capture is empty, since no node has state without being drawn");
    }
    let (pictures, arrays) = (counted(pictures, "frame"), counted(arrays, "state array"));
    console::print(format_args!("wrote {pictures} and {arrays} to {}", options.out.display()))
}

/// Each selected frame is shown until the next one's time, so a sparse selection keeps the speed.
pub(super) fn write_animation(
    player: &mut Player,
    screen: &mut dyn Screen,
    frames: &Selection,
    format: Format,
    output: PendingFile,
) -> Result<PathBuf> {
    let file = player.file().clone();
    let rate = if file.dt.iter().all(|&dt| dt == file.dt(0)) {
        (1.0 / f64::from(file.dt(0))).clamp(1.0, 240.0)
    } else {
        60.0
    };
    let plan =
        Plan { size: file.stage().size_in_pixels(), frames: frames.iter().count() as u32, rate };
    let mut animation = Animation::start(format, output, &plan)?;

    let progress = console::progress(frames.end());
    for (frame, next) in frames.iter().zip(frames.iter().skip(1).chain([frames.end()])) {
        if let Some(picture) = screen.play_to(player, frame, true, &mut || progress.inc(1))? {
            animation.add(picture, (frame..next).map(|frame| f64::from(file.dt(frame))).sum())?;
        }
    }
    animation.finish()
}

/// Frame numbers, as ranges in order that do not overlap. There is at least one.
pub(super) struct Selection(Vec<Range<u32>>);

impl Selection {
    pub(super) fn parse(text: &str, frames: u32) -> Result<Self> {
        let number = |text: &str| text.trim().parse::<u32>().ok().filter(|&frame| frame < frames);
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let range = if part.trim().eq_ignore_ascii_case("all") {
                Some(0..frames)
            } else {
                number(first).zip(number(last)).map(|(first, last)| first..last + 1)
            };
            range.filter(|range| !range.is_empty()).ok_or_else(|| {
                let allowed = format!(
                    "`all`, or frames and ranges from 0 to {} with commas between",
                    frames - 1
                );
                Error::out_of_range("--frames", format_args!("`{}`", part.trim()), allowed)
            })
        };
        let mut ranges = text.split(',').map(range).collect::<Result<Vec<_>>>()?;
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        Ok(Self(ranges))
    }

    fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().cloned().flatten()
    }

    fn end(&self) -> u32 {
        self.0.last().map_or(0, |range| range.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_come_once_each_and_in_order() {
        let frames = Selection::parse("9, 2-4,0,3,3", 10).unwrap();
        assert_eq!(frames.iter().collect::<Vec<_>>(), [0, 2, 3, 4, 9]);
        for bad in ["", "10", "-1", "4-2", "x"] {
            assert!(Selection::parse(bad, 10).is_err(), "{bad}");
        }
    }
}
