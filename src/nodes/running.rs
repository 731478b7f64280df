//! The one place where a node chooses its kernel.

use crate::error::Result;
use crate::limit::check_memory;
use crate::scene::Kernel;
use replace_with::replace_with_or_abort;

/// Fails where building a simulation of this size would abort for lack of memory.
pub(super) fn check_room_for(cells: usize) -> Result<()> {
    const BYTES_A_CELL: usize = 52;
    check_memory("the mesh", cells * BYTES_A_CELL)
}

/// A simulation in the form that one kernel or the other works on.
#[derive(Clone, Debug)]
pub(super) enum Running<Listing, Fast> {
    Literal(Listing),
    Tuned(Fast),
}

impl<Listing: From<Fast>, Fast: From<Listing>> Running<Listing, Fast> {
    /// Converts the state of so many cells, if it is not in this kernel's form already.
    #[inline]
    pub(super) fn choose(&mut self, kernel: Kernel, cells: usize) -> Result<()> {
        if !self.is(kernel) {
            // Each old array is freed as soon as its new one is made.
            check_memory("the mesh", cells * if kernel == Kernel::Literal { 32 } else { 20 })?;
            self.convert(kernel);
        }
        Ok(())
    }

    #[inline]
    fn is(&self, kernel: Kernel) -> bool {
        matches!(self, Self::Literal(_)) == (kernel == Kernel::Literal)
    }

    fn convert(&mut self, kernel: Kernel) {
        if !self.is(kernel) {
            replace_with_or_abort(self, |running| match running {
                Self::Literal(listing) => Self::Tuned(listing.into()),
                Self::Tuned(fast) => Self::Literal(fast.into()),
            });
        }
    }

    /// Makes a change that only the translation knows how to make, such as building a new mesh.
    /// The next update goes back to the director's kernel.
    pub(super) fn rebuild(&mut self, change: impl FnOnce(&mut Listing)) {
        self.convert(Kernel::Literal);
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
/// `cells`, `update` and `draw`.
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
                let _the_next_update_reports_it =
                    self.water.choose(director.kernel(), self.cells());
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
