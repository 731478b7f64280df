//! Loading GL, and finding out what the context really is.

use super::compat;
use gl::types::GLenum;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::NonNull;
use std::sync::Once;

/// A GL driver's name, version and limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DriverInfo {
    /// `GL_VENDOR`.
    pub vendor: String,
    /// `GL_RENDERER`.
    pub renderer: String,
    /// `GL_VERSION`.
    pub version: String,
    /// `GL_SHADING_LANGUAGE_VERSION`.
    pub shading_language: String,
    /// Whether shaders compile as GLSL ES 1.00. If not, the same sources compile as GLSL 1.20.
    pub glsl_es: bool,
    /// The longest side of a texture, in pixels.
    pub max_texture_size: u32,
    /// Whether it can draw into textures.
    pub render_targets: bool,
    /// Whether it has textures of 32-bit floats.
    pub float_targets: bool,
}

/// Which features beyond OpenGL 2.1 the context has. Most matter only because a host may have left them on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extras {
    pub(super) version: (u32, u32),
    pub(super) framebuffers: bool,
    pub(super) vertex_array_objects: bool,
    pub(super) samplers: bool,
    pub(super) divisors: bool,
    pub(super) pipelines: bool,
    pub(super) clip_control: bool,
    pub(super) srgb: bool,
    pub(super) depth_clamp: bool,
    pub(super) rectangle_textures: bool,
    pub(super) assembly_programs: bool,
    pub(super) color_clamp: bool,
    /// Whether a framebuffer can be stored top row first, with `GL_MESA_framebuffer_flip_y`.
    pub(super) flip_y: bool,
    /// Whether the driver is llvmpipe, Mesa's software renderer.
    pub(super) software: bool,
}

type GetString = unsafe extern "system" fn(GLenum) -> *mut c_char;

/// What a context offers: its version, and its extensions with spaces between them.
struct Support {
    version: (u32, u32),
    extensions: String,
}

impl Support {
    fn has(&self, extension: &str) -> bool {
        self.extensions.split(' ').any(|name| name == extension)
    }

    /// Whether the context has a feature that began as `extension`, and is part of OpenGL from
    /// version `core` on.
    fn since(&self, core: (u32, u32), extension: &str) -> bool {
        self.version >= core || self.has(extension)
    }
}

/// Loads the entry points of `gl` and `compat`, and describes the context. It refuses a context that has
/// no client arrays. The error gives only the cause, since the remedy depends on who made the context.
///
/// # Safety
/// A context is current, and `loader` returns its entry points or null.
pub(super) unsafe fn load(
    mut loader: impl FnMut(&CStr) -> *const c_void,
) -> Result<(DriverInfo, Extras), String> {
    // Loading happens once per process, so an unfit context must be turned away before it.
    let get_string = loader(c"glGetString");
    if get_string.is_null() {
        return Err("the loader has no glGetString".to_owned());
    }
    // SAFETY: the loader returned glGetString, which has this signature.
    let get_string = unsafe { std::mem::transmute::<*const c_void, GetString>(get_string) };
    // SAFETY: the caller's promise.
    let version_text = unsafe { text(get_string, gl::VERSION) };
    let version = parse_version(&version_text)?;

    // A context that has dropped client arrays has dropped this query too.
    // SAFETY: the caller's promise.
    let extensions = unsafe { text(get_string, gl::EXTENSIONS) };
    if extensions.is_empty() {
        return Err(unfit(&format!(
            "a core-profile or forward-compatible context ({version_text})"
        )));
    }

    load_entry_points(loader)?;

    let support = Support { version, extensions };
    // SAFETY: the caller's promise, and the entry points are loaded now.
    unsafe {
        let renderer = text(get_string, gl::RENDERER);
        let extras = extras_of(&support, &renderer);
        let info = DriverInfo {
            vendor: text(get_string, gl::VENDOR),
            renderer,
            version: version_text,
            shading_language: text(get_string, gl::SHADING_LANGUAGE_VERSION),
            glsl_es: support.since((4, 1), "GL_ARB_ES2_compatibility"),
            max_texture_size: get(gl::MAX_TEXTURE_SIZE),
            render_targets: extras.framebuffers,
            float_targets: extras.framebuffers && support.since((3, 0), "GL_ARB_texture_float"),
        };
        Ok((info, extras))
    }
}

