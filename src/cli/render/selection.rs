//! `--frames`.

use crate::base::{Error, Result};
use std::ops::Range;

/// One flag per frame, true if the frame is selected. It ends at the last selected frame, and is never empty.
pub(super) struct Selection(Vec<bool>);

impl Selection {
    pub(super) fn parse(text: &str, frames: u32) -> Result<Self> {
        let mut chosen = Vec::new();
        for part in text.split(',').map(str::trim) {
            let Some(range) = range_of(part, frames).filter(|range| !range.is_empty()) else {
                let last = frames - 1;
                let allowed =
                    format!("`all`, or frames and ranges from 0 to {last} with commas between");
                return Err(Error::out_of_range("--frames", format_args!("`{part}`"), allowed));
            };
            chosen.resize(chosen.len().max(range.end as usize), false);
            chosen[range.start as usize..range.end as usize].fill(true);
        }
        Ok(Self(chosen))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u32> {
        (0..self.end()).filter(|&frame| self.0[frame as usize])
    }

    /// One past the last selected frame.
    pub(super) fn end(&self) -> u32 {
        self.0.len() as u32
    }
}

/// Parses `all`, `30` or `50-59`. `frames` is the number of frames in the scene.
fn range_of(part: &str, frames: u32) -> Option<Range<u32>> {
    if part.eq_ignore_ascii_case("all") {
        return Some(0..frames);
    }
    let (first, last) = part.split_once('-').unwrap_or((part, part));
    let first = frame_of(first, frames)?;
    let last = frame_of(last, frames)?;
    Some(first..last + 1)
}

fn frame_of(text: &str, frames: u32) -> Option<u32> {
    text.trim().parse().ok().filter(|&frame| frame < frames)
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
