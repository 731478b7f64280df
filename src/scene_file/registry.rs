//! The node types that a program knows.

use super::key::look_up;
use super::node_type::Description;
use super::{Key, NodeType};
use crate::base::{Result, same_name};
use crate::scene::Node;
use std::sync::Arc;

/// The keys that every `[[node]]` table or `[[event]]` table may have, whatever its type or call.
pub(super) const NODE_HEADER: [&str; 3] = ["name", "type", "parent"];
pub(super) const EVENT_HEADER: [&str; 3] = ["frame", "node", "call"];

/// The keys for when a node is added and removed. A type's own key of the same name takes precedence.
pub(super) const LIFETIME: [&str; 2] = ["added", "removed"];

/// The node types that scene files may use. Start from [`Registry::builtin`].
#[derive(Clone, Debug, Default)]
pub struct Registry {
    pub(crate) types: Vec<Arc<Description>>,
}

impl Registry {
    /// Adds a type. A name that is taken, a key declared twice, a bad default or an override of a
    /// call that does not exist is an error.
    pub fn register<T: Node>(&mut self, node_type: NodeType<T>) -> Result<()> {
        let description = &node_type.description;
        let place = format!("node type `{}`", description.name);
        if self.types.iter().any(|known| same_name(known.name, description.name)) {
            return Err(invalid!("that name is already registered").at(place));
        }
        Self::check(description).map_err(|error| error.at(place))?;
        self.insert(node_type);
        Ok(())
    }

    /// Like [`register`](Self::register), but takes the place of a type of the same name. This is
    /// how to give a built-in type another call.
    pub fn replace<T: Node>(&mut self, node_type: NodeType<T>) -> Result<()> {
        let mut others = self.clone();
        others.types.retain(|known| !same_name(known.name, node_type.description.name));
        others.register(node_type)?;
        *self = others;
        Ok(())
    }

    pub(crate) fn insert<T>(&mut self, node_type: NodeType<T>) {
        self.types.push(node_type.description.into());
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Arc<Description>> {
        look_up("type", name, self.types.iter().map(|known| (known.name, known)))
    }

    pub(crate) fn check(description: &Description) -> Result<()> {
        if let Some(mistake) = &description.mistake {
            return Err(invalid!("{mistake}"));
        }
        check_keys(&description.keys, NODE_HEADER)?;
        for call in &description.calls {
            check_keys(&call.keys, EVENT_HEADER)?;
        }
        // A scene may spell a call in any letter case, so two calls must differ by more than that.
        check_names("call", description.calls.iter().map(|call| call.name), same_name)?;
        check_names("array", description.arrays.iter().map(|(name, _)| *name), str::eq)
    }
}

fn check_keys(keys: &[Key], header: [&'static str; 3]) -> Result<()> {
    check_names("key", header.into_iter().chain(keys.iter().map(|key| key.name)), str::eq)?;
    for key in keys {
        if let Some(default) = &key.default {
            key.check(default.clone())?;
        }
    }
    Ok(())
}

/// Refuses duplicate names, and names that could not go unquoted into TOML or into a file name.
fn check_names(
    what: &str,
    names: impl Iterator<Item = &'static str>,
    is_same: fn(&str, &str) -> bool,
) -> Result<()> {
    let mut seen: Vec<&str> = Vec::new();
    for name in names {
        let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        ensure!(
            is_plain && !name.is_empty(),
            "{what} `{name}` may only have letters, digits and underscores"
        );
        let is_taken = seen.iter().any(|earlier| is_same(earlier, name));
        ensure!(!is_taken, "{what} `{name}` is reserved, or declared twice");
        seen.push(name);
    }
    Ok(())
}
