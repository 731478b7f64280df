//! The GL objects of one context, made on first use. Nothing else holds a GL name, which is why a
//! scene survives the loss of its context.

use super::compile::Linked;
use super::driver::{DriverInfo, Extras};
use super::host_state::TEXTURE_UNITS;
use super::program::{Program, Source};
use crate::base::{Content, Error, Result, Storage, TargetFormat, Texture, Wrap};
use gl::types::{GLenum, GLint, GLsizei, GLuint};
use gl::{RGBA, UNSIGNED_BYTE};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

/// Two textures with the same key share one copy in the driver.
#[derive(Debug, PartialEq, Eq, Hash)]
struct TextureKey {
    identity: usize,
    padded_size: [u32; 2],
    /// The texture's `nearest` and `wrap` settings. Without sampler objects, each combination of them needs
    /// its own copy of the picture. `None` if the driver has samplers, or the texture is a render target.
    look: Option<(bool, [Wrap; 2])>,
}

/// A texture in the driver.
#[derive(Clone, Copy, Debug)]
pub(super) struct Names {
    pub(super) texture: GLuint,
    /// 0 unless it is a render target.
    pub(super) framebuffer: GLuint,
    /// The size in pixels, including any padding. A render target's size can change; see
    /// [`Objects::resize_target`].
    pub(super) size: [u32; 2],
    /// The version of the pixels that was last uploaded, or `None` before the first upload.
    version: Option<u64>,
}

#[derive(Debug)]
pub(super) struct Objects {
    pub(super) info: DriverInfo,
    pub(super) extras: Extras,
    /// The weak reference keeps the storage's address, which is the texture's identity, from being reused.
    textures: HashMap<TextureKey, (Weak<Storage>, Names)>,
    /// The sampler object of each texture unit, or 0 until it is needed.
    samplers: [GLuint; TEXTURE_UNITS],
    pub(super) programs: HashMap<[usize; 4], Linked>,
}

// Every `unsafe fn` here needs the context current and in the state that `HostState` sets.
impl Objects {
    pub(super) fn new(info: DriverInfo, extras: Extras) -> Self {
        Self {
            info,
            extras,
            textures: HashMap::new(),
            samplers: [0; TEXTURE_UNITS],
            programs: HashMap::new(),
        }
    }

    pub(super) unsafe fn program(&mut self, program: &Program<impl Source>) -> Result<&mut Linked> {
        Ok(match self.programs.entry(program.identity()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                // SAFETY: the caller's promise.
                entry.insert(unsafe { Linked::new(program, self.info.glsl_es) }?)
            }
        })
    }

    /// Returns the texture's GL names, after creating it or uploading its pixels if needed.
    /// This may change the texture bound to the active unit.
    pub(super) unsafe fn texture(&mut self, texture: &Texture) -> Result<Names> {
        let (_, names) = match self.textures.entry(self.key_of(texture)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                check_supported(&self.info, texture)?;
                // SAFETY: the caller's promise.
                let names = unsafe { create(texture, texture.padded_size()) }?;
                entry.insert((Arc::downgrade(&texture.storage), names))
            }
        };
        // SAFETY: the caller's promise.
        unsafe { refresh(names, texture) };
        Ok(*names)
    }

    fn key_of(&self, texture: &Texture) -> TextureKey {
        let has_one_look = !self.extras.samplers && !texture.is_target();
        let look = has_one_look.then_some((texture.nearest, texture.wrap));
        TextureKey { identity: texture.identity(), padded_size: texture.padded_size(), look }
    }

    /// Resizes the driver's copy of a render target. If the size changes, the target's contents are cleared.
    pub(super) unsafe fn resize_target(&mut self, target: &Texture, size: [u32; 2]) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            let old = self.texture(target)?;
            if old.size != size {
                let new = create(target, size)?;
                self.textures.insert(self.key_of(target), (Arc::downgrade(&target.storage), new));
                delete(old);
            }
        }
        Ok(())
    }

    /// Sets a parameter of the texture bound to `unit`, which must be the active unit. Two
    /// units may read one texture with different parameters, so units after 0 use their own
    /// sampler objects if the driver has them.
    pub(super) unsafe fn set_parameter(&mut self, unit: usize, name: GLenum, value: GLenum) {
        // SAFETY: the caller's promise, and `extras` says that the driver has samplers.
        unsafe {
            if unit == 0 || !self.extras.samplers {
                gl::TexParameteri(gl::TEXTURE_2D, name, value as GLint);
                return;
            }
            if self.samplers[unit] == 0 {
                gl::GenSamplers(1, &mut self.samplers[unit]);
            }
            gl::BindSampler(unit as GLuint, self.samplers[unit]);
            gl::SamplerParameteri(self.samplers[unit], name, value as GLint);
        }
    }

    /// Frees the textures and programs that nothing refers to any more. With `everything`,
    /// frees all GL objects.
    pub(super) unsafe fn free(&mut self, everything: bool) {
        let programs = self.programs.extract_if(|_, linked| everything || is_orphan(linked));
        let textures = self.textures.extract_if(|_, (it, _)| everything || it.strong_count() == 0);
        // SAFETY: the caller's promise.
        unsafe {
            for (_, linked) in programs {
                gl::DeleteProgram(linked.name);
            }
            for (_, (_, names)) in textures {
                delete(names);
            }
            if everything && self.extras.samplers {
                gl::DeleteSamplers(TEXTURE_UNITS as GLsizei, self.samplers.as_ptr());
            }
        }
    }
}

