//! A scene's text as tables, read against lists of keys, with errors that name the line.

use super::text::{self, Piece, Source, check_count};
use crate::base::{Error, Limit, Result, unknown};
use crate::render::{BlendFactor, BlendFunc};
use crate::scene_file::key::{BLEND_FACTORS, Kind, look_up};
use crate::scene_file::value::Data;
use crate::scene_file::{Args, FromValue, Key, Value, args};
use std::borrow::Cow;
use std::path::Path;
use strsim::osa_distance;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The highest frame number that a file may give. It is just a round number that fits a `u32`.
const LATEST_FRAME: f32 = 4e9;

/// A scene's text, cut into pieces. Each `[[table]]` is parsed when it is needed and then dropped,
/// since parsing a long recording all at once would take gigabytes.
pub(super) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    /// What the parser gets; see [`text::mend_paths`].
    mended: Cow<'a, str>,
    /// The first piece is the top of the file.
    pieces: Vec<Piece>,
}

impl<'a> Document<'a> {
    pub(super) fn new(path: &'a Path, text: &'a str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let pieces = text::cut(text).map_err(|error| error.at(path.display()))?;
        Ok(Self { path, text, mended: text::mend_paths(text), pieces })
    }

    /// Reads each table of `[[key]]`, or of an inline list at the `top`.
    pub(super) fn each(
        &self,
        top: &Table<'_>,
        text::List { key, limit }: text::List,
        mut read: impl FnMut(Table<'_>) -> Result<()>,
    ) -> Result<()> {
        let pieces = self.pieces.iter().filter(|piece| piece.key == key);
        let inline = top.tables(key)?;
        check_count(key, inline.len() + pieces.clone().count(), limit).map_err(top.at(key))?;
        for table in inline {
            read(table)?;
        }
        for piece in pieces {
            self.parse(piece, |table| table.tables(key)?.into_iter().try_for_each(&mut read))?;
        }
        Ok(())
    }

    /// Reads the keys at the top of the file.
    pub(super) fn parse_top<T>(&self, read: impl FnOnce(&Table<'_>) -> Result<T>) -> Result<T> {
        self.parse(&self.pieces[0], read)
    }

    fn parse<T>(&self, piece: &Piece, read: impl FnOnce(&Table<'_>) -> Result<T>) -> Result<T> {
        let source = &Source::new(self.path, self.text, piece);
        let parsed = DeTable::parse(&self.mended[piece.span.clone()]).map_err(|error| {
            source.syntax_error(error.span().map_or(0, |span| span.start), error.message())
        })?;
        read(&Table { source, entries: parsed.get_ref(), offset: 0, node: None })
    }
}

pub(super) type Item<'a> = Spanned<DeValue<'a>>;

pub(super) struct Table<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) entries: &'a DeTable<'a>,
    pub(super) offset: usize,
    /// The node that errors are about, once it is known.
    pub(super) node: Option<&'a str>,
}

impl<'a> Table<'a> {
    pub(super) fn item(&self, key: &str) -> Option<&'a Item<'a>> {
        self.entries.get(key)
    }

    /// Puts the line of `key` in front of an error, or the table's own if it has no such key.
    pub(super) fn blame(&self, key: &str, error: Error) -> Error {
        let offset = self.item(key).map_or(self.offset, |item| item.span().start);
        let error = match self.node {
            Some(name) => error.at(format_args!("node `{}`", name.escape_debug())),
            None => error,
        };
        error.at(self.source.place(offset))
    }

    /// [`blame`](Self::blame) as a closure, for `map_err`.
    pub(super) fn at(&self, key: &str) -> impl Fn(Error) -> Error {
        move |error| self.blame(key, error)
    }

    pub(super) fn required(&self, key: &str) -> Result<&'a Item<'a>> {
        const TOO_LONG_FOR_A_TYPO: usize = 32;

        if let Some(item) = self.item(key) {
            return Ok(item);
        }
        for typed in self.typed_keys() {
            if typed.len() < TOO_LONG_FOR_A_TYPO && osa_distance(&typed.to_lowercase(), key) <= 1 {
                return Err(self.blame(typed, unknown("key", typed, [key])));
            }
        }
        Err(self.blame(key, invalid!("`{key}` is missing")))
    }

    fn typed_keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(|typed| typed.get_ref().as_ref())
    }

