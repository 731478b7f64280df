//! Compiling and linking a [`Program`] in the dialect that the driver has.

use super::arrays::Attribute;
use super::built_ins::BuiltIn;
use super::glsl::{self, Declarations, ES_100, GLSL_120};
use super::program::{Program, Source, Uniform};
use super::uniforms::{self, Active};
use crate::base::{Error, Result, one_line};
use gl::types::{GLchar, GLenum, GLint, GLsizei, GLuint};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

const VERTEX: &str = "its vertex shader";
const LINKING: &str = "linking";
const ADVICE: &str = "A shader here is one for a cocos2d-x 3 sprite, so port any other, such as Shadertoy's: \
    `void main()` sets `gl_FragColor` from `varying vec2 v_texCoord` (t = 0 is the top), `varying vec4 v_fragmentColor`, \
    `texture2D(CC_Texture0, ...)` and the seconds in `CC_Time.y`. Copy a varying to change it; any other needs a `vertex_shader`.";

#[derive(Debug)]
pub(super) struct Linked {
    pub(super) name: GLuint,
    /// For a program that owns its source. It also keeps the source's address from being reused.
    pub(super) owners: [Option<Weak<str>>; 2],
    pub(super) active: Arc<[Active]>,
    pub(super) built_ins: Vec<BuiltIn>,
    /// The names that nodes have set, so that each is looked up and spell-checked only once.
    places: HashMap<Box<str>, Place>,
    title: String,
    /// With `words`, it tells a uniform that the compiler has dropped from a misspelt one.
    declared: Declarations,
    words: HashSet<String>,
    warnings: HashSet<String>,
}

/// Where a value goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// -1, which GL ignores, if the program does not use the uniform.
    pub(super) location: GLint,
    kind: Option<uniforms::Type>,
}

impl Linked {
    /// Some drivers offer GLSL ES and then stumble over it, and a shader from a desktop game may
    /// need GLSL 1.20, so that is tried next.
    ///
    /// # Safety
    /// The context is current.
    pub(super) unsafe fn new(program: &Program<impl Source>, glsl_es: bool) -> Result<Self> {
        let sources = [&program.vertex, &program.fragment];
        let asked = sources.map(|source| glsl::version(source.as_ref()).filter(|it| it != ES_100));
        let link = |usual| {
            let [vertex, fragment] = [0, 1].map(|stage| asked[stage].as_deref());
            let vertex = match (vertex, fragment) {
                // GLSL ES links only one version, so a vertex shader that names none follows.
                (None, Some(es)) if es.ends_with("es") => {
                    let words = "#define attribute in\n#define varying out\n#line 1\n";
                    glsl::complete(&format!("{words}{}", program.vertex.as_ref()), es)
                }
                _ => glsl::complete(program.vertex.as_ref(), vertex.unwrap_or(usual)),
            };
            let fragment = glsl::complete(program.fragment.as_ref(), fragment.unwrap_or(usual));
            // SAFETY: the caller's promise.
            unsafe { link([vertex, fragment]) }
        };
        let linked = if glsl_es && asked.iter().flatten().all(|it| it.ends_with("es")) {
            // GLSL 1.20 allows more, so it finds only true faults, unless it lacks an extension.
            link(ES_100).or_else(|es| {
                link(GLSL_120).map_err(|it| if it.1.contains("extension") { es } else { it })
            })
        } else {
            link(GLSL_120)
        };
        let name = linked.map_err(|(stage, log)| failure(program, stage, log))?;
        let code = sources.map(|source| glsl::without_comments(source.as_ref())).join("\n");
        // SAFETY: the caller's promise.
        let active = unsafe { uniforms::active(name) };
        let mut this = Self {
            name,
            owners: sources.map(|source| source.owner()),
            built_ins: active.iter().filter_map(BuiltIn::of).collect(),
            active: active.into(),
            places: HashMap::new(),
            title: program.name.as_ref().to_owned(),
            declared: program.uniforms(),
            words: glsl::words(&code).map(String::from).collect(),
            warnings: HashSet::new(),
        };
        // SAFETY: the caller's promise.
        let attributes =
            unsafe { uniforms::variables(name, gl::ACTIVE_ATTRIBUTES, gl::GetActiveAttrib) };
        for (attribute, ..) in attributes {
            let is_given = Attribute::ALL.iter().any(|(_, known)| known.to_str() == Ok(&attribute));
            if !is_given && !attribute.starts_with("gl_") {
                this.warn(format!("reads the attribute {attribute:?}, which no node gives"));
            }
        }
        Ok(this)
    }

