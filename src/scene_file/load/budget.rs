//! The most memory that a scene can come to need, worked out from its numbers. No node is made.
//!
//! Each node's keys are followed through its events, which also finds a bad `set` before frame 0.

use crate::base::{BYTES_A_CELL, Result, Stage, Texture};
use crate::scene_file::file::{NodeEntry, gone_at};
use crate::scene_file::{Args, SceneFile};

/// Room for 2^26 cells, 2^28 pixels of images, the largest frame and the largest image file at once.
const BUDGET: u64 = 7 << 30;

/// A node's keys as they stand, and the most that they and its calls have asked for.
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
        let cells = ((description.cells)(&self.keys)? as u64).saturating_mul(BYTES_A_CELL as u64);
        self.for_keys =
            self.for_keys.max(cells.saturating_add((description.memory)(&self.keys, stage)?));
        Ok(())
    }
}

/// `images` is what the scene's image and shader files take, read and decoded.
pub(super) fn check(file: &SceneFile, images: u64) -> Result<()> {
    let (stage, mut shares) = (&file.stage, Vec::new());
    for entry in file.nodes.iter() {
        let (mut share, mut keys) = (Share::default(), entry.args.clone());
        keys.fill_defaults(&entry.description.keys, stage.engine());
        share.set(&keys, entry, stage).map_err(|error| file.blame_node(entry, error))?;
        shares.push(share);
    }
    for event in file.events.iter() {
        let (entry, share) = (&file.nodes[event.node], &mut shares[event.node]);
        let followed = if event.is_set() {
            share.set(&event.args, entry, stage)
        } else {
            let mut args = event.args.clone();
            args.fill_defaults(&entry.description.calls[event.call].keys, stage.engine());
            (entry.description.call_memory)(&args, stage)
                .map(|bytes| share.for_calls = share.for_calls.max(bytes))
        };
        followed.map_err(|error| file.blame(entry, event.line, error))?;
    }

    let (nodes, others) =
        (peak(file, &shares), images + Texture::bytes_for(stage.size_in_pixels()));
    if nodes + i128::from(others) <= BUDGET.into() {
        return Ok(());
    }
    let [nodes, others, limit] =
        [nodes as u128, others.into(), BUDGET.into()].map(|bytes| bytes.div_ceil(1 << 20));
    let all = nodes + others;
    let refusal = invalid!(
        "the scene needs {all} MiB of memory, but the limit is {limit} MiB. Its nodes take \
         {nodes} MiB for cells and render targets, and its images and its frame {others} MiB"
    );
    Err(refusal.at(file.path.display()))
}

/// The most that the nodes which are in the scene together take.
fn peak(file: &SceneFile, shares: &[Share]) -> i128 {
    let mut changes = Vec::new();
    for (index, share) in shares.iter().enumerate() {
        let bytes = i128::from(share.for_keys) + i128::from(share.for_calls);
        changes.push((file.nodes[index].added, bytes));
        // A texture can outlive the node that made it, in the nodes that show it.
        let gone =
            gone_at(&file.nodes, index).filter(|_| file.nodes[index].description.output.is_none());
        changes.extend(gone.map(|frame| (frame, -bytes)));
    }
    // Within a frame, nodes come before others go.
    changes.sort_by_key(|&(frame, bytes)| (frame, bytes < 0));
    let totals = changes.iter().scan(0, |total, (_, bytes)| {
        *total += bytes;
        Some(*total)
    });
    totals.max().unwrap_or(0)
}
