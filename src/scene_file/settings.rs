//! A node's settings as a table, with one row for each.

use super::{Choice, FromValue, Key, Value};
use crate::base::{Limit, Result};
use std::ops::RangeInclusive;

/// Declares a struct of settings, which a node keeps in one of its fields. One row gives a field,
/// its default, its check, the node's getter and setter, and a [`Key`].
///
/// ```
/// use cocos_water::scene_file::NodeType;
/// use cocos_water::{Node, NodeBase, inherit, settings};
///
/// #[derive(Default)]
/// struct Tide {
///     base: NodeBase,
///     settings: Settings,
/// }
/// # impl Node for Tide { inherit!(Node from base); }
///
/// settings! {
///     struct Settings in Tide.settings {
///         /// How high the water stands, in points.
///         level, set_level: f32 = 20.0, range 0.0..=1000.0, slider 0.0..=100.0;
///         /// Whether it is coming in.
///         rising, set_rising: bool = true;
///     }
/// }
///
/// let mut tide = Tide::default();
/// tide.set_rising(false);
/// assert!(tide.set_level(-1.0).is_err());
/// assert_eq!((tide.level(), tide.rising()), (20.0, false));
///
/// let for_scene_files = NodeType::new("Tide", "Keeps a water level.", |_, _| Ok(Tide::default()))
///     .settings(Settings::keys);
/// ```
///
/// | Part of a row | Meaning |
/// | --- | --- |
/// | The comment | Documents the field and both accessors. Its first sentence is the key's help. |
/// | `level, set_level` | The first name serves for the field, the key and the getter. The second is the setter's. Without it, the node gets no accessors. |
/// | `f32 = 20.0` | A [`Setting`](crate::scene_file::Setting) type, and the default |
/// | `range` | Optional: what is allowed, as a range or a [`Limit`]. With one, the setter returns a `Result`, and its reference text shows the range. |
/// | `slider` | Optional: the useful part of the range, for the panel |
/// | `then` | Optional: a method of the node, which is called when the value has changed |
///
/// The struct also gets the method `checked`, which returns the struct if every field is in range.
#[macro_export]
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $table:ident in $node:ident.$field:ident {$(
            $(#[doc = $doc:literal])+
            $name:ident $(, $setter:ident)?: $type:ty = $default:expr
            $(, range $range:expr)? $(, slider $slider:expr)? $(, then $changed:ident)?;
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $visibility struct $table {$(
            $(#[doc = $doc])+
            $(#[doc = $crate::settings!(@range_in_words $range)])?
            pub $name: $type,
        )*}

        impl Default for $table {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $table {
            pub(crate) fn keys(
                mut node_type: $crate::scene_file::NodeType<$node>,
            ) -> $crate::scene_file::NodeType<$node> {
                $(
                    let limit = $crate::settings!(@limit $name $($range)?);
                    let key = <$type as $crate::scene_file::Setting>::key(limit)
                        .default(Self::default().$name)
                        $(.slider(*$slider.start(), *$slider.end()))?
                        .help_from_doc(concat!($($doc),+));
                    node_type = node_type.setter(key, |node, value: $type| {
                        $crate::settings!(@store node.$field.$name = value $(, $changed)?)
                    });
                )*
                node_type
            }

            #[allow(dead_code, reason = "only a struct that is set as a whole needs it")]
            pub(crate) fn checked(self) -> $crate::Result<Self> {
                use $crate::scene_file::Setting;
                Ok(Self { $($name: self.$name.within($crate::settings!(@limit $name $($range)?))?,)* })
            }
        }

        impl $node {$(
            $crate::settings!(
                @accessors [$($setter)?] [$($range)?] $(#[doc = $doc])+ $field.$name: $type $(, $changed)?
            );
        )*}
    };

    // The remaining rules are helpers for the rule above. This pair builds a row's `Limit`.
    (@limit $name:ident) => { $crate::Limit::finite(stringify!($name)) };
    (@limit $name:ident $range:expr) => {{
        let range: ::std::ops::RangeInclusive<f32> = $range.into();
        $crate::Limit::new(stringify!($name), *range.start(), *range.end())
    }};

    // The sentence that ends the reference text of a field, and of its setter.
    (@range_in_words $range:expr) => { concat!("\n\nIts range is `", stringify!($range), "`.") };

    // Stores a value, and calls the row's `then` method if that changed it.
    (@store $node:ident.$field:ident.$name:ident = $value:ident) => { $node.$field.$name = $value };
    (@store $node:ident.$field:ident.$name:ident = $value:ident, $changed:ident) => {
        if ::std::mem::replace(&mut $node.$field.$name, $value) != $value {
            $node.$changed();
        }
    };

    // A setter returns a `Result` only if its row has a range. An optional part of a macro's output
    // must name the optional input that it depends on, so this takes the range and ignores it.
    (@result $range:expr) => { $crate::Result<()> };

    // The getter and the setter, for a row that names a setter.
    (@accessors [] $($no_accessors:tt)*) => {};
    (
        @accessors [$setter:ident] [$($range:expr)?] $(#[$doc:meta])+
        $field:ident.$name:ident: $type:ty $(, $changed:ident)?
    ) => {
        $(#[$doc])+
        pub fn $name(&self) -> $type {
            self.$field.$name
        }

        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        ///
        $(#[$doc])+
        $(#[doc = $crate::settings!(@range_in_words $range)])?
        pub fn $setter(&mut self, $name: $type) $(-> $crate::settings!(@result $range))? {
            $($crate::scene_file::Setting::within($name, $crate::settings!(@limit $name $range))?;)?
            $crate::settings!(@store self.$field.$name = $name $(, $changed)?);
            $(<$crate::settings!(@result $range)>::Ok(()))?
        }
    };
}

/// A type that a row of [`settings!`](crate::settings) can have. A `[u8; 3]` is a colour.
pub trait Setting: Copy + PartialEq + FromValue + Into<Value> {
    /// A key for this type, with the limit's name and range.
    fn key(limit: Limit) -> Key;

    /// Returns the value if it is in range.
    fn within(self, _limit: Limit) -> Result<Self> {
        Ok(self)
    }
}

impl Setting for f32 {
    fn key(limit: Limit) -> Key {
        Key::number(limit)
    }

    fn within(self, limit: Limit) -> Result<Self> {
        limit.check(self)
    }
}

impl Setting for usize {
    fn key(limit: Limit) -> Key {
        Key::number(limit).whole()
    }

    fn within(self, limit: Limit) -> Result<Self> {
        limit.check_count(self)
    }
}

impl Setting for [usize; 2] {
    fn key(limit: Limit) -> Key {
        Key::numbers(limit, 2).whole()
    }

    fn within(self, limit: Limit) -> Result<Self> {
        Ok([limit.check_count(self[0])?, limit.check_count(self[1])?])
    }
}

impl Setting for bool {
    fn key(limit: Limit) -> Key {
        Key::flag(limit.name())
    }
}

impl Setting for [u8; 3] {
    fn key(limit: Limit) -> Key {
        Key::color(limit.name())
    }
}

impl<T: Choice> Setting for T {
    fn key(limit: Limit) -> Key {
        Key::one_of::<T>(limit.name())
    }
}

impl From<Limit> for RangeInclusive<f32> {
    fn from(limit: Limit) -> Self {
        limit.min()..=limit.max()
    }
}
