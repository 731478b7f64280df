//! All that `fix_quirks` changes.

use super::PgeRippleSprite;
use crate::base::Stage;
use crate::nodes::mesh;
use crate::nodes::tuned::pge::Rules;
use crate::render::BlendFunc;
use crate::translation::pge_ripple_sprite::IPHONE_WIN_SIZE;

impl PgeRippleSprite {
    /// Whether [`set_fix_quirks`](Self::set_fix_quirks) is on.
    pub fn fix_quirks(&self) -> bool {
        self.fix_quirks
    }

    /// With `true`, a touch on a vertex leaves no speck, and ripples stay round on an inverted image.
    /// Reflections come from the image's own sides and cost their parent no extra step. The node
    /// also sets its own blend function.
    pub fn set_fix_quirks(&mut self, fix_quirks: bool) {
        self.fix_quirks = fix_quirks;
    }

    /// The translation has the quirks, so only the tuned kernel can do without them.
    pub(super) fn needs_tuned_kernel(&self) -> bool {
        self.fix_quirks
    }

    #[inline]
    pub(super) fn rules(&self, stage: &Stage) -> Rules {
        let (fixed, is_birkemoses) = (self.fix_quirks, self.is_birkemoses());
        let window = if is_birkemoses { IPHONE_WIN_SIZE } else { stage.size() };
        Rules {
            walls: if fixed { self.listing.texture.content_size() } else { window },
            repeats_parent: !fixed && !is_birkemoses,
            spares_centre: fixed,
            flips_centres: fixed && self.listing.inverse,
        }
    }

    pub(super) fn own_blend_func(&self) -> Option<BlendFunc> {
        mesh::blend_func(self.blend_func, self.fix_quirks, &self.listing.texture)
    }
}
