//! Shader text: what is put in front of it for each dialect, and advice on why it does not compile.

use std::collections::BTreeMap;

/// What cocos2d-x declares for every shader.
const BUILT_IN: [(&str, &str); 12] = [
    ("CC_PMatrix", "mat4"),
    ("CC_MVMatrix", "mat4"),
    ("CC_MVPMatrix", "mat4"),
    ("CC_NormalMatrix", "mat3"),
    ("CC_Time", "vec4"),
    ("CC_SinTime", "vec4"),
    ("CC_CosTime", "vec4"),
    ("CC_Random01", "vec4"),
    ("CC_Texture0", "sampler2D"),
    ("CC_Texture1", "sampler2D"),
    ("CC_Texture2", "sampler2D"),
    ("CC_Texture3", "sampler2D"),
];

/// What follows `#version`.
pub(super) const ES_100: &str = "100";
pub(super) const GLSL_120: &str = "120";

/// The version that the source asks for.
pub(super) fn version(source: &str) -> Option<String> {
    let code = without_comments(source);
    let line = code.lines().find(|line| directive(line) == Some("version"))?;
    let version = words(line).skip(1).collect::<Vec<_>>().join(" ");
    Some(if version == "110" { GLSL_120.to_owned() } else { version })
}

/// The whole text for the driver, as one string. Its line numbers stay those of `source`.
pub(super) fn complete(source: &str, version: &str) -> String {
    let is_es = version == ES_100 || version.ends_with("es");
    // `#line` names the next line in GLSL ES and from 3.30 on, but its own before that.
    let first_line = format!("#line {}\n", u8::from(is_es || version >= "330"));
    // The desktop engine computes in 32 bits, and on some drivers `mediump` and the samplers' default
    // `lowp` really are 16.
    let precision = if is_es {
        "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n\
         #define lowp highp\n#define mediump highp\n"
    } else {
        "#define lowp\n#define mediump\n#define highp\n"
    };
    let code = without_comments(source);
    let built_in: String = undeclared_built_ins(&code)
        .map(|(name, kind)| format!("uniform {kind} {name};\n"))
        .collect();

    // Extensions must come before any statement. So the directives are run once on their own, which
    // keeps an extension's guard, and then their macros are forgotten.
    let (mut directives, mut forget, mut body) = (String::new(), String::new(), String::new());
    let (mut has_extension, mut goes_on) = (false, false);
    for line in code.lines() {
        match directive(line) {
            Some("version") => {}
            // Desktop GLSL has derivatives, but not under that name.
            Some("extension") if !is_es && line.contains("GL_OES_standard_derivatives") => {}
            Some("extension") => {
                has_extension = true;
                directives += line;
            }
            None if !goes_on => {
                let is_ours = |statement: &str| {
                    words(statement).next() == Some("precision") && statement.ends_with(';')
                };
                body.extend(line.split_inclusive(';').filter(|statement| !is_ours(statement)));
            }
            other => {
                let defined = words(line).nth(1).filter(|_| other == Some("define"));
                forget.extend(defined.map(|name| format!("#undef {name}\n")));
                goes_on = line.ends_with('\\');
                directives += line;
                body += line;
            }
        }
        directives.push('\n');
        body.push('\n');
    }
    let extensions =
        if has_extension { format!("{first_line}{directives}{forget}") } else { String::new() };
    format!("#version {version}\n{extensions}{precision}{built_in}{first_line}{body}")
}

fn directive(line: &str) -> Option<&str> {
    words(line.trim_start().strip_prefix('#')?).next()
}

/// The type that each name is declared with, such as `vec2` or `float[]`.
pub(super) type Declarations = BTreeMap<String, String>;

/// The uniforms that the source declares, or uses as built-in ones.
pub(super) fn uniforms(source: &str) -> Declarations {
    let code = without_comments(source);
    let mut uniforms = declared(&code, "uniform");
    uniforms.extend(undeclared_built_ins(&code).map(|(name, kind)| (name.into(), kind.into())));
    uniforms
}

fn mentions(code: &str, wanted: &str) -> bool {
    words(code).any(|word| word == wanted)
}

/// What to change in a fragment shader that failed with this log, if the cause is a common one.
pub(super) fn advice(fragment: &str, log: &str, is_at_linking: bool) -> Option<String> {
    let fragment = &without_comments(fragment);
    let is_shadertoy =
        |word: &str| ["iResolution", "iTime", "iGlobalTime", "iChannel0"].contains(&word);
    if words(log).any(is_shadertoy)
        || mentions(fragment, "mainImage") && !mentions(fragment, "main")
    {
        return Some(
            "This looks like a Shadertoy shader: write `void main()` and set `gl_FragColor`, with `varying vec2 v_texCoord` \
             for the pixel over `iResolution` (t = 0 is the top), `CC_Time.y` for `iTime`, and `texture2D(CC_Texture0, ...)` for `iChannel0`."
                .to_owned(),
        );
    }
    if !mentions(fragment, "main") {
        return Some("The shader has no `void main()`.".to_owned());
    }
    // Each driver has its own words for a write.
    let is_write = |line: &&str| {
        ["read-only", "l-value", "assignment to varying"].iter().any(|it| line.contains(it))
    };
    declared(fragment, "varying").into_iter().find_map(|(name, kind)| {
        let mut lines = log.lines().filter(|line| mentions(line, &name));
        if is_at_linking {
            lines.next().map(|_| format!("The vertex shader must write `{kind} {name}`: in a scene file, name one that does with `vertex_shader`."))
        } else {
            lines.find(is_write).map(|_| format!("A fragment shader cannot write to a varying: copy it with `{kind} copy = {name};`, and use the copy from there on."))
        }
    })
}

fn undeclared_built_ins(code: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let declared = declared(code, "uniform");
    BUILT_IN
        .into_iter()
        .filter(move |(name, _)| mentions(code, name) && !declared.contains_key(*name))
}

/// Only a hint, for where no driver can be asked: it expands no macros, and takes every word after
/// the type for a name.
fn declared(code: &str, qualifier: &str) -> Declarations {
    let is_precision = |word: &&str| ["lowp", "mediump", "highp"].contains(&&*word.to_lowercase());
    let mut found = Declarations::new();
    for statement in code.split(';') {
        let mut rest = words(statement).skip_while(|word| *word != qualifier).skip(1);
        let Some(kind) = rest.find(|word| !is_precision(word)) else { continue };
        for name in rest.filter(|word| !word.starts_with(char::is_numeric)) {
            let array = if statement.contains(&format!("{name}[")) { "[]" } else { "" };
            found.insert(name.to_owned(), format!("{kind}{array}"));
        }
    }
    found
}

pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// It keeps the line breaks. Some drivers refuse anything but ASCII, even in a comment.
pub(super) fn without_comments(mut source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    while let Some((before, after)) = source.split_once('/') {
        code.push_str(before);
        source = match after.as_bytes().first() {
            Some(b'/') => &after[after.find('\n').unwrap_or(after.len())..],
            Some(b'*') => {
                let (comment, rest) = after[1..].split_once("*/").unwrap_or((&after[1..], ""));
                code.push(' ');
                code.extend(comment.matches('\n'));
                rest
            }
            _ => {
                code.push('/');
                after
            }
        };
    }
    code + source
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
