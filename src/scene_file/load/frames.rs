//! The `[[frame]]` tables, through which a recorder that only appends says what it learns late.

use super::header::{DT, MAX_IGNORED, read_ignore};
use super::read_frame;
use super::table::{Table, check_count};
use crate::base::{Error, Result};
use crate::scene_file::Key;
use crate::scene_file::file::FrameEntry;
use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub(super) struct Frames {
    pub(super) entries: BTreeMap<u32, FrameEntry>,
    /// By a node's name: the first frame that removes it, and the line that says so.
    pub(super) removals: BTreeMap<String, (u32, usize)>,
    pub(super) left_out: Vec<(u32, String)>,
    seen: HashSet<String>,
}

impl Frames {
    /// `frames` is the length of the scene.
    pub(super) fn add(&mut self, table: &Table<'_>, frames: u32) -> Result<()> {
        let number = read_frame(table, "number")?;
        let others = ["number", "ignore", "removed", "left_out"];
        let args =
            table.args(&others, &[Key::number(DT).optional()], |key, _| Err(key.wrong_kind()))?;
        let ignore = read_ignore(table).map_err(|error| table.blame("ignore", error))?;
        let removed = read_removed(table)?;
        if table.item("left_out").is_some() {
            let text = table.text("left_out")?;
            if self.seen.insert(text.to_owned()) {
                self.left_out.push((number, text.to_owned()));
            }
        }
        // A recorder that is killed leaves the tables of a frame that it never finished.
        if number >= frames {
            return Ok(());
        }

        for name in removed {
            let removal = (number, table.source.line(table.offset));
            let first = self.removals.entry(name.to_owned()).or_insert(removal);
            *first = removal.min(*first);
        }
        let entry = self.entries.entry(number).or_default();
        entry.dt = args.optional("dt")?.or(entry.dt);
        entry.ignore.extend(ignore);
        check_count("ignored rectangle", entry.ignore.len(), MAX_IGNORED)
            .map_err(|error| table.blame("ignore", error))
    }
}

fn read_removed<'a>(table: &Table<'a>) -> Result<Vec<&'a str>> {
    let Some(item) = table.item("removed") else { return Ok(Vec::new()) };
    let items = item.get_ref().as_array();
    let names = items.and_then(|items| items.iter().map(|name| name.get_ref().as_str()).collect());
    names.ok_or_else(|| {
        table.blame("removed", Error::invalid("`removed` must be a list of names in quotes"))
    })
}