/// Whether the source of either shader has been dropped.
fn is_orphan(linked: &Linked) -> bool {
    linked.owners.iter().flatten().any(|owner| owner.strong_count() == 0)
}

fn check_supported(info: &DriverInfo, texture: &Texture) -> Result<()> {
    let DriverInfo { renderer, max_texture_size: limit, .. } = info;
    let [width, height] = texture.padded_size();
    let problem = match texture.storage.content {
        _ if width.max(height) > *limit => &format!(
            "a picture or framebuffer of {width} x {height} pixels is past the driver's limit of {limit} a side"
        ),
        Content::Target(_) if !info.render_targets => {
            "the driver cannot draw into textures: it needs OpenGL 3.0 or GL_ARB_framebuffer_object"
        }
        Content::Target(TargetFormat::Rgba32F) if !info.float_targets => {
            "the driver has no float render targets: it needs OpenGL 3.0 or GL_ARB_texture_float"
        }
        _ => return Ok(()),
    };
    Err(Error::Driver(format!("{problem} ({renderer})")))
}

unsafe fn create(texture: &Texture, size: [u32; 2]) -> Result<Names> {
    let [width, height] = size.map(|side| side as GLsizei);
    let is_float = matches!(texture.storage.content, Content::Target(TargetFormat::Rgba32F));
    let format = if is_float { gl::RGBA32F } else { gl::RGBA8 } as GLint;

    // The picture is uploaded later and does not cover the padding, which must not hold garbage.
    let is_padded = texture.padded_size() != texture.size_in_pixels();
    let zeros = is_padded.then(|| vec![0_u8; 4 * width as usize * height as usize]);
    let pixels = zeros.as_ref().map_or(std::ptr::null(), |zeros| zeros.as_ptr().cast());
    let mut names = Names { texture: 0, framebuffer: 0, size, version: None };
    // SAFETY: `pixels` is null or holds width x height RGBA pixels, packed as the baseline has it.
    unsafe {
        gl::GenTextures(1, &mut names.texture);
        gl::BindTexture(gl::TEXTURE_2D, names.texture);
        gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MIN_FILTER, gl::NEAREST as GLint);
        gl::TexImage2D(gl::TEXTURE_2D, 0, format, width, height, 0, RGBA, UNSIGNED_BYTE, pixels);

        // Check the allocation by its width, because glGetError would swallow an error that the
        // host has yet to read.
        let mut allocated = 0;
        gl::GetTexLevelParameteriv(gl::TEXTURE_2D, 0, gl::TEXTURE_WIDTH, &mut allocated);
        if allocated == width && (!texture.is_target() || attach_framebuffer(&mut names)) {
            return Ok(names);
        }
        delete(names);
    }
    let kind = if is_float { "float render target" } else { "texture" };
    Err(Error::Driver(format!("the driver could not make a {kind} of {width} x {height} pixels")))
}

/// Uploads the latest pixels, unless the driver has them. Any padding lies to their right and below.
unsafe fn refresh(names: &mut Names, texture: &Texture) {
    let Content::Pixels(first) = &texture.storage.content else { return };
    let latest = texture.storage.latest();
    if names.version == Some(latest.version) {
        return;
    }
    names.version = Some(latest.version);

    let [width, height] = texture.size_in_pixels().map(|side| side as GLsizei);
    let pixels = if latest.version == 0 { first } else { &latest.pixels }.as_ptr().cast();
    // SAFETY: `Texture` has checked that they are width x height packed RGBA pixels.
    unsafe {
        gl::BindTexture(gl::TEXTURE_2D, names.texture);
        gl::TexSubImage2D(gl::TEXTURE_2D, 0, 0, 0, width, height, RGBA, UNSIGNED_BYTE, pixels);
    }
}

/// Gives the texture a framebuffer and clears it. Returns whether the driver can draw into it.
unsafe fn attach_framebuffer(names: &mut Names) -> bool {
    // SAFETY: the context is current and has framebuffer objects.
    unsafe {
        let previous = super::driver::get(gl::DRAW_FRAMEBUFFER_BINDING);
        gl::GenFramebuffers(1, &mut names.framebuffer);
        gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, names.framebuffer);
        gl::FramebufferTexture2D(
            gl::DRAW_FRAMEBUFFER,
            gl::COLOR_ATTACHMENT0,
            gl::TEXTURE_2D,
            names.texture,
            0,
        );
        let complete = gl::CheckFramebufferStatus(gl::DRAW_FRAMEBUFFER) == gl::FRAMEBUFFER_COMPLETE;
        if complete {
            gl::ClearColor(0.0, 0.0, 0.0, 0.0);
            // In a host's context the scissor test is on, and it would limit the clear to the
            // host's viewport.
            let scissor = gl::IsEnabled(gl::SCISSOR_TEST) != 0;
            gl::Disable(gl::SCISSOR_TEST);
            gl::Clear(gl::COLOR_BUFFER_BIT);
            if scissor {
                gl::Enable(gl::SCISSOR_TEST);
            }
        }
        gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, previous);
        complete
    }
}

unsafe fn delete(names: Names) {
    // SAFETY: the context that made these names is current.
    unsafe {
        if names.framebuffer != 0 {
            gl::DeleteFramebuffers(1, &names.framebuffer);
        }
        gl::DeleteTextures(1, &names.texture);
    }
}
