//! Methods that only read or write a field, as a table with one row for each.

/// Writes a getter for each row, and a setter where the row names one. The comment documents both.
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
    ($(#[$doc:meta])+ $name:ident: &$type:ty = $($field:tt).+; $($rest:tt)*) => {
        $(#[$doc])+
        pub fn $name(&self) -> &$type {
            &self.$($field).+
        }
        $crate::accessors!($($rest)*);
    };
    ($(#[$doc:meta])+ $name:ident: $type:ty = $($field:tt).+; $($rest:tt)*) => {
        $(#[$doc])+
        pub fn $name(&self) -> $type {
            self.$($field).+
        }
        $crate::accessors!($($rest)*);
    };
    ($(#[$doc:meta])+ $name:ident, $setter:ident: $type:ty = $($field:tt).+; $($rest:tt)*) => {
        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $setter(&mut self, value: $type) {
            self.$($field).+ = value;
        }
        $crate::accessors!($(#[$doc])+ $name: $type = $($field).+; $($rest)*);
    };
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
