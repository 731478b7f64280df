//! Estimating a scene's peak memory from its keys, without creating any node.
//!
//! Each node's `set` events are replayed on its keys, which also finds a bad `set` before frame 0.

use crate::base::{BYTES_A_CELL, Result, Stage, Texture};
use crate::scene_file::file::{Event, NodeEntry, gone_at};
use crate::scene_file::{Args, SceneFile};

/// 7 GiB: room for 2^26 cells, 2^28 pixels of images, the largest frame and the largest image file at once.
const BUDGET: u64 = 7 << 30;
const MIB: u64 = 1 << 20;

/// One node's part of the budget: its current keys, and the most bytes that its keys and its calls have
/// needed so far.
#[derive(Default)]
struct Share {
    keys: Args,
    for_keys: u64,
    for_calls: u64,
}

impl Share {
    fn set(&mut self, changes: &Args, entry: &NodeEntry, stage: &Stage) -> Result<()> {
        let description = &entry.description;
        self.keys.merge(changes, &description.keys)?;
        (description.check)(&self.keys)?;

        let cells = (description.cells)(&self.keys)? as u64;
        let for_cells = cells.saturating_mul(BYTES_A_CELL as u64);
        let for_the_rest = (description.memory)(&self.keys, stage)?;
        self.for_keys = self.for_keys.max(for_cells.saturating_add(for_the_rest));
        Ok(())
    }

    fn call(&mut self, event: &Event, entry: &NodeEntry, stage: &Stage) -> Result<()> {
        let description = &entry.description;
        let mut args = event.args.clone();
        args.fill_defaults(&description.calls[event.call].keys, stage.engine());
        self.for_calls = self.for_calls.max((description.call_memory)(&args, stage)?);
        Ok(())
    }
}

/// Refuses a scene that would exceed the budget. `images` is the number of bytes that the scene's
/// images and shaders take once loaded.
pub(super) fn check(file: &SceneFile, images: u64) -> Result<()> {
    let shares = shares_of(file)?;
    let nodes = peak(file, &shares);
    let others = images + Texture::bytes_for(file.stage.size_in_pixels());
    if nodes + i128::from(others) <= BUDGET.into() {
        return Ok(());
    }

    let nodes = (nodes as u128).div_ceil(MIB.into());
    let others = u128::from(others.div_ceil(MIB));
    let limit = BUDGET.div_ceil(MIB);
    let all = nodes + others;
    let refusal = invalid!(
        "the scene needs {all} MiB of memory, but the limit is {limit} MiB. Its nodes take \
         {nodes} MiB for cells and render targets, and its images and its frame {others} MiB"
    );
    Err(refusal.at(file.path.display()))
}

/// Returns each node's `Share`, after all of its events have been applied.
fn shares_of(file: &SceneFile) -> Result<Vec<Share>> {
    let stage = &file.stage;
    let mut shares = Vec::new();
    for entry in file.nodes.iter() {
        let mut keys = entry.args.clone();
        keys.fill_defaults(&entry.description.keys, stage.engine());
        let mut share = Share::default();
        share.set(&keys, entry, stage).map_err(|error| file.blame_node(entry, error))?;
        shares.push(share);
    }
    for event in file.events.iter() {
        let entry = &file.nodes[event.node];
        let share = &mut shares[event.node];
        let followed = if event.is_set() {
            share.set(&event.args, entry, stage)
        } else {
            share.call(event, entry, stage)
        };
        followed.map_err(|error| file.blame(entry, event.line, error))?;
    }
    Ok(shares)
}

/// The most bytes that the nodes need at any one time.
fn peak(file: &SceneFile, shares: &[Share]) -> i128 {
    let mut changes = Vec::new();
    for (index, share) in shares.iter().enumerate() {
        let bytes = i128::from(share.for_keys) + i128::from(share.for_calls);
        let entry = &file.nodes[index];
        changes.push((entry.added, bytes));
        // A texture can outlive the node that made it, in the nodes that show it.
        if entry.description.output.is_none()
            && let Some(frame) = gone_at(&file.nodes, index)
        {
            changes.push((frame, -bytes));
        }
    }

    // Within a frame, additions come before removals.
    changes.sort_by_key(|&(frame, bytes)| (frame, bytes < 0));
    let mut total = 0;
    let mut most = 0;
    for (_, bytes) in changes {
        total += bytes;
        most = most.max(total);
    }
    most
}
