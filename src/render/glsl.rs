//! Shader text: what is put in front of it for each dialect, and what it declares.

use super::frag_coord;
use std::collections::BTreeMap;

/// What cocos2d-x declares for every shader.
const BUILT_IN: &str = "uniform mat4 CC_PMatrix, CC_MVMatrix, CC_MVPMatrix;
    uniform mat4 CC_MultiViewPMatrix[4], CC_MultiViewMVPMatrix[4];
    uniform mat3 CC_NormalMatrix;
    uniform vec4 CC_Time, CC_SinTime, CC_CosTime, CC_Random01;
    uniform sampler2D CC_Texture0, CC_Texture1, CC_Texture2, CC_Texture3;";

/// A word of GLSL that depends on where a pixel is, and the macro that takes its place.
struct Replacement {
    word: &'static str,
    /// The macro's name. It has the same length as `word`, so that column numbers in errors stay right.
    name: &'static str,
    /// What follows the name in the `#define`.
    definition: &'static str,
}

const REPLACED: [Replacement; 2] = [
    Replacement {
        word: "gl_FragCoord",
        name: "CC_FragCoord",
        definition: " vec4(gl_FragCoord.xy * CC_PixelMap.xy + CC_PixelMap.zw, gl_FragCoord.zw)",
    },
    Replacement { word: "dFdy", name: "CCdy", definition: "(value) (dFdy(value) / CC_PixelMap.y)" },
];

/// What follows `#version`.
pub(super) const ES_100: &str = "100";
pub(super) const GLSL_120: &str = "120";

/// Returns the version in the source's `#version` line, if it has one. Version 110 is treated as 120.
pub(super) fn version(source: &str) -> Option<String> {
    let code = without_comments(source);
    let line = code.lines().find(|line| directive(line) == Some("version"))?;
    let version = words(line).skip(1).collect::<Vec<_>>().join(" ");
    Some(if version == "110" { GLSL_120.to_owned() } else { version })
}

/// Returns `source` with the version, precision and built-in declarations in front, ready for
/// the driver. Line numbers in errors still match `source`.
pub(super) fn complete(source: &str, version: &str) -> String {
    let is_es = version == ES_100 || version.ends_with("es");
    // In GLSL ES and from 3.30 on, `#line` gives the number of the next line. Before, it gave its own number.
    let first_line = if is_es || version >= "330" { "#line 1\n" } else { "#line 0\n" };
    // Force `highp`, because the desktop engine computes in 32 bits. On some drivers, `mediump`
    // and the samplers' default `lowp` have only 16 bits.
    let precision = if is_es {
        "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n\
         #define lowp highp\n#define mediump highp\n"
    } else {
        "#define lowp\n#define mediump\n#define highp\n"
    };
    let (pixel_map, code) = with_pixel_map(&without_comments(source));
    let mut built_in = String::new();
    for (name, kind) in undeclared_built_ins(&code) {
        built_in += &match kind.strip_suffix("[]") {
            Some(kind) => format!("uniform {kind} {name}[4];\n"),
            None => format!("uniform {kind} {name};\n"),
        };
    }

    // `#extension` must come before any statement, including those added here. So a copy of all
    // the directives goes first, which keeps any `#if` around an extension. The copy's macros
    // are then undefined, because the body defines them again.
    let Parts { directives, forget, body, has_extension } = take_apart(&code, is_es);
    let extensions =
        if has_extension { format!("{first_line}{directives}{forget}") } else { String::new() };
    format!("#version {version}\n{extensions}{precision}{built_in}{pixel_map}{first_line}{body}")
}

/// A shader's lines, split by kind. `directives` and `body` are padded with blank lines to keep line numbers.
#[derive(Default)]
struct Parts {
    /// Every directive but `#version`.
    directives: String,
    /// An `#undef` for each macro that `directives` defines.
    forget: String,
    /// Everything but `#version`, `#extension` and `precision` statements.
    body: String,
    has_extension: bool,
}

fn take_apart(code: &str, is_es: bool) -> Parts {
    let mut parts = Parts::default();
    // A directive or a `precision` statement may continue over several lines.
    let mut in_directive = false;
    let mut in_precision = false;
    for line in code.lines() {
        match directive(line) {
            Some("version") => {}
            // Desktop GLSL has derivatives, but not under that name.
            Some("extension") if !is_es && line.contains("GL_OES_standard_derivatives") => {}
            Some("extension") => {
                parts.has_extension = true;
                parts.directives += line;
            }
            None if !in_directive => {
                // The precision is ours to set, so the shader's own statements are left out.
                for piece in line.split_inclusive([';', '{', '}']) {
                    if starts_precision(piece) {
                        in_precision = true;
                    }
                    if !in_precision {
                        parts.body += piece;
                    }
                    if piece.ends_with(';') {
                        in_precision = false;
                    }
                }
            }
            other => {
                if other == Some("define")
                    && let Some(name) = words(line).nth(1)
                {
                    parts.forget += &format!("#undef {name}\n");
                }
                in_directive = line.ends_with('\\');
                parts.directives += line;
                parts.body += line;
            }
        }
        parts.directives.push('\n');
        parts.body.push('\n');
    }
    parts
}

