//! Writing a capture that can be moved and played again.

use super::open_for;
use super::selection::Selection;
use crate::base::{Error, Result};
use crate::capture::screen::{NoScreen, Screen};
use crate::capture::{counted, names};
use crate::cli::args::RenderOptions;
use crate::cli::console;
use crate::cli::output::PendingFolder;
use crate::scene_file::{Player, SceneFile};
use std::collections::HashSet;

const LONGEST_FILE_NAME: usize = 255;

pub(super) fn write(file: &SceneFile, options: &RenderOptions) -> Result<()> {
    if options.width.is_some() || options.fps.is_some() || options.looping {
        return Err(Error::invalid(
            "a capture holds the frames as they were drawn; `--width`, `--fps` and `--loop` need a .gif, .apng or .mp4",
        ));
    }
    let frames = Selection::parse(&options.frames, file.frames())?;
    let player = &mut Player::new(file, options.kernel)?;
    let mut screen: Box<dyn Screen> = if options.state_only {
        Box::new(NoScreen::because("`--state-only` draws nothing"))
    } else {
        Box::new(open_for(file)?)
    };
    let folder = PendingFolder::create(&options.out, Some("capture"))?;
    let with_state = options.state || options.state_only;
    if with_state {
        check_names(file, folder.ignores_case())?;
    }
    folder.write(names::SCENE, file.to_toml("images/").as_bytes())?;
    for carried in file.carried_files() {
        folder.write(&format!("images/{}", carried.name), &carried.to_share()?)?;
    }

    let (progress, mut pictures, mut arrays) = (console::progress(frames.end()), 0, 0);
    for frame in frames.iter() {
        if let Some(picture) =
            screen.play_to(player, frame, !options.state_only, &mut || progress.inc(1))?
        {
            folder.write(&names::frame_file(frame), &picture.to_png()?)?;
            pictures += 1;
        }
        if with_state {
            for array in player.state() {
                let values = array.sheet.values().iter();
                let bytes: Vec<u8> = values.flat_map(|value| value.to_le_bytes()).collect();
                folder.write(&names::array_file(frame, array.node, array.name), &bytes)?;
                arrays += 1;
            }
        }
    }
    folder.finish()?;
    drop(progress);
    if options.state_only && arrays == 0 {
        console::note("warning: the capture is empty, since no node has state without being drawn");
    }
    let (pictures, arrays) = (counted(pictures, "frame"), counted(arrays, "state array"));
    console::print(format_args!("wrote {pictures} and {arrays} to {}", options.out.display()))
}

/// Refuses a node whose arrays would have no file name of their own.
fn check_names(file: &SceneFile, ignores_case: bool) -> Result<()> {
    let mut taken = HashSet::new();
    for node in file.nodes.iter() {
        for (array, _) in &node.description.arrays {
            let path = names::array_file(file.frames() - 1, &node.name, array);
            let problem = if path.len() - "state/".len() > LONGEST_FILE_NAME {
                "is too long for a file name, in which each of / \\ : * ? \" < > | % takes three bytes"
            } else if ignores_case && !taken.insert(path.to_lowercase()) {
                "differs from another only in case, which file names here do not keep apart"
            } else {
                continue;
            };
            let error = Error::invalid(format!("its state cannot be saved: the name {problem}"));
            return Err(file.blame(node, node.line, error));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene_file::Registry;

    #[test]
    fn names_that_differ_in_case_are_refused_only_where_files_do_not() {
        let node = |name| format!("{{ name = '{name}', type = 'NodeGrid' }}");
        let text = format!(
            "version = 1\nsize = [8, 8]\nframes = 1\nnode = [{}, {}]",
            node("Pool"),
            node("pool")
        );
        let file = SceneFile::parse(&text, "s.toml", &Registry::builtin()).unwrap();
        assert!(check_names(&file, false).is_ok());
        assert!(check_names(&file, true).unwrap_err().to_string().contains("only in case"));
    }
}
