//! The GL state that every frame starts from, whatever the host left.

use super::compat;
use super::driver::{Extras, get};
use gl::types::GLenum;

const VERTEX_PROGRAM_ARB: GLenum = 0x8620;
const FRAGMENT_PROGRAM_ARB: GLenum = 0x8804;
const CLAMP_FRAGMENT_COLOR: GLenum = 0x891B;

/// Sets all the state that a frame depends on and that GL's attribute stacks can restore.
/// `HostState` sets the rest.
///
/// # Safety
/// The context that `extras` describes is current.
pub(super) unsafe fn set(extras: Extras) {
    // SAFETY: the caller's promise, and `extras` says which of these calls the context has.
    unsafe {
        // An array that the host left enabled may point at freed memory, and our draws would read it.
        for array in [
            gl::VERTEX_ARRAY,
            compat::NORMAL_ARRAY,
            compat::COLOR_ARRAY,
            compat::SECONDARY_COLOR_ARRAY,
            compat::INDEX_ARRAY,
            compat::EDGE_FLAG_ARRAY,
            compat::FOG_COORD_ARRAY,
        ] {
            compat::DisableClientState(array);
        }
        for unit in 0..get(compat::MAX_TEXTURE_COORDS) {
            compat::ClientActiveTexture(gl::TEXTURE0 + unit);
            compat::DisableClientState(compat::TEXTURE_COORD_ARRAY);
        }
        compat::ClientActiveTexture(gl::TEXTURE0);
        for index in 0..get(gl::MAX_VERTEX_ATTRIBS) {
            gl::DisableVertexAttribArray(index);
        }

        // Uploads and read-backs size their buffers for tightly packed, unconverted pixels.
        for (pack, unpack, value) in [
            (gl::PACK_ALIGNMENT, gl::UNPACK_ALIGNMENT, 1),
            (gl::PACK_ROW_LENGTH, gl::UNPACK_ROW_LENGTH, 0),
            (gl::PACK_SKIP_ROWS, gl::UNPACK_SKIP_ROWS, 0),
            (gl::PACK_SKIP_PIXELS, gl::UNPACK_SKIP_PIXELS, 0),
            (gl::PACK_SKIP_IMAGES, gl::UNPACK_SKIP_IMAGES, 0),
            (gl::PACK_IMAGE_HEIGHT, gl::UNPACK_IMAGE_HEIGHT, 0),
            (gl::PACK_SWAP_BYTES, gl::UNPACK_SWAP_BYTES, 0),
        ] {
            gl::PixelStorei(pack, value);
            gl::PixelStorei(unpack, value);
        }
        for (scale, bias) in [
            (compat::RED_SCALE, compat::RED_BIAS),
            (compat::GREEN_SCALE, compat::GREEN_BIAS),
            (compat::BLUE_SCALE, compat::BLUE_BIAS),
            (compat::ALPHA_SCALE, compat::ALPHA_BIAS),
        ] {
            compat::PixelTransferf(scale, 1.0);
            compat::PixelTransferf(bias, 0.0);
        }
        compat::PixelTransferi(compat::MAP_COLOR, 0);

        for unit in (0..get(compat::MAX_TEXTURE_UNITS)).rev() {
            gl::ActiveTexture(gl::TEXTURE0 + unit);
            for target in [gl::TEXTURE_1D, gl::TEXTURE_2D, gl::TEXTURE_3D, gl::TEXTURE_CUBE_MAP] {
                gl::Disable(target);
            }
            if extras.rectangle_textures {
                gl::Disable(gl::TEXTURE_RECTANGLE);
            }
        }
        // The loop ran backwards, so unit 0 is now active. Fixed-function drawing uses that unit.
        for axis in compat::TEXTURE_GEN_S..=compat::TEXTURE_GEN_Q {
            gl::Disable(axis);
        }
        compat::TexEnvi(compat::TEXTURE_ENV, compat::TEXTURE_ENV_MODE, compat::MODULATE as i32);
        compat::MatrixMode(gl::TEXTURE);
        compat::LoadIdentity();

        for capability in [
            gl::COLOR_LOGIC_OP,
            gl::CULL_FACE,
            gl::DEPTH_TEST,
            gl::DITHER,
            gl::LINE_SMOOTH,
            gl::MULTISAMPLE,
            gl::POLYGON_SMOOTH,
            gl::SCISSOR_TEST,
            gl::STENCIL_TEST,
            compat::ALPHA_TEST,
            compat::COLOR_SUM,
            compat::FOG,
            compat::LIGHTING,
            compat::LINE_STIPPLE,
            compat::POINT_SMOOTH,
            compat::POLYGON_STIPPLE,
        ] {
            gl::Disable(capability);
        }
        for plane in 0..get(compat::MAX_CLIP_PLANES) {
            gl::Disable(compat::CLIP_PLANE0 + plane);
        }
        if extras.assembly_programs {
            gl::Disable(VERTEX_PROGRAM_ARB);
            gl::Disable(FRAGMENT_PROGRAM_ARB);
        }
        if extras.color_clamp {
            gl::ClampColor(CLAMP_FRAGMENT_COLOR, gl::FIXED_ONLY);
            gl::ClampColor(gl::CLAMP_READ_COLOR, gl::FIXED_ONLY);
        }
        gl::ColorMask(gl::TRUE, gl::TRUE, gl::TRUE, gl::TRUE);
        gl::PolygonMode(gl::FRONT_AND_BACK, gl::FILL);
        gl::BlendEquation(gl::FUNC_ADD);
        // Without these two, a shader's `gl_PointSize` and `gl_PointCoord` are ignored.
        gl::Enable(gl::VERTEX_PROGRAM_POINT_SIZE);
        gl::Enable(compat::POINT_SPRITE);
        gl::PointParameteri(gl::POINT_SPRITE_COORD_ORIGIN, gl::UPPER_LEFT as i32);
        gl::PointParameterfv(compat::POINT_DISTANCE_ATTENUATION, [1.0, 0.0, 0.0].as_ptr());
        compat::ShadeModel(compat::SMOOTH);
    }
}