/// Whether this is a `precision` statement, or the first line of one.
fn starts_precision(piece: &str) -> bool {
    if words(piece).next() != Some("precision") {
        return false;
    }
    piece.ends_with(';') || words(piece).nth(1).is_none_or(is_qualifier)
}

/// Rewrites `gl_FragCoord` and `dFdy` to go through the pixel map (see `frag_coord.rs`). Returns the
/// definitions to put in front, and the rewritten code. Code that uses neither word is unchanged.
fn with_pixel_map(code: &str) -> (String, String) {
    let mut front = String::new();
    let mut mapped = code.to_owned();
    // A shader with one of these layout qualifiers redeclares `gl_FragCoord`, and the macro
    // would break that declaration.
    if has_word(code, "origin_upper_left") || has_word(code, "pixel_center_integer") {
        return (front, mapped);
    }
    for Replacement { word, name, definition } in REPLACED {
        if has_word(code, word) {
            front += &format!("#define {name}{definition}\n");
            mapped = with_word_replaced(&mapped, word, name);
        }
    }
    if !front.is_empty() {
        front += &format!("uniform vec4 {};\n", frag_coord::UNIFORM);
    }
    (front, mapped)
}

fn is_qualifier(word: &str) -> bool {
    ["lowp", "mediump", "highp"].contains(&&*word.to_lowercase())
}

fn directive(line: &str) -> Option<&str> {
    words(line.trim_start().strip_prefix('#')?).next()
}

/// The type that each name is declared with, such as `vec2` or `float[]`.
pub(super) type Declarations = BTreeMap<String, String>;

/// The uniforms that the source declares, and the built-in ones that it uses.
pub(super) fn uniforms(source: &str) -> Declarations {
    let code = without_comments(source);
    declared(&code).into_iter().chain(undeclared_built_ins(&code)).collect()
}

pub(super) fn is_built_in(name: &str) -> bool {
    declared(BUILT_IN).contains_key(name)
}

fn undeclared_built_ins(code: &str) -> impl Iterator<Item = (String, String)> {
    let own = declared(code);
    declared(BUILT_IN)
        .into_iter()
        .filter(move |(name, _)| has_word(code, name) && !own.contains_key(name))
}

/// Finds the uniforms that `code` declares, without a driver. The result is only a guess:
/// macros are not expanded, and every word after the type is taken to be a name.
fn declared(code: &str) -> Declarations {
    let mut found = Declarations::new();
    for statement in code.split(';') {
        let mut rest = words(statement).skip_while(|word| *word != "uniform").skip(1);
        let Some(kind) = rest.find(|word| !is_qualifier(word)) else { continue };
        for name in rest.filter(|word| !word.starts_with(char::is_numeric)) {
            let array = if statement.contains(&format!("{name}[")) { "[]" } else { "" };
            found.insert(name.to_owned(), format!("{kind}{array}"));
        }
    }
    found
}

pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(ends_a_word).filter(|word| !word.is_empty())
}

fn has_word(code: &str, wanted: &str) -> bool {
    words(code).any(|word| word == wanted)
}

fn ends_a_word(letter: char) -> bool {
    !letter.is_ascii_alphanumeric() && letter != '_'
}

fn with_word_replaced(code: &str, word: &str, by: &str) -> String {
    let mut replaced = String::new();
    for piece in code.split_inclusive(ends_a_word) {
        if piece.trim_end_matches(ends_a_word) == word {
            replaced += &piece.replacen(word, by, 1);
        } else {
            replaced += piece;
        }
    }
    replaced
}

/// Removes the comments, since some drivers refuse anything but ASCII even there. Line breaks
/// are kept, and become LF.
pub(super) fn without_comments(source: &str) -> String {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let mut code = String::with_capacity(source.len());
    let mut rest = source.as_str();
    while let Some((before, after)) = rest.split_once('/') {
        code.push_str(before);
        if after.starts_with('/') {
            let line_end = after.find('\n').unwrap_or(after.len());
            rest = &after[line_end..];
        } else if let Some(inside) = after.strip_prefix('*') {
            // The space keeps the words on either side apart.
            let (comment, following) = inside.split_once("*/").unwrap_or((inside, ""));
            code.push(' ');
            code.extend(comment.matches('\n'));
            rest = following;
        } else {
            code.push('/');
            rest = after;
        }
    }
    code + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_found_and_comments_are_not() {
        let source = "// uniform float a;\nuniform lowp vec2 b, c[2]; /* uniform\nint d; */ x = 1./CC_Time.y;";
        let names: Vec<_> =
            uniforms(source).into_iter().map(|(name, kind)| format!("{kind} {name}")).collect();
        assert_eq!(names, ["vec4 CC_Time", "vec2 b", "vec2[] c"]);
        assert!(
            complete(source, ES_100)
                .ends_with("#line 1\n\nuniform lowp vec2 b, c[2];  \n x = 1./CC_Time.y;\n")
        );
    }
}
