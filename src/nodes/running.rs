//! The one place where a node chooses its kernel.

use crate::scene::Kernel;
use replace_with::replace_with_or_abort;

/// A simulation in the form that one kernel or the other works on.
#[derive(Clone, Debug)]
pub(super) enum Running<Listing, Fast> {
    Literal(Listing),
    Tuned(Fast),
}

impl<Listing: From<Fast>, Fast: From<Listing>> Running<Listing, Fast> {
    /// Converts the state, if it is not in this kernel's form already.
    #[inline]
    pub(super) fn choose(&mut self, kernel: Kernel) {
        if matches!(self, Self::Literal(_)) != (kernel == Kernel::Literal) {
            replace_with_or_abort(self, |running| match running {
                Self::Literal(listing) => Self::Tuned(listing.into()),
                Self::Tuned(fast) => Self::Literal(fast.into()),
            });
        }
    }

    /// Makes a change that only the translation knows how to make, such as building a new mesh.
    /// The next update goes back to the director's kernel.
    pub(super) fn rebuild(&mut self, change: impl FnOnce(&mut Listing)) {
        self.choose(Kernel::Literal);
        if let Self::Literal(listing) = self {
            change(listing);
        }
    }
}

/// For a tuned kernel that works on the translation's own state.
impl<Listing, Fast: AsRef<Listing> + AsMut<Listing>> Running<Listing, Fast> {
    #[inline]
    pub(super) fn listing(&self) -> &Listing {
        match self {
            Self::Literal(listing) => listing,
            Self::Tuned(fast) => fast.as_ref(),
        }
    }

    #[inline]
    pub(super) fn listing_mut(&mut self) -> &mut Listing {
        match self {
            Self::Literal(listing) => listing,
            Self::Tuned(fast) => fast.as_mut(),
        }
    }
}

/// Writes the `Node` trait for a struct with a `base`, a `water` that is [`Running`], and its own
/// `update` and `draw`.
macro_rules! simulated_node {
    ($node:ty) => {
        impl Node for $node {
            fn base(&self) -> &NodeBase {
                &self.base
            }

            fn base_mut(&mut self) -> &mut NodeBase {
                &mut self.base
            }

            fn on_enter(&mut self, director: &Director) {
                self.water.choose(director.kernel());
            }

            fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
                self.update(dt, director)
            }

            fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
                self.draw(painter)
            }
        }
    };
}
pub(super) use simulated_node;
