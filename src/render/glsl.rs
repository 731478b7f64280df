//! Shader text: what it declares, and what is put in front of it for each dialect.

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

#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Es100,
    Glsl120,
}

/// The whole text for the driver, as one string. Its line numbers stay those of `source`.
pub(super) fn complete(source: &str, dialect: Dialect) -> String {
    // The desktop engine computes in 32 bits, and on some drivers `mediump` and the samplers' default
    // `lowp` really are 16. `#line` names the next line in GLSL ES, but its own in GLSL 1.20.
    let (version, precision, first_line) = match dialect {
        Dialect::Es100 => (
            100,
            "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n\
             #define lowp highp\n#define mediump highp\n",
            1,
        ),
        Dialect::Glsl120 => (120, "#define lowp\n#define mediump\n#define highp\n", 0),
    };
    let code = without_comments(source);
    let built_in: String = undeclared_built_ins(&code)
        .map(|(name, kind)| format!("uniform {kind} {name};\n"))
        .collect();
    // Extensions must come before any statement, and precision statements are ours to make.
    let is_extension = |line: &&str| line.trim_start().starts_with("#extension");
    let is_precision =
        |line: &&str| line.trim_start().starts_with("precision ") && line.matches(';').count() == 1;
    let extensions: String =
        code.lines().filter(is_extension).flat_map(|line| [line, "\n"]).collect();
    let kept = |line| [if is_extension(&line) || is_precision(&line) { "" } else { line }, "\n"];
    let body: String = code.lines().flat_map(kept).collect();
    format!("#version {version}\n{extensions}{precision}{built_in}#line {first_line}\n{body}")
}

/// The name and the type of each uniform that the source declares, or uses as a built-in one.
pub(super) fn uniforms(source: &str) -> Vec<(String, String)> {
    let code = without_comments(source);
    let mut all = declared(&code);
    all.extend(undeclared_built_ins(&code));
    all.into_iter().map(|(name, kind)| (name.to_owned(), kind.to_owned())).collect()
}

fn undeclared_built_ins(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let declared = declared(code);
    BUILT_IN.into_iter().filter(move |(name, _)| {
        words(code).any(|word| word == *name) && declared.iter().all(|(known, _)| known != name)
    })
}

fn declared(code: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for statement in code.split(';') {
        let after = words(statement).skip_while(|&word| word != "uniform").skip(1);
        let mut after = after.filter(|word| !["lowp", "mediump", "highp"].contains(word));
        if let Some(kind) = after.next() {
            let names =
                after.filter(|word| !word.starts_with(|letter: char| letter.is_ascii_digit()));
            found.extend(names.map(|name| (name, kind)));
        }
    }
    found
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// It keeps the line breaks. Some drivers refuse anything but ASCII, even in a comment.
fn without_comments(mut source: &str) -> String {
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
        assert_eq!(names, ["vec2 b", "vec2 c", "vec4 CC_Time"]);
        assert!(
            complete(source, Dialect::Es100)
                .ends_with("#line 1\n\nuniform lowp vec2 b, c[2];  \n x = 1./CC_Time.y;\n")
        );
    }
}
