//! The types of uniforms, and what the driver says of those that a program uses.

use super::glsl::Declarations;
use super::program::Uniform;
use crate::base::Result;
use gl::types::{GLchar, GLenum, GLint, GLsizei, GLuint};
use std::ffi::CString;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Type {
    name: &'static str,
    pub(super) constant: GLenum,
    /// How many numbers one value has. A sampler has none.
    size: usize,
}

/// Calls the macro `$user` with a table of the uniform types. Each row has the GLSL name, the
/// GL constant, the count of numbers, the function that sets it and that function's number
/// type. A matrix's row ends with the function's `transpose` argument.
macro_rules! with_types {
    ($user:ident) => {
        $user! {
            float FLOAT 1 Uniform1fv f32;
            vec2 FLOAT_VEC2 2 Uniform2fv f32;
            vec3 FLOAT_VEC3 3 Uniform3fv f32;
            vec4 FLOAT_VEC4 4 Uniform4fv f32;
            int INT 1 Uniform1iv i32;
            ivec2 INT_VEC2 2 Uniform2iv i32;
            ivec3 INT_VEC3 3 Uniform3iv i32;
            ivec4 INT_VEC4 4 Uniform4iv i32;
            uint UNSIGNED_INT 1 Uniform1uiv u32;
            uvec2 UNSIGNED_INT_VEC2 2 Uniform2uiv u32;
            uvec3 UNSIGNED_INT_VEC3 3 Uniform3uiv u32;
            uvec4 UNSIGNED_INT_VEC4 4 Uniform4uiv u32;
            bool BOOL 1 Uniform1iv i32;
            bvec2 BOOL_VEC2 2 Uniform2iv i32;
            bvec3 BOOL_VEC3 3 Uniform3iv i32;
            bvec4 BOOL_VEC4 4 Uniform4iv i32;
            mat2 FLOAT_MAT2 4 UniformMatrix2fv f32 false;
            mat3 FLOAT_MAT3 9 UniformMatrix3fv f32 false;
            mat4 FLOAT_MAT4 16 UniformMatrix4fv f32 false;
            mat2x3 FLOAT_MAT2x3 6 UniformMatrix2x3fv f32 false;
            mat2x4 FLOAT_MAT2x4 8 UniformMatrix2x4fv f32 false;
            mat3x2 FLOAT_MAT3x2 6 UniformMatrix3x2fv f32 false;
            mat3x4 FLOAT_MAT3x4 12 UniformMatrix3x4fv f32 false;
            mat4x2 FLOAT_MAT4x2 8 UniformMatrix4x2fv f32 false;
            mat4x3 FLOAT_MAT4x3 12 UniformMatrix4x3fv f32 false;
        }
    };
}
pub(super) use with_types;

macro_rules! list {
    ($($name:ident $constant:ident $size:literal $function:ident $number:ident $($turned:literal)?;)*) => {
        &[$(Type { name: stringify!($name), constant: gl::$constant, size: $size },)* SAMPLER]
    };
}
const TYPES: &[Type] = with_types!(list);
const SAMPLER: Type = Type { name: "sampler2D", constant: gl::SAMPLER_2D, size: 0 };

impl Type {
    /// The type that `name` seems to have, or else `float`.
    pub(super) fn declared(declared: &Declarations, name: &str) -> Self {
        let spelt = declared.get(name).map(|kind| kind.trim_end_matches("[]"));
        *TYPES.iter().find(|kind| Some(kind.name) == spelt).unwrap_or(&TYPES[0])
    }

    pub(super) fn is_sampler(self) -> bool {
        self.size == 0
    }

    /// Refuses a value that `glUniform` would refuse for this type.
    pub(super) fn check_value(self, name: &str, value: Uniform) -> Result<()> {
        let (given, takers): (&str, &[GLenum]) = match value {
            Uniform::Int(_) => ("an i32", &[gl::INT, gl::BOOL, gl::SAMPLER_2D]),
            Uniform::Float(_) => ("an f32", &[gl::FLOAT, gl::BOOL]),
            Uniform::Vec2(_) => ("a Vec2", &[gl::FLOAT_VEC2, gl::BOOL_VEC2]),
            Uniform::Vec3(_) => ("a Vec3", &[gl::FLOAT_VEC3, gl::BOOL_VEC3]),
            Uniform::Vec4(_) => ("a Vec4", &[gl::FLOAT_VEC4, gl::BOOL_VEC4]),
            Uniform::Mat4(_) => ("a Mat4", &[gl::FLOAT_MAT4]),
        };
        ensure!(
            takers.contains(&self.constant),
            "the uniform `{name}` is declared as {}, and cannot be set to {given}",
            self.name
        );
        Ok(())
    }

    /// Returns an error unless this type, or an array of it, can hold `given`. That is a list
    /// of numbers, or `None` for an image.
    pub(super) fn check(self, name: &str, is_array: bool, given: Option<&[f32]>) -> Result<()> {
        let array = if is_array { "[]" } else { "" };
        let refused = match given {
            None if self.is_sampler() => return Ok(()),
            None => "an image".to_owned(),
            Some(numbers) if self.can_hold(numbers, is_array) => return Ok(()),
            Some(numbers) => format!("{numbers:?}"),
        };
        Err(invalid!(
            "`{name}` is declared as {}{array}, and cannot be set to {refused}",
            self.name
        ))
    }

