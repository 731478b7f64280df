//! `--frames`.

use crate::base::{Error, Result};

/// For each frame up to the last one that is chosen, whether it is. There is at least one.
pub(super) struct Selection(Vec<bool>);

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
        let mut chosen = Vec::new();
        for range in text.split(',').map(range) {
            let range = range?;
            chosen.resize(chosen.len().max(range.end as usize), false);
            chosen[range.start as usize..range.end as usize].fill(true);
        }
        Ok(Self(chosen))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u32> {
        (0..self.end()).filter(|&frame| self.0[frame as usize])
    }

    pub(super) fn end(&self) -> u32 {
        self.0.len() as u32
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
