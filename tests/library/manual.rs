//! The manual and the layout of the source say what is true.

use crate::support::*;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// A method table's heading links the files of its second and third columns.
#[test]
fn every_name_in_the_study_guides_tables_exists() {
    let guide = read_to_string(project("docs/translation.md")).unwrap();
    let mut checked = 0;
    for table in guide.split("\n\n").filter(|block| block.starts_with("| Listing |")) {
        let mut rows = table.lines().map(|row| row.split('|').skip(2).take(2));
        let linked = |cell: &str| project("docs").join(cell.split(['(', ')']).nth(1).unwrap());
        let sources: Vec<_> =
            rows.next().unwrap().map(|cell| read_to_string(linked(cell)).unwrap()).collect();
        for (cell, source) in rows.flat_map(|row| row.zip(&sources)) {
            for name in cell.split('`').skip(1).step_by(2) {
                let forms = ["fn #(", "fn #<", "struct # ", "enum # ", "const #:"];
                assert!(
                    forms.iter().any(|form| source.contains(&form.replace('#', name))),
                    "no `{name}`"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 70, "{checked}");
}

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

    for path in rust_files(&project("src")) {
        let top =
            path.strip_prefix(project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let (module, source) = (top.trim_end_matches(".rs"), read_to_string(&path).unwrap());
        for import in source.lines().filter_map(|line| line.trim().strip_prefix("use crate::")) {
            let imported = import.split([':', ';']).next().unwrap();
            assert!(rank(imported) <= rank(module), "{} imports {imported}", path.display());
        }
    }
}
