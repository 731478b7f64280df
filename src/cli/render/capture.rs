//! Writing a capture that can be moved and played again.

use super::open_for;
use super::selection::Selection;
use crate::base::Result;
use crate::capture::{Screen, counted, names};
use crate::cli::args::RenderOptions;
use crate::cli::console;
use crate::cli::output::PendingFolder;
use crate::scene_file::{Player, SceneFile};

pub(super) fn write(file: &SceneFile, options: &RenderOptions) -> Result<()> {
    ensure!(
        options.width.is_none() && options.fps.is_none() && !options.looping,
        "a capture holds the frames as they were drawn; `--width`, `--fps` and `--loop` need a .gif, .apng or .mp4"
    );
    let frames = Selection::parse(&options.frames, file.frames())?;
    let mut player = Player::new(file, options.kernel)?;
    let mut screen = if options.state_only {
        Screen::Missing("`--state-only` draws nothing".into())
    } else {
        open_for(file)?
    };
    let folder = PendingFolder::create(&options.out, Some("capture"))?;
    let with_state = options.state || options.state_only;

    // The scene's images are copied in, so that the folder can be moved.
    folder.write(names::SCENE, file.to_toml("images/").as_bytes())?;
    for carried in file.carried_files() {
        folder.write(&format!("images/{}", carried.name()), &carried.to_share()?)?;
    }

    let progress = console::progress(frames.end());
    let mut pictures = 0;
    let mut arrays = 0;
    for frame in frames.iter() {
        let picture =
            screen.play_to(&mut player, frame, !options.state_only, &mut || progress.inc(1))?;
        if let Some(picture) = picture {
            folder.write(&names::frame_file(frame), &picture.to_png()?)?;
            pictures += 1;
        }
        if !with_state {
            continue;
        }
        for array in player.state() {
            let values = array.sheet.values().iter();
            let bytes: Vec<u8> = values.flat_map(|value| value.to_le_bytes()).collect();
            folder.write(&names::array_file(frame, array.node, array.name), &bytes)?;
            arrays += 1;
        }
    }
    drop(progress);

    // An empty capture is of no use, and must not take a good one's place.
    ensure!(
        pictures + arrays > 0,
        "nothing was written: with `--state-only`, no node has any state in those frames"
    );
    folder.finish()?;
    let pictures = counted(pictures, "frame");
    let arrays = counted(arrays, "state array");
    console::print(format_args!("wrote {pictures} and {arrays} to {}", options.out.display()))
}
