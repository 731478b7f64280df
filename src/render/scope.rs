//! A scope of drawing: the borrowed arrays, and the checks that keep a draw inside them.

use super::arrays::{Attribute, Column, Indices, Primitive, VertexData};
use super::blend::BlendFunc;
use super::built_ins::Owed;
use super::compat;
use super::painter::{Painter, call};
use super::trace::{Argument, Named, constant};
use crate::base::{Error, Limit, Result, warn};
use gl::types::{GLenum, GLint, GLsizei, GLuint};
use std::marker::PhantomData;

/// The largest count that a GL draw call can take.
const LONGEST: usize = GLsizei::MAX as usize;

/// The type behind both [`FixedFunction`](super::FixedFunction) and
/// [`ProgramScope`](super::ProgramScope). A scope borrows its arrays until it ends.
#[derive(Debug)]
pub struct Scope<'painter, 'frame, 'arrays, Kind> {
    pub(super) painter: &'painter mut Painter<'frame>,
    pub(super) kind: Kind,
    /// The length of each array, indexed by [`Attribute`]. It is 0 until this scope gives the
    /// array a pointer.
    lengths: [usize; 3],
    pub(super) enabled: [bool; 3],
    /// How many matrices this scope has pushed and not yet popped.
    pub(super) pushed: u32,
    /// An error from a call that cannot return one, such as `set_uniform`. The next draw returns it.
    pub(super) refusal: Option<Box<Error>>,
    /// The built-in uniforms to send before a draw, or `None` in a fixed-function scope.
    pub(super) built_ins: Option<Owed>,
    arrays: PhantomData<&'arrays ()>,
}

/// The arguments of a pointer call that say how to read its array.
pub(super) struct ArrayFormat {
    /// How many numbers a vertex has.
    pub(super) size: GLint,
    pub(super) kind: Named<'static, GLenum>,
    pub(super) stride: GLsizei,
}

impl<'painter, 'frame, 'arrays, Kind> Scope<'painter, 'frame, 'arrays, Kind> {
    /// Sets the state that every scope starts from.
    #[inline]
    pub(super) fn open(
        painter: &'painter mut Painter<'frame>,
        kind: Kind,
        built_ins: Option<Owed>,
    ) -> Self {
        disable_arrays(painter);
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        painter.housekeep(|| unsafe { gl::LineWidth(1.0) });
        painter.apply_blend_func_untraced(painter.blend_func);
        let inherited = painter.blend_func;
        painter.record(|trace| trace.open_scope(inherited));
        Self {
            painter,
            kind,
            lengths: [0; 3],
            enabled: [false; 3],
            pushed: 0,
            refusal: None,
            built_ins,
            arrays: PhantomData,
        }
    }

    /// Records the array's length, marks it as enabled, and returns its format. Call this
    /// before every GL pointer call, and then enable the array in GL too.
    pub(super) fn borrow<V, T: VertexData>(
        &mut self,
        attribute: Attribute,
        column: &Column<'arrays, V, T>,
    ) -> ArrayFormat {
        self.lengths[attribute as usize] = column.elements.len().min(LONGEST);
        self.enabled[attribute as usize] = true;
        self.painter.record(|trace| trace.set_array(attribute, column));
        let kind = if T::IS_BYTES { constant!(gl::UNSIGNED_BYTE) } else { constant!(gl::FLOAT) };
        ArrayFormat { size: T::COMPONENTS, kind, stride: column.stride() }
    }

    /// `glBlendFunc`, until the scope ends. Without this call, the scope uses
    /// [`Painter::blend_func`], which is usually the function that the last sprite set.
    pub fn blend_func(&mut self, blend_func: BlendFunc) {
        self.painter.record(|trace| trace.inherited_blend_func = None);
        self.painter.apply_blend_func(blend_func);
    }

    /// `glLineWidth`, in pixels. Each scope starts with 1.
    pub fn line_width(&mut self, width: f32) -> Result<()> {
        Limit::new("line_width", 0.01, 1e4).check(width)?;
        // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
        unsafe { call!(self.painter, gl::LineWidth(width)) };
        Ok(())
    }

