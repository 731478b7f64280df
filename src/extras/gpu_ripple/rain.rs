//! A queue that holds drops and their rebounds until the step in which each is due.

use cocos_water::{Limit, Result, Vec2};
use std::collections::BTreeMap;

const WAITING: Limit = Limit::new("drops waiting to be drawn", 0.0, 1_000_000.0);
/// Each rebound goes the other way, with this fraction of the strength.
const REBOUND: f32 = -0.78;

#[derive(Clone, Copy, Debug)]
pub(super) struct Raindrop {
    pub(super) at: Vec2,
    pub(super) radius: f32,
    pub(super) strength: f32,
}

/// The drops that are waiting for their step.
#[derive(Debug, Default)]
pub(super) struct Rain {
    by_step: BTreeMap<u64, Vec<Raindrop>>,
    waiting: usize,
}

impl Rain {
    /// Queues a drop for `step`, and its rebounds for later steps. A real drop throws up a column of
    /// water that falls back several times, and each time makes a ring. Here each rebound comes just as
    /// the previous ring leaves the drop's circle. `points_per_step` is the speed of a ring.
    pub(super) fn add(
        &mut self,
        mut drop: Raindrop,
        step: u64,
        rebounds: usize,
        points_per_step: f32,
    ) -> Result<()> {
        self.waiting = WAITING.check_count(self.waiting + 1 + rebounds)?;
        let steps_between = (drop.radius / points_per_step).clamp(2.0, 1000.0);
        for bounce in 0..=rebounds {
            let due = step + (bounce as f32 * steps_between).round() as u64;
            self.by_step.entry(due).or_default().push(drop);
            drop.strength *= REBOUND;
        }
        Ok(())
    }

    /// Takes out the drops of every step before this one.
    pub(super) fn take_before(&mut self, step: u64) -> Vec<Raindrop> {
        let mut taken = Vec::new();
        while let Some(first) = self.by_step.first_entry().filter(|first| *first.key() < step) {
            taken.append(&mut first.remove());
        }
        self.waiting -= taken.len();
        taken
    }
}
