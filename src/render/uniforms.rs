//! The types of uniforms, and what the driver says of those that a program uses.

use super::Painter;
use super::glsl::Declared;
use super::trace::{Location, call};
use crate::base::{Error, Result};
use gl::types::{GLenum, GLint, GLsizei, GLuint};
use std::ffi::CString;

#[derive(Clone, Copy)]
pub(super) struct Type {
    name: &'static str,
    constant: GLenum,
    /// How many numbers one value has. A sampler has none.
    size: usize,
}

macro_rules! types {
    ($($name:ident $constant:ident $size:literal $function:ident $number:ident $($turned:literal)?;)*) => {
        const TYPES: &[Type] =
            &[$(Type { name: stringify!($name), constant: gl::$constant, size: $size },)* SAMPLER];

        impl Type {
            /// Sets as many values as `numbers` holds, in the program that the painter is using.
            pub(super) fn send(self, painter: &mut Painter<'_>, at: Location<'_>, numbers: &[f32]) {
                match self.constant {
                    $(gl::$constant => {
                        let count = (numbers.len() / $size) as GLsizei;
                        let numbers = Vec::from_iter(numbers.iter().map(|&it| it as $number));
                        // SAFETY: with `objects`, the context is current; GL reads `count` values.
                        unsafe {
                            call!(even_unseen painter, gl::$function(at, count, $($turned,)? numbers[..]))
                        }
                    })*
                    _ => {}
                }
            }
        }
    };
}
types! {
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

const SAMPLER: Type = Type { name: "sampler2D", constant: gl::SAMPLER_2D, size: 0 };

impl Type {
    /// The type that `name` seems to have, or else `float`.
    pub(super) fn likely(declared: &[Declared], name: &str) -> Self {
        let found = declared.iter().find(|known| known.name == name);
        found.and_then(|known| Self::named(&known.kind)).unwrap_or(TYPES[0])
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        TYPES.iter().copied().find(|kind| kind.name == name)
    }

    pub(super) fn is_sampler(self) -> bool {
        self.size == 0
    }

    pub(super) fn is_whole(self) -> bool {
        self.name.starts_with(['i', 'u', 'b'])
    }

    /// Refuses numbers, or with `None` an image, that up to `most` values of this type cannot hold.
    pub(super) fn check(self, name: &str, most: usize, given: Option<&[f32]>) -> Result<()> {
        let fits = given.map_or(self.is_sampler(), |numbers| {
            (1..=most.saturating_mul(self.size)).contains(&numbers.len())
                && numbers.len() % self.size == 0
                && numbers.iter().all(|number| !self.is_whole() || number.fract() == 0.0)
        });
        if fits {
            return Ok(());
        }
        let array = match most {
            1 => String::new(),
            usize::MAX => "[]".to_owned(),
            _ => format!("[{most}]"),
        };
        let given = given.map_or("an image".to_owned(), |numbers| format!("{numbers:?}"));
        Err(Error::invalid(format!(
            "`{name}` is declared as {}{array}, and cannot be set to {given}",
            self.name
        )))
    }
}

/// A uniform that a linked program uses. Each member of a struct is one, and each sampler of an array.
pub(super) struct Active {
    pub(super) name: String,
    /// `None` for a type that cannot be set, such as a cube map.
    pub(super) kind: Option<Type>,
    /// Its length is not known, since a driver leaves out the elements at the end that are not used.
    pub(super) is_array: bool,
    pub(super) location: GLint,
    /// Its initialiser, or zeros.
    pub(super) initial: Vec<f32>,
}

/// # Safety
/// The context is current, and `program` has just been linked in it.
pub(super) unsafe fn active(program: GLuint) -> Vec<Active> {
    let (mut count, mut longest, mut all) = (0, 0, Vec::new());
    // SAFETY: the caller's promise. The name gets a buffer of the length it is told, and no type in
    // `TYPES` has more than 16 numbers.
    unsafe {
        gl::GetProgramiv(program, gl::ACTIVE_UNIFORMS, &mut count);
        gl::GetProgramiv(program, gl::ACTIVE_UNIFORM_MAX_LENGTH, &mut longest);
        for index in 0..count as GLuint {
            let (mut text, mut length, mut size, mut constant) =
                (vec![0_u8; longest as usize], 0, 0, 0);
            let buffer = text.as_mut_ptr().cast();
            gl::GetActiveUniform(
                program,
                index,
                longest,
                &mut length,
                &mut size,
                &mut constant,
                buffer,
            );
            let spelt = String::from_utf8_lossy(&text[..length as usize]);
            let name = spelt.strip_suffix("[0]").unwrap_or(&spelt);
            let is_array = size > 1 || name != spelt;
            let kind = TYPES.iter().copied().find(|kind| kind.constant == constant);
            for element in 0..size {
                let whole = if is_array { format!("{name}[{element}]") } else { name.to_owned() };
                let location = CString::new(&*whole)
                    .map_or(-1, |it| gl::GetUniformLocation(program, it.as_ptr()));
                let (mut value, numbers) = ([0.0; 16], kind.map_or(0, |kind| kind.size));
                if location < 0 {
                    break;
                } else if numbers == 0 {
                    all.push(Active {
                        name: whole,
                        kind,
                        is_array: false,
                        location,
                        initial: Vec::new(),
                    });
                    continue;
                } else if element == 0 {
                    all.push(Active {
                        name: name.to_owned(),
                        kind,
                        is_array,
                        location,
                        initial: Vec::new(),
                    });
                }
                gl::GetUniformfv(program, location, value.as_mut_ptr());
                all.last_mut().into_iter().for_each(|last| last.initial.extend(&value[..numbers]));
            }
        }
    }
    all
}
