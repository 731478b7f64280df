//! All that `fix_quirks` changes.

use super::PhysicsRippleSprite;
use crate::base::StepClock;
use crate::nodes::mesh;
use crate::render::BlendFunc;

impl PhysicsRippleSprite {
    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// With `true`, the image shifts along the slope, and a long frame takes every step that is due.
    /// `reset` straightens the image at once, and the node sets its own blend function.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    /// The translation has the quirks, so only the tuned kernel can do without them.
    pub(super) fn needs_tuned_kernel(&self) -> bool {
        self.fix_quirks
    }

    pub(super) fn shifts_along_slope(&self) -> bool {
        self.fix_quirks
    }

    /// Takes the steps that the listing drops, after the one that it took.
    #[inline]
    pub(super) fn catch_up_if_fixed(&mut self, intervals: u32) {
        let Some(tuned) = self.tuned.as_mut().filter(|_| self.fix_quirks) else { return };
        for _ in 1..intervals.min(StepClock::MAX_STEPS) {
            tuned.step(&mut self.listing, true);
        }
    }

    pub(super) fn straighten_if_fixed(&mut self) {
        match &mut self.tuned {
            _ if !self.fix_quirks => return,
            Some(tuned) => tuned.straighten(),
            None => self.listing.init_ripple_mesh(),
        }
        self.left_bent = false;
    }

    pub(super) fn own_blend_func(&self) -> Option<BlendFunc> {
        mesh::blend_func(self.blend_func, self.fix_quirks, &self.listing.texture)
    }
}