fn load_entry_points(mut loader: impl FnMut(&CStr) -> *const c_void) -> Result<(), String> {
    // `gl` and `compat` keep their pointers in `static mut`, which other threads may be reading.
    static LOADED: Once = Once::new();
    LOADED.call_once(|| {
        let mut by_name =
            |name: &str| CString::new(name).map_or(std::ptr::null(), |name| loader(&name));
        gl::load_with(&mut by_name);
        compat::load_with(&mut by_name);
    });

    let is_loaded = compat::PushClientAttrib::is_loaded()
        && gl::UseProgram::is_loaded()
        && gl::Clear::is_loaded();
    if !is_loaded {
        return Err("the loader lacks entry points of OpenGL 2.1".to_owned());
    }
    Ok(())
}

fn extras_of(support: &Support, renderer: &str) -> Extras {
    Extras {
        version: support.version,
        framebuffers: support.since((3, 0), "GL_ARB_framebuffer_object"),
        vertex_array_objects: support.since((3, 0), "GL_ARB_vertex_array_object"),
        samplers: support.since((3, 3), "GL_ARB_sampler_objects"),
        divisors: support.since((3, 3), "GL_ARB_instanced_arrays")
            && gl::VertexAttribDivisor::is_loaded(),
        pipelines: support.since((4, 1), "GL_ARB_separate_shader_objects"),
        clip_control: support.since((4, 5), "GL_ARB_clip_control"),
        srgb: support.since((3, 0), "GL_ARB_framebuffer_sRGB")
            || support.has("GL_EXT_framebuffer_sRGB"),
        depth_clamp: support.since((3, 2), "GL_ARB_depth_clamp"),
        rectangle_textures: support.since((3, 1), "GL_ARB_texture_rectangle"),
        assembly_programs: support.has("GL_ARB_vertex_program")
            && support.has("GL_ARB_fragment_program"),
        software: renderer.contains("llvmpipe"),
        flip_y: support.has("GL_MESA_framebuffer_flip_y") && gl::FramebufferParameteri::is_loaded(),
        color_clamp: support.since((3, 0), "GL_ARB_color_buffer_float")
            && gl::ClampColor::is_loaded(),
    }
}

/// `glGetString`. Returns an empty string if the driver returns null.
///
/// # Safety
/// `get_string` is the driver's `glGetString`.
unsafe fn text(get_string: GetString, name: GLenum) -> String {
    // SAFETY: the result is null or a terminated string that lives as long as the context.
    let text = unsafe { NonNull::new(get_string(name)).map(|it| CStr::from_ptr(it.as_ptr())) };
    text.unwrap_or_default().to_string_lossy().into_owned()
}

/// `glGetIntegerv` of one number.
///
/// # Safety
/// The context is current, and `name` is a query with a single value.
pub(super) unsafe fn get(name: GLenum) -> u32 {
    let mut value = 0;
    // SAFETY: the caller's promise.
    unsafe { gl::GetIntegerv(name, &mut value) };
    value.cast_unsigned()
}

fn unfit(what: &str) -> String {
    format!("this is {what}, which cannot draw the water")
}

fn parse_version(text: &str) -> Result<(u32, u32), String> {
    if text.is_empty() {
        return Err("no GL context is current".to_owned());
    }
    if text.starts_with("OpenGL ES") {
        return Err(unfit(&format!("an OpenGL ES context ({text})")));
    }
    let mut numbers = text.split(['.', ' ']).map(|number| number.parse().unwrap_or(0));
    let major = numbers.next().unwrap_or(0);
    let minor = numbers.next().unwrap_or(0);
    if (major, minor) < (2, 1) {
        return Err(unfit(&format!("OpenGL {text}")));
    }
    Ok((major, minor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_desktop_gl_from_2_1_passes() {
        assert_eq!(parse_version("4.5 (Compatibility Profile) Mesa 22.3.6").unwrap(), (4, 5));
        assert_eq!(parse_version("2.1 Metal - 88").unwrap(), (2, 1));
        for unfit in ["", "1.1.0", "OpenGL ES 3.2 Mesa", "OpenGL ES-CM 1.1"] {
            assert!(parse_version(unfit).unwrap_err().contains(unfit));
        }
    }
}
