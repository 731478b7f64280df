//! Keys with their values.

use super::{FromValue, Key, Value};
use crate::base::{Engine, Result, unknown};

/// The keys of a node or the arguments of a call: checked, and with defaults filled in.
#[derive(Clone, Debug, Default)]
pub struct Args {
    pub(crate) values: Vec<(&'static str, Value)>,
}

impl Args {
    /// The value of a key that is required or has a default.
    pub fn get<T: FromValue>(&self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| invalid!("`{name}` is missing"))
    }

    /// The value of an [optional](Key::optional) key.
    pub fn optional<T: FromValue>(&self, name: &str) -> Result<Option<T>> {
        self.value(name).map(|value| read(name, value)).transpose()
    }

    /// Returns a copy with one value changed, for example to pass to a superclass's call.
    #[must_use]
    pub fn with(&self, name: &'static str, value: impl Into<Value>) -> Self {
        let mut changed = self.clone();
        changed.set(name, value.into());
        changed
    }

    pub(crate) fn value(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub(crate) fn set(&mut self, name: &'static str, value: Value) {
        match self.values.iter_mut().find(|(key, _)| *key == name) {
            Some((_, old)) => *old = value,
            None => self.values.push((name, value)),
        }
    }

    /// Every value, with a table of uniforms replaced by its images.
    pub(super) fn parts_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.values.iter_mut().flat_map(|(_, value)| value.parts_mut())
    }

    /// Checks values that did not come from a file.
    pub(super) fn checked(self, keys: &[Key]) -> Result<Self> {
        let mut checked = Self::default();
        for (name, value) in self.values {
            let value = find_key(keys, name)?.check(value)?;
            checked.values.push((name, value));
        }
        checked.require(keys)?;
        Ok(checked)
    }

    /// Stores the values of a `set` event, and returns the values to apply to the node. If either
    /// shader changes, they include the whole program. If the program or any uniform changes, they
    /// include all the uniforms.
    pub(super) fn merge(&mut self, changes: &Self, keys: &[Key]) -> Result<Self> {
        let mut applied = changes.clone();
        super::shading::complete(&mut applied, self, keys)?;
        for (name, value) in &applied.values {
            self.set(name, value.clone());
        }
        Ok(applied)
    }

    pub(super) fn require(&self, keys: &[Key]) -> Result<()> {
        for key in keys.iter().filter(|key| key.required) {
            let name = key.name;
            ensure!(
                self.value(name).is_some(),
                "`{name}` is missing: it must be {}",
                key.expects()
            );
        }
        Ok(())
    }

    pub(crate) fn fill_defaults(&mut self, keys: &[Key], engine: Engine) {
        for key in keys {
            if let Some(default) = key.default_on(engine)
                && self.value(key.name).is_none()
            {
                self.values.push((key.name, default.clone()));
            }
        }
    }
}

pub(super) fn read<T: FromValue>(name: &str, value: &Value) -> Result<T> {
    let wanted = std::any::type_name::<T>();
    T::from_value(value).ok_or_else(|| invalid!("`{name}` cannot be read as {wanted}"))
}

fn find_key<'a>(keys: &'a [Key], name: &str) -> Result<&'a Key> {
    let names = keys.iter().map(|key| key.name);
    keys.iter().find(|key| key.name == name).ok_or_else(|| unknown("key", name, names))
}

/// A call on a node, as an event in a scene file makes it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Call {
    pub(crate) name: &'static str,
    pub(crate) args: Args,
}

impl Call {
    /// The call of this name, with no arguments yet.
    pub fn new(name: &'static str) -> Self {
        Self { name, args: Args::default() }
    }

    /// Adds an argument.
    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.args.set(name, value.into());
        self
    }
}
