//! Reads which modules of the source name which others.

use std::collections::BTreeMap;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

/// Counted from the crate's root, which is the empty path.
pub type ModulePath = Vec<String>;

/// One path in the source that starts with `crate`, `super`, `self` or `cocos_water`, or is in a `use`.
#[derive(Debug)]
pub struct Mention {
    /// The module of the file that it stands in.
    pub from: ModulePath,
    /// Its first word.
    pub root: String,
    /// What it names, from the crate's root. Another crate's name reads as a child of `from`.
    pub target: ModulePath,
}

#[derive(Debug, Default)]
pub struct Imports {
    pub modules: Vec<ModulePath>,
    pub mentions: Vec<Mention>,
    /// The top-level module of each macro.
    macros: BTreeMap<String, String>,
}

pub fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

impl Imports {
    pub fn of_folder(src: &Path) -> Self {
        let mut imports = Self::default();
        for path in rust_files(src) {
            imports.add_file(path.strip_prefix(src).unwrap(), &read_to_string(&path).unwrap());
        }
        imports
    }

    pub fn add_file(&mut self, path: &Path, source: &str) {
        let mut file: ModulePath =
            path.with_extension("").iter().map(|name| name.to_str().unwrap().to_owned()).collect();
        file.pop_if(|name| name == "mod");
        let (tokens, mut at, mut depth) = (tokens(source), 0, 0);
        // Each open `mod name { ... }`, with the depth of braces that it stands at.
        let mut inline: Vec<(&str, usize)> = Vec::new();
        while at < tokens.len() {
            let is_use = at > 0 && tokens[at - 1] == "use";
            match tokens[at..] {
                ["mod", name, "{", ..] => inline.push((name, depth)),
                ["macro_rules", "!", name, ..] => {
                    self.macros.insert(name.to_owned(), file[0].clone());
                }
                ["{", ..] => depth += 1,
                ["}", ..] => {
                    depth -= 1;
                    inline.pop_if(|(_, outer)| *outer == depth);
                }
                [first, second, ..] if is_use || second == "::" && ROOTS.contains(&first) => {
                    for words in read_tree(&tokens, &mut at) {
                        let mut here = file.clone();
                        here.extend(inline.iter().map(|(name, _)| name.to_string()));
                        self.mentions.push(Mention {
                            from: file.clone(),
                            root: words[0].to_owned(),
                            target: follow(here, &words),
                        });
                    }
                    continue;
                }
                _ => {}
            }
            at += 1;
        }
        assert_eq!(depth, 0, "lost count of the braces in {}", path.display());
        self.modules.push(file);
    }

    /// The file that a path ends in. What a parent passes on with `use` counts as its own.
    fn module_of<'a>(&self, item: &'a [String]) -> &'a [String] {
        let known = |length: &usize| self.modules.iter().any(|module| *module == item[..*length]);
        &item[..(0..=item.len()).rev().find(known).unwrap_or(0)]
    }

    /// The top-level module that `crate::name` is, or comes from. Exported macros must use such names.
    pub fn top_module<'a>(&'a self, name: &'a String) -> &'a str {
        let exports = self.mentions.iter().filter(|mention| mention.from == ["lib"]);
        let export = exports.map(|mention| &mention.target).find(|path| path.last() == Some(name));
        export.map(|path| &path[1]).or(self.macros.get(name)).unwrap_or(name)
    }

    /// Circles of files or folders with the same parent, such as `a::b -> a::c -> a::b`.
    pub fn circles(&self) -> Vec<String> {
        let mut uses: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for Mention { from, target, .. } in &self.mentions {
            let to = self.module_of(target);
            // Paths that never part are those of a parent and its child.
            if let Some(fork) = from.iter().zip(to).position(|(a, b)| a != b) {
                uses.entry(from[..=fork].join("::")).or_default().push(to[..=fork].join("::"));
            }
        }
        let mut circles = Vec::new();
        for start in uses.keys() {
            // Going only through later names reports each circle from its first.
            let (mut trails, mut next) = (vec![vec![start.as_str()]], 0);
            while let Some(trail) = trails.get(next).cloned() {
                let used = uses.get(trail[trail.len() - 1]).map_or(&[][..], Vec::as_slice);
                if used.contains(start) {
                    circles.push(format!("{} -> {start}", trail.join(" -> ")));
                }
                for name in used {
                    if name > start && !trails.iter().any(|seen| seen.ends_with(&[name])) {
                        trails.push([&trail[..], &[name]].concat());
                    }
                }
                next += 1;
            }
        }
        circles
    }
}

const ROOTS: [&str; 4] = ["crate", "cocos_water", "super", "self"];

fn follow(mut module: ModulePath, words: &[&str]) -> ModulePath {
    for &word in words {
        match word {
            "crate" | "cocos_water" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ => module.push(word.to_owned()),
        }
    }
    module
}

/// Reads `a::{b, c::d as e}` as `a::b` and `a::c::d`.
fn read_tree<'a>(tokens: &[&'a str], at: &mut usize) -> Vec<Vec<&'a str>> {
    let first = tokens[*at];
    *at += 1;
    match tokens[*at..] {
        _ if first == "{" => {
            let mut paths = Vec::new();
            while tokens[*at] != "}" {
                paths.extend(read_tree(tokens, at));
                *at += usize::from(tokens[*at] == ",");
            }
            *at += 1;
            paths
        }
        ["::", next, ..] if next != "<" => {
            *at += 1;
            read_tree(tokens, at).into_iter().map(|rest| [vec![first], rest].concat()).collect()
        }
        ["as", ..] => {
            *at += 2;
            vec![vec![first]]
        }
        _ => vec![vec![first]],
    }
}

/// Words, `::` and single marks, without comments, strings and characters.
fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let skipped = comment_or_literal(rest);
        let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let mark = if rest.starts_with("::") { 2 } else { first.len_utf8() };
        let length = skipped.unwrap_or(word.unwrap_or(rest.len()).max(mark));
        if skipped.is_none() {
            tokens.push(&rest[..length]);
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The length of the one that `text` starts with.
fn comment_or_literal(text: &str) -> Option<usize> {
    let through = |from: usize, end: &str| Some(from + text[from..].find(end)? + end.len());
    let after_r = text.strip_prefix('r').or(text.strip_prefix("br")).unwrap_or("");
    let raw = after_r.trim_start_matches('#');
    if text.starts_with("//") {
        through(0, "\n").or(Some(text.len()))
    } else if text.starts_with("/*") {
        through(2, "*/")
    } else if raw.starts_with('"') {
        through(text.len() - raw.len() + 1, &format!("\"{}", "#".repeat(after_r.len() - raw.len())))
    } else if text.starts_with('"') {
        let mut at = 1;
        while text.as_bytes()[at] != b'"' {
            at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
        }
        Some(at + 1)
    } else if text.starts_with("'\\") {
        through(3, "'")
    } else {
        // A lifetime has no second quote.
        let (at, third) = text.char_indices().nth(2)?;
        (text.starts_with('\'') && third == '\'').then_some(at + 1)
    }
}
