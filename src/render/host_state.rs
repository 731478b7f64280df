//! Saving the host's GL state, setting the state that we rely on, and restoring the host's afterwards.

use super::driver::{Extras, get};
use super::{baseline, compat};
use crate::base::{Error, Result};
use gl::types::{GLenum, GLint, GLuint};
use std::cell::Cell;

/// The texture units that a program may use.
pub(super) const TEXTURE_UNITS: usize = 8;
/// How deep a node may push the modelview matrix.
pub(super) const MATRIX_DEPTH: u32 = 8;

thread_local! {
    static FRAME_OPEN: Cell<bool> = const { Cell::new(false) };
}

/// Returns an error if this thread is drawing a frame. Starting a second frame, or making
/// another context current, would change the GL state that the open frame relies on.
pub(crate) fn refuse_inside_frame() -> Result<()> {
    ensure!(!FRAME_OPEN.get(), "a frame is already being drawn on this thread");
    Ok(())
}

/// The state that is saved by hand, because GL's attribute stacks do not cover it on every driver.
#[derive(Clone, Copy)]
struct Unstacked {
    program: GLuint,
    pipeline: GLuint,
    buffers: [(GLenum, GLuint); 4],
    samplers: [GLuint; TEXTURE_UNITS],
    divisors: [GLuint; 3],
    clip_control: [GLenum; 2],
    /// `None` where the driver has no such switch.
    switches: [(GLenum, Option<bool>); 7],
}

impl Unstacked {
    /// Reads the state from GL. This changes the active texture unit.
    unsafe fn read(extras: Extras) -> Self {
        // SAFETY: the context is current, and each of these queries has one value.
        unsafe {
            Self {
                program: get(gl::CURRENT_PROGRAM),
                pipeline: get_if(extras.pipelines, gl::PROGRAM_PIPELINE_BINDING),
                buffers: [
                    (gl::ARRAY_BUFFER, get(gl::ARRAY_BUFFER_BINDING)),
                    (gl::ELEMENT_ARRAY_BUFFER, get(gl::ELEMENT_ARRAY_BUFFER_BINDING)),
                    (gl::PIXEL_PACK_BUFFER, get(gl::PIXEL_PACK_BUFFER_BINDING)),
                    (gl::PIXEL_UNPACK_BUFFER, get(gl::PIXEL_UNPACK_BUFFER_BINDING)),
                ],
                samplers: std::array::from_fn(|unit| {
                    gl::ActiveTexture(gl::TEXTURE0 + unit as GLenum);
                    get_if(extras.samplers, gl::SAMPLER_BINDING)
                }),
                divisors: [0, 1, 2].map(|index| {
                    let mut divisor = 0;
                    if extras.divisors {
                        gl::GetVertexAttribiv(index, gl::VERTEX_ATTRIB_ARRAY_DIVISOR, &mut divisor);
                    }
                    divisor.cast_unsigned()
                }),
                clip_control: [gl::CLIP_ORIGIN, gl::CLIP_DEPTH_MODE]
                    .map(|name| get_if(extras.clip_control, name)),
                switches: [
                    switch(true, compat::COLOR_SUM),
                    switch(true, gl::MULTISAMPLE),
                    switch(extras.version >= (3, 0), gl::RASTERIZER_DISCARD),
                    switch(extras.version >= (3, 1), gl::PRIMITIVE_RESTART),
                    switch(extras.version >= (3, 2), gl::SAMPLE_MASK),
                    switch(extras.srgb, gl::FRAMEBUFFER_SRGB),
                    switch(extras.depth_clamp, gl::DEPTH_CLAMP),
                ],
            }
        }
    }

    /// Returns the state that a frame starts with: nothing bound, the default clip control, and
    /// every switch off.
    fn defaults(&self) -> Self {
        Self {
            program: 0,
            pipeline: 0,
            buffers: self.buffers.map(|(target, _)| (target, 0)),
            samplers: [0; TEXTURE_UNITS],
            divisors: [0; 3],
            clip_control: [gl::LOWER_LEFT, gl::NEGATIVE_ONE_TO_ONE],
            switches: self.switches.map(|(name, on)| (name, on.map(|_| false))),
        }
    }

    unsafe fn write(&self, extras: Extras) {
        // SAFETY: the context is current, and `extras` says which of these calls it has.
        unsafe {
            // A program that the host deleted while in use is gone once another has been used.
            gl::UseProgram(if gl::IsProgram(self.program) != 0 { self.program } else { 0 });
            if extras.pipelines {
                gl::BindProgramPipeline(self.pipeline);
            }
            for (target, buffer) in self.buffers {
                gl::BindBuffer(target, buffer);
            }
            if extras.samplers {
                for (unit, sampler) in (0..).zip(self.samplers) {
                    gl::BindSampler(unit, sampler);
                }
            }
            if extras.divisors {
                for (index, divisor) in (0..).zip(self.divisors) {
                    gl::VertexAttribDivisor(index, divisor);
                }
            }
            if extras.clip_control {
                gl::ClipControl(self.clip_control[0], self.clip_control[1]);
            }
            for (name, on) in self.switches {
                match on {
                    Some(true) => gl::Enable(name),
                    Some(false) => gl::Disable(name),
                    None => {}
                }
            }
        }
    }
}

