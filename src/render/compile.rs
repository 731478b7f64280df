//! Compiling and linking a [`Program`] in the dialect that the driver has.

use super::arrays::Attribute;
use super::built_ins::BuiltIn;
use super::glsl::{self, Declarations, ES_100, GLSL_120};
use super::program::{Program, Source, Uniform};
use super::uniforms::{self, Active, Variable};
use crate::base::{Error, Result, one_line};
use gl::types::{GLchar, GLenum, GLint, GLsizei, GLuint};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

/// What follows the driver's log, for someone who has tried a shader from another engine.
const ADVICE: &str = "Shaders here are written as for a cocos2d-x 3 sprite. One from elsewhere, such as Shadertoy, must be adapted:
- `void main()` sets `gl_FragColor`.
- It can read `varying vec2 v_texCoord` (t = 0 is the top) and `varying vec4 v_fragmentColor`.
- The image is `texture2D(CC_Texture0, ...)`, and the time in seconds is `CC_Time.y`.
- A varying is read-only. Copy a varying into a variable to change it.
- Any other varying needs a vertex shader of your own, which a scene file names as `vertex_shader`.";

/// A program that the driver has compiled and linked, and what is known about its uniforms.
#[derive(Debug)]
pub(super) struct Linked {
    pub(super) name: GLuint,
    /// Weak references to the vertex and fragment source, if the program owns them. They tell
    /// when the program can be freed, and keep the addresses that identify it from being reused.
    pub(super) owners: [Option<Weak<str>>; 2],
    pub(super) active: Arc<[Active]>,
    pub(super) built_ins: Vec<BuiltIn>,
    /// The names that nodes have set, so that each is looked up and spell-checked only once.
    places: HashMap<Box<str>, Place>,
    /// What errors and warnings call the program.
    title: String,
    /// The uniforms that the source declares. With `words`, this distinguishes a uniform that
    /// the compiler has dropped from a misspelt one.
    declared: Declarations,
    /// Every word in the two shaders, outside comments.
    words: HashSet<String>,
    /// The warnings that have already been printed.
    warnings: HashSet<String>,
    /// The attributes that the shader reads but no node can supply. Emptied once they have been reported.
    unknown_attributes: Vec<String>,
}

/// A uniform's location and type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// -1, which GL ignores, if the program does not use the uniform.
    pub(super) location: GLint,
    kind: Option<uniforms::Type>,
}

/// The step of building a program that the driver refused.
#[derive(Clone, Copy)]
enum Step {
    VertexShader,
    FragmentShader,
    Linking,
}

struct Failure {
    step: Step,
    /// The driver's info log.
    log: String,
}

impl Linked {
    /// # Safety
    /// The context is current.
    pub(super) unsafe fn new(program: &Program<impl Source>, glsl_es: bool) -> Result<Self> {
        let vertex = program.vertex.as_ref();
        let fragment = program.fragment.as_ref();
        // SAFETY: the caller's promise.
        let linked = unsafe { link_in_best_dialect(vertex, fragment, glsl_es) };
        let name = linked.map_err(|failure| explain(program, failure))?;

        let code = [vertex, fragment].map(glsl::without_comments).join("\n");
        // SAFETY: the caller's promise.
        let active = unsafe { uniforms::active(name) };
        Ok(Self {
            name,
            owners: [&program.vertex, &program.fragment].map(|source| source.owner()),
            built_ins: active.iter().filter_map(BuiltIn::of).collect(),
            active: active.into(),
            places: HashMap::new(),
            title: program.name.as_ref().to_owned(),
            declared: program.uniforms(),
            words: glsl::words(&code).map(String::from).collect(),
            warnings: HashSet::new(),
            // SAFETY: the caller's promise.
            unknown_attributes: unsafe { unknown_attributes(name) },
        })
    }

    /// Calls `report` once for each attribute that no node can supply. GL itself reports no
    /// error for such an attribute, and reads a constant.
    pub(super) fn report_attributes(&mut self, report: impl Fn(Error)) {
        for name in std::mem::take(&mut self.unknown_attributes) {
            report(self.blame(crate::base::unknown("attribute", &name, given_attributes())));
        }
    }