    pub(super) fn text(&self, key: &str) -> Result<&'a str> {
        let text = self.required(key)?.get_ref().as_str();
        text.ok_or_else(|| self.blame(key, invalid!("`{key}` must be text in quotes")))
    }

    pub(super) fn frame(&self, key: &'static str) -> Result<u32> {
        let described = Key::number(Limit::new(key, 0.0, LATEST_FRAME)).whole();
        read_as(&described, self.required(key)?).map_err(self.at(key))
    }

    /// The tables of `[[key]]`, or of an inline list.
    pub(super) fn tables(&self, key: &str) -> Result<Vec<Table<'a>>> {
        let not_tables =
            || self.blame(key, invalid!("`{key}` must be a list of tables: write [[{key}]]"));
        let Some(item) = self.item(key) else { return Ok(Vec::new()) };
        let items = item.get_ref().as_array().ok_or_else(not_tables)?;
        let mut tables = Vec::with_capacity(items.len());
        for item in items.iter() {
            let entries = item.get_ref().as_table().ok_or_else(not_tables)?;
            tables.push(Table {
                source: self.source,
                entries,
                offset: item.span().start,
                node: None,
            });
        }
        Ok(tables)
    }

    /// Reads and checks the values of `keys`, and refuses unknown keys. The keys in `header` are
    /// allowed but not read. `read_file` reads the values that can name files: images, shaders and
    /// uniforms.
    pub(super) fn args(
        &self,
        header: &[&'static str],
        keys: &[Key],
        mut read_file: impl FnMut(&Key, &Item<'_>) -> Result<Data>,
    ) -> Result<Args> {
        let names = header.iter().copied().chain(keys.iter().map(|key| key.name));
        for typed in self.typed_keys() {
            if !names.clone().any(|name| name == typed) {
                return Err(self.blame(typed, unknown("key", typed, names)));
            }
        }

        let mut args = Args::default();
        for key in keys {
            let Some(item) = self.item(key.name) else { continue };
            let data = match key.kind {
                Kind::Flag | Kind::Number { .. } | Kind::Choice | Kind::Blend => {
                    plain(key, item.get_ref())
                }
                _ => read_file(key, item),
            };
            let value = data.and_then(|data| key.check(Value(data))).map_err(self.at(key.name))?;
            args.set(key.name, value);
        }

        // A missing key has no line, so the error gets the table's.
        args.require(keys).map_err(self.at(""))?;
        Ok(args)
    }

    /// Like [`args`](Self::args), for keys that name no files.
    pub(super) fn plain_args(&self, header: &[&'static str], keys: &[Key]) -> Result<Args> {
        self.args(header, keys, |key, _| Err(key.wrong_kind()))
    }
}

pub(super) fn integer(value: &DeValue<'_>) -> Option<i64> {
    if let DeValue::Integer(integer) = value {
        return i64::from_str_radix(integer.as_str(), integer.radix()).ok();
    }
    // A float will do, if it is whole and small enough to be exact.
    number(value).filter(|it| it.fract() == 0.0 && it.abs() < 1e15).map(|number| number as i64)
}

pub(super) fn number(value: &DeValue<'_>) -> Option<f64> {
    match value {
        DeValue::Integer(digits) if digits.radix() == 10 => digits.as_str().parse().ok(),
        DeValue::Integer(_) => integer(value).map(|integer| integer as f64),
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

pub(super) fn numbers(items: &[Item<'_>]) -> Option<Vec<f64>> {
    items.iter().map(|item| number(item.get_ref())).collect()
}

/// A uniform's number, or its list of them. `true` is 1.
pub(super) fn uniform_numbers(item: &Item<'_>) -> Option<Vec<f32>> {
    one_or_many(item).iter().map(uniform_number).collect()
}

fn uniform_number(item: &Item<'_>) -> Option<f32> {
    match item.get_ref() {
        DeValue::Boolean(flag) => Some(f32::from(*flag)),
        other => number(other).map(|number| number as f32),
    }
}

/// The items of a list, or else the item alone.
pub(super) fn one_or_many<'a, 'text>(item: &'a Item<'text>) -> &'a [Item<'text>] {
    match item.get_ref().as_array() {
        Some(items) => items,
        None => std::slice::from_ref(item),
    }
}

/// The item as the value of a key that names no file.
pub(super) fn read_as<T: FromValue>(key: &Key, item: &Item<'_>) -> Result<T> {
    args::read(key.name, &key.check(Value(plain(key, item.get_ref())?))?)
}

fn plain(key: &Key, value: &DeValue<'_>) -> Result<Data> {
    let data = match value {
        DeValue::Boolean(flag) => Some(Data::Flag(*flag)),
        DeValue::String(text) => Some(Data::Text(text.to_string())),
        DeValue::Array(items) if matches!(key.kind, Kind::Blend) => {
            let [src, dst] = &items[..] else { return Err(key.wrong_kind()) };
            let blend_func = BlendFunc::new(blend_factor(key, src)?, blend_factor(key, dst)?);
            Some(Data::Blend(Some(blend_func)))
        }
        DeValue::Array(items) => numbers(items).map(Data::Numbers),
        _ => number(value).map(Data::Number),
    };
    data.ok_or_else(|| key.wrong_kind())
}

/// Reads a blend factor's name. GL's spelling, such as `GL_SRC_ALPHA`, is accepted too.
fn blend_factor(key: &Key, item: &Item<'_>) -> Result<BlendFactor> {
    let name = item.get_ref().as_str().ok_or_else(|| key.wrong_kind())?.to_ascii_lowercase();
    look_up("blend factor", name.trim_start_matches("gl_"), BLEND_FACTORS.into_iter())
}