    /// `glDrawArrays`. A range past the end of any enabled array is an error.
    pub fn draw_arrays(&mut self, mode: Primitive, first: usize, count: usize) -> Result<()> {
        self.check(first.saturating_add(count) as u64, count)?;
        if !self.painter.is_observed() {
            return Ok(());
        }
        self.send_built_ins();
        // SAFETY: only borrowed arrays are enabled, and the range was just checked against them.
        unsafe { call!(self.painter, gl::DrawArrays(mode, first as GLint, count as GLsizei)) };
        self.drew(mode, first as u32..(first + count) as u32);
        // SAFETY: it is the same draw, and `transmit` makes it only with a context.
        self.painter
            .transmit(|| unsafe { gl::DrawArrays(mode.raw(), first as GLint, count as GLsizei) })
    }

    /// `glDrawElements`. An index past the end of any enabled array is an error.
    pub fn draw_elements(&mut self, mode: Primitive, indices: &Indices) -> Result<()> {
        let count = indices.as_slice().len();
        self.check(indices.vertices_needed, count)?;
        if count == 0 || !self.painter.is_observed() {
            return Ok(());
        }
        self.send_built_ins();
        // Giving the range spares the driver a scan for it.
        let first = indices.smallest;
        let last = (indices.vertices_needed - 1) as GLuint;
        let count = count as GLsizei;
        let kind = constant!(gl::UNSIGNED_INT);
        // SAFETY: as in `draw_arrays`, and the frame began by unbinding the element buffer.
        unsafe {
            call!(self.painter, gl::DrawRangeElements(mode, first, last, count, kind, indices))
        };
        self.drew(mode, indices.as_slice().iter().copied());
        // SAFETY: it is the same draw, and `transmit` makes it only with a context.
        self.painter.transmit(|| unsafe {
            gl::DrawRangeElements(mode.raw(), first, last, count, kind.raw(), indices.raw())
        })
    }

    fn check(&mut self, vertices_needed: u64, count: usize) -> Result<()> {
        if let Some(refusal) = self.refusal.take() {
            return Err(*refusal);
        }
        let shortest = self.shortest_array();
        let fits = vertices_needed <= shortest as u64 && count <= LONGEST;
        ensure!(
            fits,
            "a draw reads {vertices_needed} vertices, but its shortest array has {shortest}"
        );
        Ok(())
    }

    /// Returns the length of the shortest enabled array. Positions are required, so it is 0 if
    /// they are not enabled.
    fn shortest_array(&self) -> usize {
        if !self.enabled[Attribute::Position as usize] {
            return 0;
        }
        let mut shortest = LONGEST;
        for (attribute, _) in Attribute::ALL {
            if self.enabled[attribute as usize] {
                shortest = shortest.min(self.lengths[attribute as usize]);
            }
        }
        shortest
    }

    fn send_built_ins(&mut self) {
        let Some(owed) = &mut self.built_ins else { return };
        if !self.painter.is_live() || owed.is_sent() {
            return;
        }
        let Painter { objects: Some(objects), node, clock, projection, surface, .. } =
            &mut *self.painter
        else {
            return;
        };
        let Some(linked) = objects.programs.get_mut(&owed.program) else { return };

        // Reported at the first draw, when the node is known. A scene file's programs are
        // linked before any node uses them.
        linked.report_attributes(|problem| warn(problem.in_node(node.as_deref(), clock.frame())));

        // SAFETY: with `objects`, the context is current and this scope's program is in use.
        unsafe { owed.send(&linked.built_ins, clock, projection, surface.pixel_map) };
    }

    fn drew(&mut self, mode: Primitive, indices: impl Iterator<Item = u32>) {
        let is_offscreen = !self.painter.open_targets.is_empty();
        self.painter.record(|trace| trace.drew(mode, indices.collect(), is_offscreen));
    }
}

impl<Kind> Drop for Scope<'_, '_, '_, Kind> {
    fn drop(&mut self) {
        for _ in 0..self.pushed {
            // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
            unsafe { call!(self.painter, compat::PopMatrix()) };
        }
        disable_arrays(self.painter);
    }
}

/// Disables every array that a scope can enable. A scope does this when it opens as well as
/// when it ends, so even a leaked scope cannot leave a dangling array to the next one.
fn disable_arrays(painter: &Painter<'_>) {
    // SAFETY: the painter only calls GL while a context is current, and no pointers are involved.
    painter.housekeep(|| unsafe {
        for array in [gl::VERTEX_ARRAY, compat::COLOR_ARRAY, compat::TEXTURE_COORD_ARRAY] {
            compat::DisableClientState(array);
        }
        for (attribute, _) in Attribute::ALL {
            gl::DisableVertexAttribArray(attribute as GLuint);
        }
    });
}
