//! Blend functions.

use crate::base::Texture;
use gl::types::GLenum;

/// A factor of `glBlendFunc`, under its GL name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BlendFactor {
    Zero = gl::ZERO,
    One = gl::ONE,
    SrcColor = gl::SRC_COLOR,
    OneMinusSrcColor = gl::ONE_MINUS_SRC_COLOR,
    SrcAlpha = gl::SRC_ALPHA,
    OneMinusSrcAlpha = gl::ONE_MINUS_SRC_ALPHA,
    DstColor = gl::DST_COLOR,
    OneMinusDstColor = gl::ONE_MINUS_DST_COLOR,
    DstAlpha = gl::DST_ALPHA,
    OneMinusDstAlpha = gl::ONE_MINUS_DST_ALPHA,
}

/// How a fragment is mixed with what is already there: cocos2d's `BlendFunc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendFunc {
    src: BlendFactor,
    dst: BlendFactor,
}

impl BlendFunc {
    /// The fragment replaces the pixel.
    pub const DISABLE: Self = Self::new(BlendFactor::One, BlendFactor::Zero);
    /// For premultiplied colour. A scene starts with this one.
    pub const ALPHA_PREMULTIPLIED: Self =
        Self::new(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
    /// For straight alpha.
    pub const ALPHA_NON_PREMULTIPLIED: Self =
        Self::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    /// The fragment adds light.
    pub const ADDITIVE: Self = Self::new(BlendFactor::SrcAlpha, BlendFactor::One);

    /// `glBlendFunc(src, dst)`.
    pub const fn new(src: BlendFactor, dst: BlendFactor) -> Self {
        Self { src, dst }
    }

    /// The source and the destination factor.
    pub const fn factors(self) -> [BlendFactor; 2] {
        [self.src, self.dst]
    }

    /// Returns separate blend factors for alpha, which make the target's alpha measure coverage: how much
    /// of the background a pixel hides. `None` means that alpha uses the same factors as the colour.
    pub(super) fn for_coverage(self) -> Option<[BlendFactor; 2]> {
        use BlendFactor::*;
        match self.factors() {
            [SrcAlpha, OneMinusSrcAlpha] => Some([One, OneMinusSrcAlpha]),
            // A draw that only lightens or tints hides nothing, so it leaves alpha unchanged.
            [DstColor, _] | [_, One | SrcColor | OneMinusSrcColor] => Some([Zero, One]),
            _ => None,
        }
    }

    /// Returns the blend equation and factors for drawing into the transmission texture (see `in_place.rs`).
    /// They multiply a pixel by the fraction of the destination colour that this function keeps.
    ///
    /// Returns `None` if coverage already gives that fraction, or if the fraction depends on the destination.
    pub(super) fn for_transmission(self) -> Option<(GLenum, [BlendFactor; 2])> {
        use BlendFactor::*;
        match self.factors() {
            // These are not the background times a factor that the draw alone decides.
            [DstAlpha | OneMinusDstAlpha, _] => None,
            [_, DstColor | OneMinusDstColor | DstAlpha | OneMinusDstAlpha] => None,
            // The background is multiplied by `source + dst`.
            [DstColor, dst] => Some((gl::FUNC_ADD, [DstColor, dst])),
            // `source * (1 - background)` takes some away, so the factor is `dst - source`.
            [OneMinusDstColor, dst] => Some((gl::FUNC_REVERSE_SUBTRACT, [DstColor, dst])),
            // Alpha alone says how much of the background these keep.
            [_, One] | [One | SrcAlpha, OneMinusSrcAlpha] => None,
            // Any other multiplies the background by `dst`.
            [_, dst] => Some((gl::FUNC_ADD, [Zero, dst])),
        }
    }

    /// Like [`for_coverage`](Self::for_coverage), for a pass that can have a transmission texture.
    /// If a draw goes into the transmission, it leaves alpha unchanged, or the background would be
    /// dimmed twice. The exception is a draw that hides the background completely.
    pub(super) fn for_coverage_in_place(self) -> Option<[BlendFactor; 2]> {
        use BlendFactor::*;
        match self.for_transmission() {
            None | Some((_, [Zero, Zero])) => self.for_coverage(),
            Some(_) => Some([Zero, One]),
        }
    }

    /// The function that a sprite picks for this texture.
    pub fn for_texture(texture: &Texture) -> Self {
        if texture.has_premultiplied_alpha() {
            Self::ALPHA_PREMULTIPLIED
        } else {
            Self::ALPHA_NON_PREMULTIPLIED
        }
    }
}
