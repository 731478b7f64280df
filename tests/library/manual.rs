//! The manual and the layout of the source say what is true.

use crate::imports::{Imports, Mention, rust_files};
use crate::support::*;
use std::fs::read_to_string;

/// Each lesson, and the file of the translation that it teaches.
const LESSONS: [(&str, &str); 4] = [
    ("waves", "waves_1d_node"),
    ("ring", "ripple_effect_sprite"),
    ("pge", "pge_ripple_sprite"),
    ("physics", "physics_ripple_sprite"),
];

fn lesson(name: &str) -> String {
    read_to_string(project(&format!("docs/lessons/{name}.md"))).unwrap()
}

/// The text and the target of each inline link.
fn links(page: &str) -> Vec<(&str, &str)> {
    let mut links = Vec::new();
    for (middle, _) in page.match_indices("](") {
        let text = page[..middle].rsplit('[').next().unwrap();
        let target = page[middle + 2..].split(')').next().unwrap();
        links.push((text, target));
    }
    links
}

/// The functions, constants, types and public fields that a file of Rust or GLSL defines.
fn definitions(source: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for line in source.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        let mut words = line.split([' ', '(', ':', '<', ',']).peekable();
        let keywords = ["pub", "const", "fn", "struct", "enum", "float", "void"];
        if words.peek().is_some_and(|word| keywords.contains(word)) {
            names.extend(words.find(|word| !keywords.contains(word)));
        }
    }
    names
}

#[test]
fn each_link_of_a_lesson_leads_to_a_file_that_defines_the_name() {
    for (name, _) in LESSONS {
        let page = lesson(name);
        for (text, target) in links(&page) {
            let file = target.split('#').next().unwrap();
            let path = project("docs/lessons").join(file);
            assert!(path.exists(), "{name}: {target}");
            if file.ends_with(".rs") || file.ends_with(".frag") {
                assert_eq!(file, target, "a link to a line goes out of date");
                let source = read_to_string(path).unwrap();
                let item = text.trim_matches('`');
                assert!(definitions(&source).contains(&item), "{name}: {text}");
            }
        }
    }
}

#[test]
fn each_name_of_the_translation_is_in_its_lesson() {
    for (name, file) in LESSONS {
        let page = lesson(name);
        let source = read_to_string(project(&format!("src/translation/{file}.rs"))).unwrap();
        let items = definitions(&source);
        assert!(items.len() > 15, "{file} was not read");
        for item in items {
            assert!(page.contains(&format!("[`{item}`](")), "{name} lacks `{item}`");
        }
    }
}

#[test]
fn the_line_that_each_experiment_changes_exists() {
    let guide = LESSONS.map(|(name, _)| lesson(name)).concat();
    let sources: String = rust_files(&project("src/translation"))
        .iter()
        .map(|path| read_to_string(path).unwrap())
        .collect();
    let diffs = guide.split("```diff").skip(1);
    let lines: Vec<_> = diffs
        .map(|diff| diff.lines().find_map(|line| line.strip_prefix('-')).unwrap().trim())
        .collect();
    assert_eq!(lines.len(), 4);
    assert_mentions(sources, &lines);
}

#[test]
fn a_module_imports_only_from_those_above_it_in_the_architectures_table() {
    let page = read_to_string(project("docs/architecture.md")).unwrap();
    let table = page.split("\n\n").find(|block| block.starts_with("| Module |")).unwrap();
    let first_cells = table.lines().map(|row| row.split('|').nth(1).unwrap());
    let order: Vec<&str> =
        first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let rank = |module: &str| {
        order
            .iter()
            .position(|known| *known == module)
            .unwrap_or_else(|| panic!("`{module}` is not in the table"))
    };

    let imports = Imports::of_folder(&project("src"));
    assert!(imports.mentions.len() > 1000, "the imports were not read");
    for Mention { from, root, target } in &imports.mentions {
        // The next test has the first two, and `main` is outside the library.
        if !["extras", "translation", "main"].contains(&from[0].as_str()) {
            let is_above = rank(imports.top_module(&target[0])) <= rank(&from[0]);
            assert!(is_above, "{} names {}, by `{root}`", from.join("::"), target.join("::"));
        }
    }
}

/// Only a compiler can tell a `pub(crate)` method from a public one, so `.ci/run` has that half.
#[test]
fn the_translation_and_the_extras_name_only_the_public_modules_above_them() {
    let imports = Imports::of_folder(&project("src"));
    let is_module = |name: &String| imports.modules.iter().any(|module| module[0] == *name);
    let mut public_paths = 0;
    for Mention { from, root, target } in &imports.mentions {
        if from[0] == "extras" || from[0] == "translation" {
            let top = &target[0];
            let is_allowed = if root == "cocos_water" {
                public_paths += 1;
                !is_module(top) || ["render", "scene_file", "translation"].contains(&top.as_str())
            } else {
                root != "crate" && *top == from[0]
            };
            assert!(is_allowed, "{} names {}, by `{root}`", from.join("::"), target.join("::"));
        }
    }
    assert!(public_paths > 50, "the imports were not read");
}

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    let circles = Imports::of_folder(&project("src")).circles();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_however_its_paths_are_written() {
    let circles = |last: &str| {
        let mut imports = Imports::default();
        for (path, source) in [
            ("top/mod.rs", "pub use a::A; use c::C;"),
            ("top/a.rs", "use super::{Own as Mine, b::{self, B}};"),
            ("top/b/mod.rs", "mod inner;"),
            (
                "top/b/inner.rs",
                "fn f<'a>() { let _ = ('{', '\\'', crate::top::c::C::<u8>::new()); }",
            ),
            ("top/c.rs", last),
        ] {
            imports.add_file(path.as_ref(), source);
        }
        imports.circles()
    };
    for source in [
        "pub(crate) use crate::top::a::A;",
        "use crate::{top::{a::*}};",
        "fn f() -> super::a::A {}",
        "mod tests { use super::super::a; }",
        "mod tests {} macro_rules! m { () => { $crate::top::a::A } }",
    ] {
        assert_eq!(circles(source), ["top::a -> top::b -> top::c -> top::a"], "{source}");
    }
    for source in [
        "use super::{A, Own};",
        "mod tests { use super::a; }",
        "// super::a\n /* super::a */ const S: [&str; 2] = [\"\\\" super::a\", r#\"\" super::a\"#];",
    ] {
        assert_eq!(circles(source), [""; 0], "{source}");
    }
}
