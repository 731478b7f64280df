//! The manual and the layout of the source say what is true.

use crate::imports::{Imports, Mention, rust_files};
use crate::support::*;
use std::fs::read_to_string;

#[test]
fn the_line_that_each_experiment_changes_exists() {
    let guide = read_to_string(project("docs/translation.md")).unwrap();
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
