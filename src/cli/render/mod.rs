//! `cocos-water render`.

mod film;
mod scene;
mod selection;

pub(super) use film::Film;

use super::animation::Format;
use super::args::RenderOptions;
use super::capture_writer::CaptureWriter;
use super::output::{PendingFile, spare_inputs};
use super::{console, shaders};
use crate::base::limit::MAX_SIDE;
use crate::base::{Error, Limit, Result};
use crate::capture::counted;
use crate::capture::screen::{NoScreen, Screen};
use crate::platform::Headless;
use crate::scene_file::{Player, Registry, SceneFile};
use selection::Selection;

pub(super) fn run(options: &RenderOptions, registry: &Registry) -> Result<()> {
    let width = options.width.map(f64::from);
    for (limit, value) in [
        (Limit::new("--width", 1.0, MAX_SIDE as f32), width),
        (Limit::new("--fps", 0.1, 240.0), options.fps),
        (Limit::new("--seconds", 0.001, 1e6), options.seconds),
    ] {
        value.map(|value| limit.check(value as f32)).transpose()?;
    }
    let (file, is_demo) = scene::prepare(options, registry)?;
    spare_inputs(&options.out, file.files().chain(options.image.as_deref()))?;
    console::name_files_from_outside(&file, file.folder());

    let Some(format) = Format::of(&options.out)? else { return write_capture(file, options) };
    if options.state || options.state_only {
        return Err(Error::invalid("an animation cannot hold state arrays; give `--out` a folder"));
    }
    let film = Film::of(file, is_demo, options)?;
    film.write(format, || PendingFile::create(&options.out))
}

/// A context in which the scene's shaders are known to compile.
fn open_for(file: &SceneFile) -> Result<Headless> {
    let mut headless = Headless::new()?;
    headless.skip(&mut shaders::trial(file)?)?;
    Ok(headless)
}

fn write_capture(file: SceneFile, options: &RenderOptions) -> Result<()> {
    if options.width.is_some() || options.fps.is_some() || options.looping {
        return Err(Error::invalid(
            "a capture holds the frames as they were drawn; `--width`, `--fps` and `--loop` need a .gif, .apng or .mp4",
        ));
    }
    let frames = Selection::parse(&options.frames, file.frames())?;
    let player = &mut Player::new(&file, options.kernel)?;
    let mut screen: Box<dyn Screen> = if options.state_only {
        Box::new(NoScreen::because("`--state-only` draws nothing"))
    } else {
        Box::new(open_for(&file)?)
    };
    let mut capture =
        CaptureWriter::create(&options.out, &file, options.state || options.state_only)?;
    let (progress, mut pictures, mut arrays) = (console::progress(frames.end()), 0, 0);
    for frame in frames.iter() {
        if let Some(picture) =
            screen.play_to(player, frame, !options.state_only, &mut || progress.inc(1))?
        {
            capture.add_frame(frame, &picture)?;
            pictures += 1;
        }
        if options.state || options.state_only {
            for array in player.state() {
                capture.add_array(frame, &array)?;
                arrays += 1;
            }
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
