//! The terminal. Unlike `println!`, nothing here panics at a closed pipe or a full disk.

use crate::base::{Error, Result, one_line};
use crate::scene_file::SceneFile;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::Path;

/// Prints a line on standard output. A reader that has gone away, such as `head`, is not an error.
pub(super) fn print(text: impl Display) -> Result<()> {
    match writeln!(stdout(), "{}", printable(text)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write", Path::new("standard output"))(error))
        }
        _ => Ok(()),
    }
}

/// Prints a line on standard error.
pub(super) fn note(text: impl Display) {
    // If this fails, there is nowhere left to say so.
    let _ = writeln!(stderr(), "{}", printable(text));
}

/// Replaces control characters, so that a name from a file cannot send escape codes to the terminal.
fn printable(text: impl Display) -> String {
    text.to_string()
        .replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}")
}

/// A bar that shows only on a terminal, and clears itself.
pub(super) fn progress(frames: u32) -> ProgressBar {
    bar(frames, "{wide_bar} frame {pos} of {len}, {eta} left")
}

pub(super) fn bar(steps: u32, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    ProgressBar::new(steps.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// Prints the warnings that loading the file gave.
pub(super) fn print_warnings(file: &SceneFile) {
    for warning in file.warnings() {
        note(format_args!("warning: {}", one_line(warning)));
    }
}

/// Prints a note for each file outside `folder` that the scene uses. Someone else's scene can name any
/// file on the disk, whose content would otherwise get into the output unnoticed.
pub(super) fn name_files_from_outside(file: &SceneFile, folder: &Path) {
    // The folder of a bare file name is an empty path, which cannot be made canonical without the dot.
    let Ok(folder) = Path::new(".").join(folder).canonicalize() else { return };
    // The first is the scene's own file.
    for path in file.files().skip(1) {
        if let Ok(real) = path.canonicalize()
            && !real.starts_with(&folder)
        {
            let real = one_line(real.display());
            note(format!("note: the output has content from outside the scene's folder: {real}"));
        }
    }
}
