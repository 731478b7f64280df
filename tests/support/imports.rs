//! Reads which modules of the source name which others.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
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
    let mut files = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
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

        let tokens = tokens(source);
        let mut at = 0;
        let mut depth = 0;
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
        let mut path = item;
        while !path.is_empty() && !self.modules.iter().any(|module| module == path) {
            path = &path[..path.len() - 1];
        }
        path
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
        uses.keys().flat_map(|start| circles_from(start, &uses)).collect()
    }
}

/// Searches breadth first for ways back to `start`. Going only through later names reports each
/// circle once, from its first name.
fn circles_from(start: &String, uses: &BTreeMap<String, Vec<String>>) -> Vec<String> {
    let mut circles = Vec::new();
    let mut seen = BTreeSet::new();
    let mut trails = VecDeque::from([vec![start.as_str()]]);
    while let Some(trail) = trails.pop_front() {
        let Some(used) = uses.get(trail[trail.len() - 1]) else { continue };
        if used.contains(start) {
            circles.push(format!("{} -> {start}", trail.join(" -> ")));
        }
        for name in used {
            if name > start && !seen.contains(name) {
                seen.insert(name);
                let mut longer = trail.clone();
                longer.push(name);
                trails.push_back(longer);
            }
        }
    }
    circles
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
                if tokens[*at] == "," {
                    *at += 1;
                }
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
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while !rest.is_empty() {
        if let Some(length) = comment_or_literal(rest) {
            rest = &rest[length..];
        } else {
            let (token, after) = rest.split_at(token_length(rest));
            tokens.push(token);
            rest = after;
        }
        rest = rest.trim_start();
    }
    tokens
}

/// The length of the word or the mark that `text` starts with.
fn token_length(text: &str) -> usize {
    if text.starts_with("::") {
        return 2;
    }
    match text.find(|letter: char| !letter.is_alphanumeric() && letter != '_') {
        Some(0) => text.chars().next().unwrap().len_utf8(),
        Some(word) => word,
        None => text.len(),
    }
}

/// The length of `text` up to and including the first `end` at or after `from`.
fn through(text: &str, from: usize, end: &str) -> Option<usize> {
    Some(from + text[from..].find(end)? + end.len())
}

/// The length of the one that `text` starts with.
fn comment_or_literal(text: &str) -> Option<usize> {
    let after_r = text.strip_prefix('r').or(text.strip_prefix("br")).unwrap_or("");
    let raw = after_r.trim_start_matches('#');
    if text.starts_with("//") {
        through(text, 0, "\n").or(Some(text.len()))
    } else if text.starts_with("/*") {
        through(text, 2, "*/")
    } else if raw.starts_with('"') {
        // A raw string ends with as many hashes as it began with.
        let hashes = "#".repeat(after_r.len() - raw.len());
        let opening_quote = text.len() - raw.len();
        through(text, opening_quote + 1, &format!("\"{hashes}"))
    } else if text.starts_with('"') {
        let mut at = 1;
        while text.as_bytes()[at] != b'"' {
            at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
        }
        Some(at + 1)
    } else if text.starts_with("'\\") {
        through(text, 3, "'")
    } else {
        // A lifetime has no second quote.
        let (at, third) = text.char_indices().nth(2)?;
        (text.starts_with('\'') && third == '\'').then_some(at + 1)
    }
}