    /// Finds the uniform `name`, and checks that it can hold `given`: a list of numbers, or `None` for
    /// an image. Returns `None` for a uniform that is declared but unused, which the compiler drops.
    pub(super) fn find(&self, name: &str, given: Option<&[f32]>) -> Result<Option<&Active>> {
        let Some(active) = self.active.iter().find(|active| active.name == name) else {
            if self.was_dropped(name) {
                return Ok(None);
            }
            return Err(self.unknown(name).at(&self.title));
        };
        let kind = self.type_of(active)?;
        kind.check(name, active.is_array, given).map_err(|error| error.at(&self.title))?;
        Ok(Some(active))
    }

    /// Whether the compiler dropped `name` as unused: the driver does not list it, but the source has it.
    fn was_dropped(&self, name: &str) -> bool {
        let variable = stem(name);
        if !self.declared.contains_key(variable) {
            return false;
        }

        // If a variable is in use, the only parts of it that the driver drops are unused struct members.
        let is_used = self.active.iter().any(|active| stem(&active.name) == variable);
        let is_member = name.contains('.');
        if is_used && !is_member {
            return false;
        }

        // Each part of the name must be an index, or a word of the source.
        glsl::words(name).all(|word| word.parse::<u32>().is_ok() || self.words.contains(word))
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

    /// Returns the uniform's location and type, and caches them. If the name is misspelt, the
    /// first lookup calls `report`.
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

    /// Makes the error for an unknown uniform. It suggests the `CC_` uniforms for a name that
    /// starts with `CC_`, and the shader's own uniforms for any other name.
    fn unknown(&self, uniform: &str) -> Error {
        let names = self.active.iter().map(|active| &*active.name);
        let alike = names.filter(|name| name.starts_with("CC_") == uniform.starts_with("CC_"));
        crate::base::unknown("uniform", uniform, alike)
    }
}

fn given_attributes() -> [&'static str; 3] {
    Attribute::ALL.map(|(_, name)| name.to_str().unwrap_or_default())
}

/// Returns the attributes that the program reads, other than cocos2d's three and GL's own.
///
/// # Safety
/// The context is current, and `program` is linked in it.
unsafe fn unknown_attributes(program: GLuint) -> Vec<String> {
    // SAFETY: the caller's promise.
    let used = unsafe { uniforms::variables(program, gl::ACTIVE_ATTRIBUTES, gl::GetActiveAttrib) };
    let mut unknown = Vec::new();
    for Variable { name, .. } in used {
        if !given_attributes().contains(&name.as_str()) && !name.starts_with("gl_") {
            unknown.push(name);
        }
    }
    unknown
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

/// The error for a user: it names the file at fault, and says what a shader must look like.
fn explain(program: &Program<impl Source>, failure: Failure) -> Error {
    let vertex = program.vertex_name.as_ref();
    let fragment = program.name.as_ref();
    let file = match failure.step {
        Step::VertexShader => vertex.to_owned(),
        Step::Linking if vertex != fragment => format!("{vertex} and {fragment}"),
        Step::FragmentShader | Step::Linking => fragment.to_owned(),
    };
    let stage = match failure.step {
        Step::VertexShader => "its vertex shader",
        Step::FragmentShader => "its fragment shader",
        Step::Linking => "linking",
    };
    let program = one_line(file);
    let log = format!("{}\n{ADVICE}", with_file_name(&failure.log, &program));
    Error::Shader { log, program, stage }
}

/// Links the shaders as GLSL ES 1.00 if possible, and otherwise as GLSL 1.20. The fallback is needed
/// because some drivers have faulty GLSL ES support, and a shader from a desktop game may need GLSL 1.20.
unsafe fn link_in_best_dialect(
    vertex: &str,
    fragment: &str,
    has_es: bool,
) -> Result<GLuint, Failure> {
    // SAFETY: the context is current.
    unsafe {
        if !has_es || asks_for_desktop(vertex) || asks_for_desktop(fragment) {
            return link_as(GLSL_120, vertex, fragment);
        }
        let es_failure = match link_as(ES_100, vertex, fragment) {
            Ok(name) => return Ok(name),
            Err(failure) => failure,
        };
        // GLSL 1.20 allows more, so its errors are the real faults in the shader. But if it
        // lacks an extension, the GLSL ES error is the useful one.
        match link_as(GLSL_120, vertex, fragment) {
            Err(failure) if failure.log.contains("extension") => Err(es_failure),
            outcome => outcome,
        }
    }
}

/// Returns the version that a shader requires. GLSL ES 1.00 gives `None`, since such a shader
/// may be compiled in either dialect.
fn own_version(source: &str) -> Option<String> {
    glsl::version(source).filter(|version| version != ES_100)
}

fn asks_for_desktop(source: &str) -> bool {
    own_version(source).is_some_and(|version| !version.ends_with("es"))
}

/// Compiles and links the shaders. `usual` is the GLSL version for a shader that requires none.
unsafe fn link_as(usual: &str, vertex: &str, fragment: &str) -> Result<GLuint, Failure> {
    let vertex_version = own_version(vertex);
    let fragment_version = own_version(fragment);
    let vertex = match (vertex_version.as_deref(), fragment_version.as_deref()) {
        // GLSL ES links only shaders of one version, so a vertex shader that requires none gets
        // the fragment shader's.
        (None, Some(es)) if es.ends_with("es") => {
            let words = "#define attribute in\n#define varying out\n#line 1\n";
            glsl::complete(&format!("{words}{vertex}"), es)
        }
        (version, _) => glsl::complete(vertex, version.unwrap_or(usual)),
    };
    let fragment = glsl::complete(fragment, fragment_version.as_deref().unwrap_or(usual));

    // SAFETY: the context is current.
    unsafe {
        let name = gl::CreateProgram();
        if let Err(failure) = build(name, &vertex, &fragment) {
            gl::DeleteProgram(name);
            return Err(failure);
        }
        Ok(name)
    }
}

/// Compiles two complete shaders, and links them into an empty program.
unsafe fn build(program: GLuint, vertex: &str, fragment: &str) -> Result<(), Failure> {
    // SAFETY: the context is current, and the attribute names are terminated.
    unsafe {
        for (attribute, spelling) in Attribute::ALL {
            gl::BindAttribLocation(program, attribute as GLuint, spelling.as_ptr());
        }
        attach(program, gl::VERTEX_SHADER, vertex)
            .map_err(|log| Failure { step: Step::VertexShader, log })?;
        attach(program, gl::FRAGMENT_SHADER, fragment)
            .map_err(|log| Failure { step: Step::FragmentShader, log })?;
        gl::LinkProgram(program);
        verdict(program, gl::LINK_STATUS, gl::GetProgramiv, gl::GetProgramInfoLog)
            .map_err(|log| Failure { step: Step::Linking, log })
    }
}

/// Puts `name` in place of the 0 that drivers use for the source in a log. Mesa writes
/// `0:4(20)`, Apple and AMD `ERROR: 0:4:`, and NVIDIA `0(4)`.
fn with_file_name(log: &str, name: &str) -> String {
    let mut lines = Vec::new();
    for line in log.lines() {
        match line.trim_start_matches("ERROR: ").strip_prefix('0') {
            Some(rest) if rest.starts_with([':', '(']) => lines.push(format!("{name}{rest}")),
            _ => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

unsafe fn attach(program: GLuint, kind: GLenum, source: &str) -> Result<(), String> {
    let pointer = source.as_ptr().cast::<GLchar>();
    let length = GLint::try_from(source.len()).unwrap_or(0);
    // SAFETY: the context is current, and the pointer and the length describe the one string.
    unsafe {
        let shader = gl::CreateShader(kind);
        gl::ShaderSource(shader, 1, &pointer, &length);
        gl::CompileShader(shader);
        let compiled = verdict(shader, gl::COMPILE_STATUS, gl::GetShaderiv, gl::GetShaderInfoLog);
        gl::AttachShader(program, shader);
        // The shader is attached, so GL delays deleting it until the program is deleted.
        gl::DeleteShader(shader);
        compiled
    }
}

/// Queries `status` of a shader or program. If it says that the step failed, the error is the driver's log.
unsafe fn verdict(
    object: GLuint,
    status: GLenum,
    get: unsafe fn(GLuint, GLenum, *mut GLint),
    get_log: unsafe fn(GLuint, GLsizei, *mut GLsizei, *mut GLchar),
) -> Result<(), String> {
    let mut succeeded = 0;
    let mut length = 0;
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
