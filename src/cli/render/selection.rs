//! `--frames`.

use crate::base::{Error, Result};
use std::ops::Range;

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

    pub(super) fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().cloned().flatten()
    }

    pub(super) fn end(&self) -> u32 {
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
