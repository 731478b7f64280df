//! Compiling and linking a [`Program`] in the dialect that the driver has.

use super::glsl::{self, Dialect};
use super::{Attribute, Program, Source};
use crate::error::{Error, Result};
use gl::types::{GLchar, GLenum, GLint, GLsizei, GLuint};
use std::collections::HashMap;
use std::ffi::CString;
use std::io::Write;
use std::sync::Weak;

pub(super) struct Linked {
    pub(super) name: GLuint,
    /// For a program that owns its source. It also keeps the source's address from being reused.
    pub(super) owner: Option<Weak<str>>,
    locations: HashMap<Box<str>, GLint>,
    title: String,
    declared: Vec<(String, String)>,
}

impl Linked {
    /// Some drivers offer GLSL ES and then stumble over it, and a shader from a desktop game may
    /// need GLSL 1.20, so that is tried next.
    ///
    /// # Safety
    /// The context is current.
    pub(super) unsafe fn new(program: &Program<impl Source>, glsl_es: bool) -> Result<Self> {
        // SAFETY: the caller's promise.
        let link = |dialect| unsafe { link(program, dialect) };
        let linked = if glsl_es {
            link(Dialect::Es100).or_else(|first| link(Dialect::Glsl120).map_err(|_| first))
        } else {
            link(Dialect::Glsl120)
        };
        let title = program.name.as_ref();
        let name = linked.map_err(|(stage, log)| match program.name.as_static() {
            Some(program) => Error::Shader { program, stage, log },
            None => {
                Error::Shader { program: "", stage, log: with_file_name(&log, title) }.at(title)
            }
        })?;
        let (owner, declared) = (program.fragment.owner(), program.uniforms());
        Ok(Self { name, owner, locations: HashMap::new(), title: title.to_owned(), declared })
    }

    /// A uniform's location, or -1, which GL ignores, if the program does not use it.
    ///
    /// # Safety
    /// The context is current.
    pub(super) unsafe fn location(&mut self, uniform: &str) -> GLint {
        if let Some(&location) = self.locations.get(uniform) {
            return location;
        }
        // SAFETY: the caller's promise; the string is terminated and outlives the call.
        let location = CString::new(uniform)
            .map_or(-1, |text| unsafe { gl::GetUniformLocation(self.name, text.as_ptr()) });
        // A compiler drops a uniform that is declared and not used, which is no mistake.
        let stem = uniform.split(['[', '.']).next().unwrap_or(uniform);
        let is_known = location >= 0
            || stem.starts_with("CC_")
            || self.declared.iter().any(|(name, _)| name == stem);
        if cfg!(debug_assertions) && !is_known {
            let warning = format!("program {:?} declares no uniform {uniform:?}", self.title);
            // If this fails, there is nowhere left to say so.
            let _ = writeln!(std::io::stderr(), "cocos-water: warning: {warning}");
        }
        self.locations.insert(uniform.into(), location);
        location
    }
}

/// On failure, the stage and the driver's log.
unsafe fn link(
    program: &Program<impl Source>,
    dialect: Dialect,
) -> Result<GLuint, (&'static str, String)> {
    let [vertex, fragment] =
        [&program.vertex, &program.fragment].map(|text| glsl::complete(text.as_ref(), dialect));
    // SAFETY: the context is current, and the attribute names are terminated.
    unsafe {
        let name = gl::CreateProgram();
        for (attribute, spelling) in Attribute::ALL {
            gl::BindAttribLocation(name, attribute as GLuint, spelling.as_ptr());
        }
        let build = || {
            attach(name, gl::VERTEX_SHADER, &vertex).map_err(|log| ("its vertex shader", log))?;
            attach(name, gl::FRAGMENT_SHADER, &fragment)
                .map_err(|log| ("its fragment shader", log))?;
            gl::LinkProgram(name);
            verdict(name, gl::LINK_STATUS, gl::GetProgramiv, gl::GetProgramInfoLog)
                .map_err(|log| ("linking", log))
        };
        build().map(|()| name).inspect_err(|_| gl::DeleteProgram(name))
    }
}

/// Drivers call the source 0: Mesa writes `0:4(20)`, Apple and AMD `ERROR: 0:4:`, and NVIDIA `0(4)`.
fn with_file_name(log: &str, name: &str) -> String {
    let name = crate::error::one_line(name);
    let rename = |line: &str| match line.trim_start_matches("ERROR: ").strip_prefix('0') {
        Some(rest) if rest.starts_with([':', '(']) => format!("{name}{rest}"),
        _ => line.to_owned(),
    };
    log.lines().map(rename).collect::<Vec<_>>().join("\n")
}

unsafe fn attach(program: GLuint, kind: GLenum, source: &str) -> Result<(), String> {
    let (pointer, length) =
        (source.as_ptr().cast::<GLchar>(), GLint::try_from(source.len()).unwrap_or(0));
    // SAFETY: the context is current, and the pointer and the length describe the one string.
    unsafe {
        let shader = gl::CreateShader(kind);
        gl::ShaderSource(shader, 1, &pointer, &length);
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