    /// The uniform that takes these numbers, or with `None` an image. A compiler drops a uniform that
    /// is declared and not used, which is no mistake.
    pub(super) fn find(&self, name: &str, given: Option<&[f32]>) -> Result<Option<&Active>> {
        let Some(active) = self.active.iter().find(|active| active.name == name) else {
            // The driver also drops the members of a struct one by one.
            let is_used = self.active.iter().any(|active| stem(&active.name) == stem(name));
            let is_known = |word: &str| word.parse::<u32>().is_ok() || self.words.contains(word);
            if self.declared.contains_key(stem(name))
                && (!is_used || name.contains('.'))
                && glsl::words(name).all(is_known)
            {
                return Ok(None);
            }
            return Err(self.unknown(name).at(&self.title));
        };
        let checked = self.type_of(active)?.check(name, active.is_array, given);
        checked.map(|()| Some(active)).map_err(|error| error.at(&self.title))
    }

    pub(super) fn type_of(&self, Active { name, kind, .. }: &Active) -> Result<uniforms::Type> {
        const SETTABLE: &str = "only numbers, vectors, matrices and `sampler2D` can";
        kind.ok_or_else(|| invalid!("`{name}` cannot be set: {SETTABLE}").at(&self.title))
    }

    /// Prints each warning once.
    pub(super) fn warn(&mut self, problem: String) {
        if !self.warnings.contains(&problem) {
            crate::base::warn(format_args!("program {:?} {problem}", self.title));
            self.warnings.insert(problem);
        }
    }

    /// The first time that a name turns out to be misspelt, `report` is told so.
    ///
    /// # Safety
    /// The context is current.
    pub(super) unsafe fn place_of(&mut self, uniform: &str, report: impl FnOnce(Error)) -> Place {
        if let Some(&place) = self.places.get(uniform) {
            return place;
        }
        // SAFETY: the caller's promise.
        let location = unsafe { uniforms::location(self.name, uniform) };
        // The compiler drops a uniform that is declared and not used, which is no mistake.
        let is_declared = self.declared.contains_key(stem(uniform)) || glsl::is_built_in(uniform);
        if location < 0 && !is_declared {
            report(self.blame(self.unknown(uniform)));
        }

        let active =
            self.active.iter().find(|it| without_index(&it.name) == without_index(uniform));
        let place = Place { location, kind: active.and_then(|active| active.kind) };
        self.places.insert(uniform.into(), place);
        place
    }

    /// Refuses a value of the wrong type.
    pub(super) fn check(&self, uniform: &str, place: Place, value: Uniform) -> Result<()> {
        let Some(kind) = place.kind else { return Ok(()) };
        kind.check_value(uniform, value).map_err(|error| self.blame(error))
    }

    fn blame(&self, error: Error) -> Error {
        error.at(format_args!("program `{}`", self.title))
    }

    /// Offers the engine's names for one that looks like them, and else the shader's own.
    fn unknown(&self, uniform: &str) -> Error {
        let names = self.active.iter().map(|active| &*active.name);
        let alike = names.filter(|name| name.starts_with("CC_") == uniform.starts_with("CC_"));
        crate::base::unknown("uniform", uniform, alike)
    }
}

/// The array that a name such as `u_weights[2]` is an element of.
fn without_index(name: &str) -> &str {
    match name.rsplit_once('[') {
        Some((array, _)) if name.ends_with(']') => array,
        _ => name,
    }
}

/// The variable that a name such as `u_lights[1].color` is a part of.
fn stem(name: &str) -> &str {
    name.split(['[', '.']).next().unwrap_or(name)
}

fn failure(program: &Program<impl Source>, stage: &'static str, log: String) -> Error {
    let file = match (stage, program.vertex_name.as_ref(), program.name.as_ref()) {
        (VERTEX, vertex, _) => vertex.to_owned(),
        (LINKING, vertex, fragment) if vertex != fragment => format!("{vertex} and {fragment}"),
        (.., fragment) => fragment.to_owned(),
    };
    let program = one_line(file);
    Error::Shader { log: format!("{}\n{ADVICE}", with_file_name(&log, &program)), program, stage }
}

/// On failure, the stage and the driver's log.
unsafe fn link([vertex, fragment]: [String; 2]) -> Result<GLuint, (&'static str, String)> {
    // SAFETY: the context is current, and the attribute names are terminated.
    unsafe {
        let name = gl::CreateProgram();
        for (attribute, spelling) in Attribute::ALL {
            gl::BindAttribLocation(name, attribute as GLuint, spelling.as_ptr());
        }
        let build = || {
            attach(name, gl::VERTEX_SHADER, &vertex).map_err(|log| (VERTEX, log))?;
            attach(name, gl::FRAGMENT_SHADER, &fragment)
                .map_err(|log| ("its fragment shader", log))?;
            gl::LinkProgram(name);
            verdict(name, gl::LINK_STATUS, gl::GetProgramiv, gl::GetProgramInfoLog)
                .map_err(|log| (LINKING, log))
        };
        build().map(|()| name).inspect_err(|_| gl::DeleteProgram(name))
    }
}

/// Drivers call the source 0: Mesa writes `0:4(20)`, Apple and AMD `ERROR: 0:4:`, and NVIDIA `0(4)`.
fn with_file_name(log: &str, name: &str) -> String {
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