/// The host's state. Dropping it restores that state.
pub(super) struct HostState {
    extras: Extras,
    pub(super) draw_framebuffer: GLuint,
    pub(super) viewport: [GLint; 4],
    read_framebuffer: GLuint,
    vertex_array: GLuint,
    matrices: [(GLenum, [f32; 16]); 3],
    matrix_depth: u32,
    unstacked: Unstacked,
}

impl HostState {
    /// Saves the host's state and sets ours.
    ///
    /// # Safety
    /// The context that `extras` describes is current until the result is dropped.
    pub(super) unsafe fn enter(extras: Extras) -> Result<Self> {
        refuse_inside_frame()?;
        // SAFETY: the caller's promise, and each query gets room for all of its values.
        unsafe {
            check_stacks()?;

            let mut viewport = [0; 4];
            gl::GetIntegerv(gl::VIEWPORT, viewport.as_mut_ptr());

            // Client arrays live in vertex array 0, so that is the one whose state is pushed.
            let vertex_array = get_if(extras.vertex_array_objects, gl::VERTEX_ARRAY_BINDING);
            if extras.vertex_array_objects {
                gl::BindVertexArray(0);
            }
            compat::PushAttrib(compat::ALL_ATTRIB_BITS);
            compat::PushClientAttrib(compat::CLIENT_ALL_ATTRIB_BITS);

            gl::ActiveTexture(gl::TEXTURE0);
            let host = Self {
                extras,
                draw_framebuffer: get_if(extras.framebuffers, gl::DRAW_FRAMEBUFFER_BINDING),
                viewport,
                read_framebuffer: get_if(extras.framebuffers, gl::READ_FRAMEBUFFER_BINDING),
                vertex_array,
                matrices: [
                    (gl::TEXTURE, matrix(compat::TEXTURE_MATRIX)),
                    (compat::PROJECTION, matrix(compat::PROJECTION_MATRIX)),
                    (compat::MODELVIEW, matrix(compat::MODELVIEW_MATRIX)),
                ],
                matrix_depth: get(compat::MODELVIEW_STACK_DEPTH),
                unstacked: Unstacked::read(extras),
            };
            FRAME_OPEN.set(true);
            host.unstacked.defaults().write(extras);
            baseline::set(extras);
            Ok(host)
        }
    }
}

impl Drop for HostState {
    fn drop(&mut self) {
        // SAFETY: `enter`'s caller keeps the context current, and `enter` pushed what is popped.
        unsafe {
            // The attribute stack holds draw and read buffers, which belong to these framebuffers.
            if self.extras.framebuffers {
                gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, self.draw_framebuffer);
                gl::BindFramebuffer(gl::READ_FRAMEBUFFER, self.read_framebuffer);
            }
            compat::MatrixMode(compat::MODELVIEW);
            for _ in self.matrix_depth..get(compat::MODELVIEW_STACK_DEPTH) {
                compat::PopMatrix();
            }
            gl::ActiveTexture(gl::TEXTURE0);
            for (mode, matrix) in &self.matrices {
                compat::MatrixMode(*mode);
                compat::LoadMatrixf(matrix.as_ptr());
            }
            compat::PopClientAttrib();
            compat::PopAttrib();
            self.unstacked.write(self.extras);
            if self.extras.vertex_array_objects {
                gl::BindVertexArray(self.vertex_array);
            }
        }
        FRAME_OPEN.set(false);
    }
}

unsafe fn get_if(present: bool, name: GLenum) -> u32 {
    // SAFETY: the context is current, and callers name single values.
    if present { unsafe { get(name) } } else { 0 }
}

/// Returns `name` and its `glIsEnabled` value. The value is `None` unless the switch is
/// `present` in the driver.
unsafe fn switch(present: bool, name: GLenum) -> (GLenum, Option<bool>) {
    if !present {
        return (name, None);
    }
    // SAFETY: the context is current, and has this switch.
    let is_on = unsafe { gl::IsEnabled(name) } != 0;
    (name, Some(is_on))
}

unsafe fn matrix(name: GLenum) -> [f32; 16] {
    let mut matrix = [0.0; 16];
    // SAFETY: the context is current, and callers name matrices, which have 16 values.
    unsafe { gl::GetFloatv(name, matrix.as_mut_ptr()) };
    matrix
}

/// Checks that GL's stacks have room for our pushes. A push onto a full stack does nothing, and
/// the matching pop would then take the host's entry.
unsafe fn check_stacks() -> Result<()> {
    use compat::*;
    for (what, depth, max, needed) in [
        ("attribute", ATTRIB_STACK_DEPTH, MAX_ATTRIB_STACK_DEPTH, 1),
        ("client attribute", CLIENT_ATTRIB_STACK_DEPTH, MAX_CLIENT_ATTRIB_STACK_DEPTH, 1),
        ("modelview", MODELVIEW_STACK_DEPTH, MAX_MODELVIEW_STACK_DEPTH, MATRIX_DEPTH),
    ] {
        // SAFETY: the context is current, and both queries have one value.
        if unsafe { get(depth) + needed > get(max) } {
            return Err(Error::Driver(format!(
                "the GL {what} stack needs room for {needed} more, or the context has been lost"
            )));
        }
    }
    Ok(())
}