    fn can_hold(self, numbers: &[f32], is_array: bool) -> bool {
        let has_right_count = if is_array {
            numbers.len().is_multiple_of(self.size)
        } else {
            numbers.len() == self.size
        };
        if numbers.is_empty() || !has_right_count {
            return false;
        }
        !holds_whole_numbers(self.name) || numbers.iter().all(|number| number.fract() == 0.0)
    }
}

/// A uniform that a linked program uses. Each member of a struct has its own entry, and so does
/// each sampler of an array.
#[derive(Debug)]
pub(super) struct Active {
    pub(super) name: String,
    /// `None` for a type that cannot be set, such as a cube map.
    pub(super) kind: Option<Type>,
    /// The array's declared length is not known, since a driver leaves out unused elements at the end.
    pub(super) is_array: bool,
    pub(super) location: GLint,
    /// Its initialiser, or zeros.
    pub(super) initial: Vec<f32>,
}

/// Lists the uniforms that the program uses, with their initial values.
///
/// # Safety
/// The context is current, and `program` has just been linked in it.
pub(super) unsafe fn active(program: GLuint) -> Vec<Active> {
    let mut all = Vec::new();
    // SAFETY: the caller's promise.
    unsafe {
        for variable in variables(program, gl::ACTIVE_UNIFORMS, gl::GetActiveUniform) {
            add_active(program, &variable, &mut all);
        }
    }
    all
}

/// # Safety
/// As for [`active`], and `variable` is one of the program's uniforms.
unsafe fn add_active(program: GLuint, variable: &Variable, all: &mut Vec<Active>) {
    // Some drivers put `[0]` after the name of an array.
    let name = variable.name.strip_suffix("[0]").unwrap_or(&variable.name);
    let is_array = variable.length > 1 || name != variable.name;
    let kind = TYPES.iter().copied().find(|kind| kind.constant == variable.constant);
    let size = kind.map_or(0, |kind| kind.size);

    for element in 0..variable.length {
        let element_name = if is_array { format!("{name}[{element}]") } else { name.to_owned() };
        // SAFETY: the caller's promise.
        let location = unsafe { location(program, &element_name) };
        if location < 0 {
            break;
        }

        // An array of a type that holds no numbers, such as a sampler, is set one element at a time.
        if size == 0 {
            all.push(Active {
                name: element_name,
                kind,
                is_array: false,
                location,
                initial: Vec::new(),
            });
            continue;
        }

        // An array of numbers is set as one list, so its elements share an entry.
        if element == 0 {
            all.push(Active {
                name: name.to_owned(),
                kind,
                is_array,
                location,
                initial: Vec::new(),
            });
        }
        let mut value = [0.0; 16];
        // SAFETY: the caller's promise, and no type in `TYPES` has more than 16 numbers.
        unsafe { gl::GetUniformfv(program, location, value.as_mut_ptr()) };
        if let Some(active) = all.last_mut() {
            active.initial.extend(&value[..size]);
        }
    }
}

/// A uniform or an attribute, as the driver describes it.
pub(super) struct Variable {
    pub(super) name: String,
    /// 1 unless it is an array.
    length: GLint,
    /// Its type, such as `GL_FLOAT_VEC2`.
    constant: GLenum,
}

/// `glGetActiveUniform` or `glGetActiveAttrib`.
type Describe =
    unsafe fn(GLuint, GLuint, GLsizei, *mut GLsizei, *mut GLint, *mut GLenum, *mut GLchar);

/// Each uniform or attribute that a program uses.
///
/// # Safety
/// The context is current, `program` is linked in it, and `describe` goes with the query `how_many`.
pub(super) unsafe fn variables(
    program: GLuint,
    how_many: GLenum,
    describe: Describe,
) -> Vec<Variable> {
    /// The size of the name buffer in bytes: twice GLSL's longest identifier, to fit a struct and its member.
    const ROOM: GLsizei = 2048;
    let mut count = 0;
    // SAFETY: the caller's promise.
    unsafe { gl::GetProgramiv(program, how_many, &mut count) };

    let mut all = Vec::new();
    let mut text = [0_u8; ROOM as usize];
    for index in 0..count as GLuint {
        let mut written = 0;
        let mut length = 0;
        let mut constant = 0;
        let buffer = text.as_mut_ptr().cast();
        // SAFETY: the caller's promise, and the name gets a buffer of the length it is told.
        unsafe { describe(program, index, ROOM, &mut written, &mut length, &mut constant, buffer) };
        let name = String::from_utf8_lossy(&text[..written as usize]).into_owned();
        all.push(Variable { name, length, constant });
    }
    all
}

/// Returns the uniform's location. If the program does not use the uniform, that is -1, which GL ignores.
///
/// # Safety
/// The context is current, and `program` is linked in it.
pub(super) unsafe fn location(program: GLuint, name: &str) -> GLint {
    // SAFETY: the caller's promise; the string is terminated and outlives the call.
    CString::new(name).map_or(-1, |name| unsafe { gl::GetUniformLocation(program, name.as_ptr()) })
}

/// Whether the GLSL type of this name is made of integers or of booleans.
pub(crate) fn holds_whole_numbers(glsl_type: &str) -> bool {
    let element = glsl_type.trim_end_matches(['2', '3', '4']);
    matches!(element, "int" | "uint" | "bool" | "ivec" | "uvec" | "bvec")
}
