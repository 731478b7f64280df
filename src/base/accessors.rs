//! A macro that generates getters and setters from a table, with one row for each field.

/// Generates a public getter for each row, and a setter if the row names one.
///
/// The longest form of a row is `getter, setter(Given): Type = field, by LIMIT.check, then method;`
///
/// | Part | Meaning |
/// | --- | --- |
/// | A doc comment above the row | Required. It documents the getter, and the setter's docs link to it. |
/// | `getter` | The name of the getter. |
/// | `, setter` | Optional. The name of the setter. |
/// | `(Given)` | The type of the setter's argument. Only a row with `by` has it. |
/// | `: Type` | What the getter returns. `&Type` borrows the field, and allows no setter. |
/// | `= field` | The field of `self`. It may be nested, as in `config.level`. |
/// | `, by LIMIT.check` | Optional. A constant, such as a [`Limit`](crate::Limit), and a method of it. |
/// | `, then method` | Optional, after `by`. The setter calls `self.method()` after it stores the value. |
///
/// Without `by`, the setter takes a `Type` and stores it. With `by`, the setter stores the result of
/// `LIMIT.check(value)?` and returns `Result<()>`, so a rejected value changes nothing.
///
/// ```
/// # struct Tide { heights: Vec<f32>, rising: bool, level: f32 }
/// const LEVEL: cocos_water::Limit = cocos_water::Limit::new("level", 0.0, 100.0);
///
/// impl Tide {
///     cocos_water::accessors! {
///         /// The height of each column.
///         heights: &[f32] = heights;
///         /// Whether it is coming in.
///         is_rising, set_rising: bool = rising;
///         /// How high it stands. A checked row may end in `then` and a method to call afterwards.
///         level, set_level(f32): f32 = level, by LEVEL.check;
///     }
/// }
/// ```
#[macro_export]
macro_rules! accessors {
    () => {};
    // A getter that returns a reference. Each rule handles one row, then recurses on the rest.
    ($(#[$doc:meta])+ $name:ident: &$type:ty = $($field:tt).+; $($rest:tt)*) => {
        $(#[$doc])+
        pub fn $name(&self) -> &$type {
            &self.$($field).+
        }
        $crate::accessors!($($rest)*);
    };
    // A getter that returns a copy.
    ($(#[$doc:meta])+ $name:ident: $type:ty = $($field:tt).+; $($rest:tt)*) => {
        $(#[$doc])+
        pub fn $name(&self) -> $type {
            self.$($field).+
        }
        $crate::accessors!($($rest)*);
    };
    // An unchecked setter. The recursive call generates the getter.
    ($(#[$doc:meta])+ $name:ident, $setter:ident: $type:ty = $($field:tt).+; $($rest:tt)*) => {
        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $setter(&mut self, value: $type) {
            self.$($field).+ = value;
        }
        $crate::accessors!($(#[$doc])+ $name: $type = $($field).+; $($rest)*);
    };
    // A checked setter. The recursive call generates the getter.
    (
        $(#[$doc:meta])+ $name:ident, $setter:ident($given:ty): $type:ty = $($field:tt).+,
        by $limit:ident.$check:ident $(, then $changed:ident)?; $($rest:tt)*
    ) => {
        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), "), if the value is in range.")]
        pub fn $setter(&mut self, value: $given) -> $crate::Result<()> {
            self.$($field).+ = $limit.$check(value)?;
            $(self.$changed();)?
            Ok(())
        }
        $crate::accessors!($(#[$doc])+ $name: $type = $($field).+; $($rest)*);
    };
}
