//! Compiling and linking a [`Program`] in the dialect that the driver has.

use super::{Attribute, Program};
use crate::error::{Error, Result};
use gl::types::{GLchar, GLenum, GLint, GLsizei, GLuint};
use std::collections::HashMap;
use std::ffi::CString;

// The desktop engine computes in 32 bits, and on some drivers `mediump` and the samplers' default
// `lowp` really are 16. `#line` names the next line in GLSL ES, but its own in GLSL 1.20.
const GLSL_ES: &str = "#version 100\nprecision highp float;\nprecision highp int;\n\
    precision highp sampler2D;\n#line 1\n";
const GLSL_120: &str = "#version 120\n#define lowp\n#define mediump\n#define highp\n#line 0\n";

pub(super) struct Linked {
    pub(super) name: GLuint,
    locations: HashMap<&'static str, GLint>,
}

impl Linked {
    /// # Safety
    /// The context is current.
    pub(super) unsafe fn new(program: &Program, glsl_es: bool) -> Result<Self> {
        let prelude = if glsl_es { GLSL_ES } else { GLSL_120 };
        // SAFETY: the caller's promise; the attribute names are terminated.
        unsafe {
            let name = gl::CreateProgram();
            for (attribute, spelling) in Attribute::ALL {
                gl::BindAttribLocation(name, attribute as GLuint, spelling.as_ptr());
            }
            let built = attach(name, gl::VERTEX_SHADER, [prelude, program.vertex])
                .map_err(|log| ("its vertex shader", log))
                .and_then(|()| {
                    attach(name, gl::FRAGMENT_SHADER, [prelude, program.fragment])
                        .map_err(|log| ("its fragment shader", log))
                })
                .and_then(|()| {
                    gl::LinkProgram(name);
                    verdict(name, gl::LINK_STATUS, gl::GetProgramiv, gl::GetProgramInfoLog)
                        .map_err(|log| ("linking", log))
                });
            if let Err((stage, log)) = built {
                gl::DeleteProgram(name);
                return Err(Error::Shader { program: program.name, stage, log });
            }
            Ok(Self { name, locations: HashMap::new() })
        }
    }

    /// A uniform's location, or -1, which GL ignores, if the program does not use it.
    ///
    /// # Safety
    /// The context is current.
    pub(super) unsafe fn location(&mut self, uniform: &'static str) -> GLint {
        *self.locations.entry(uniform).or_insert_with(|| {
            // SAFETY: the caller's promise; the string is terminated and outlives the call.
            CString::new(uniform)
                .map_or(-1, |text| unsafe { gl::GetUniformLocation(self.name, text.as_ptr()) })
        })
    }
}

unsafe fn attach(program: GLuint, kind: GLenum, sources: [&str; 2]) -> Result<(), String> {
    let pointers = sources.map(|source| source.as_ptr().cast::<GLchar>());
    let lengths = sources.map(|source| GLint::try_from(source.len()).unwrap_or(0));
    // SAFETY: the context is current, and both arrays describe the two strings.
    unsafe {
        let shader = gl::CreateShader(kind);
        gl::ShaderSource(shader, 2, pointers.as_ptr(), lengths.as_ptr());
        gl::CompileShader(shader);
        let compiled = verdict(shader, gl::COMPILE_STATUS, gl::GetShaderiv, gl::GetShaderInfoLog);
        gl::AttachShader(program, shader);
        // Attached, it lasts as long as the program and no longer.
        gl::DeleteShader(shader);
        compiled
    }
}

/// The driver's log, if `status` of the shader or program says that it failed.
unsafe fn verdict(
    object: GLuint,
    status: GLenum,
    get: unsafe fn(GLuint, GLenum, *mut GLint),
    get_log: unsafe fn(GLuint, GLsizei, *mut GLsizei, *mut GLchar),
) -> Result<(), String> {
    let (mut succeeded, mut length) = (0, 0);
    // SAFETY: the context is current, and the log gets a buffer of the length it is told.
    unsafe {
        get(object, status, &mut succeeded);
        if succeeded != 0 {
            return Ok(());
        }
        get(object, gl::INFO_LOG_LENGTH, &mut length);
        let mut log = vec![0_u8; length.max(1) as usize];
        get_log(object, log.len() as GLsizei, &mut length, log.as_mut_ptr().cast());
        Err(String::from_utf8_lossy(&log).trim_end_matches(['\0', '\n']).to_owned())
    }
}
