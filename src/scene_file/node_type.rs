//! The description of a kind of node.

use super::args::read;
use super::key::look_up;
use super::touch::Touch;
use super::{Args, Call, FromValue, Key, Prober, Sheet, Value};
use crate::base::{Error, Limit, Result, Stage, Texture, Vec2};
use crate::scene::{
    ANCHOR_POINT, Director, Node, POSITION, RECT, ROTATION, SCALE, Sprite, Subclass, Textured,
    upcast, upcast_mut,
};
use std::any::Any;
use std::marker::PhantomData;

// The callbacks that describe a node type, with its Rust type erased.
type Create = Box<dyn Fn(&Args, &mut Director) -> Result<Box<dyn Node>> + Send + Sync>;
type Apply = Box<dyn Fn(&mut dyn Node, &Value) -> Result<()> + Send + Sync>;
type Run = Box<dyn Fn(&mut dyn Node, &Args, &mut Director) -> Result<()> + Send + Sync>;
type OnTouch = Box<dyn Fn(&dyn Node, &Touch) -> Option<Call> + Send + Sync>;
type Calm = Box<dyn Fn(&mut dyn Node) + Send + Sync>;
type Memory = fn(&Args, &Stage) -> Result<u64>;
type Read<T> = Box<dyn Fn(&dyn Node) -> Option<T> + Send + Sync>;

/// The superclass's call, as [`NodeType::override_call`] hands it to the override.
pub type Inherited<'a, T> = &'a dyn Fn(&mut T, &Args, &mut Director) -> Result<()>;

/// The index of `set` in a type's `calls`.
pub(super) const SET: usize = 0;

pub(crate) struct CallType {
    pub(crate) name: &'static str,
    pub(crate) keys: Vec<Key>,
    /// `None` for `set`, which the player runs itself.
    pub(super) run: Option<Run>,
    /// Whether the call comes from a superclass. Declaring a call of the same name then overrides it.
    is_inherited: bool,
    /// Whether the call only changes the node's settings, and so does not disturb the water.
    pub(super) is_setter: bool,
}

impl CallType {
    pub(crate) fn is_set(&self) -> bool {
        self.run.is_none()
    }
}

/// A [`NodeType`] with the Rust type erased.
pub(crate) struct Description {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(super) create: Create,
    /// The common keys, then the type's own.
    pub(crate) keys: Vec<Key>,
    pub(crate) settings: Vec<(&'static str, Apply)>,
    pub(super) getters: Vec<(&'static str, Read<Value>)>,
    pub(crate) calls: Vec<CallType>,
    pub(crate) arrays: Vec<(&'static str, Read<Sheet<f32>>)>,
    pub(crate) output: Option<Read<Texture>>,
    pub(super) check: fn(&Args) -> Result<()>,
    pub(super) cells: fn(&Args) -> Result<usize>,
    pub(super) memory: Memory,
    pub(super) call_memory: Memory,
    pub(crate) on_touch: Option<OnTouch>,
    pub(crate) drag_interval: f32,
    pub(crate) wake_spacing: Option<f32>,
    pub(crate) wireframe: Option<Read<Sheet<Vec2>>>,
    pub(crate) height_field: Option<Read<Sheet<f32>>>,
    pub(crate) probe: Option<Read<Prober>>,
    /// Whether the node is water, and not scenery. A capture matches only if some water moves in it.
    pub(crate) is_water: bool,
    /// Whether the node's picture can change without any call on the node.
    pub(crate) moves_by_itself: bool,
    /// Flattens a node that starts out disturbed. The player calls this on a frozen node, as it is added.
    pub(super) calm: Option<Calm>,
    /// The first mistake in the description. The builder cannot fail, so the registry reports it.
    pub(super) mistake: Option<String>,
}

impl Description {
    /// Whether a `set` can change the key of this name.
    pub(crate) fn can_change(&self, name: &str) -> bool {
        self.settings.iter().any(|(setting, _)| *setting == name)
    }

    /// Returns the first key in `settings` that forces the tuned kernel, whichever kernel was asked for.
    pub(crate) fn key_that_needs_tuned(&self, settings: &Args) -> Option<&'static str> {
        self.keys
            .iter()
            .find(|key| key.needs_tuned && is_on(settings, key.name))
            .map(|key| key.name)
    }

    /// The keys that the type adds to the common ones.
    pub(crate) fn own_keys(&self) -> &[Key] {
        &self.keys[COMMON_KEYS..]
    }

    /// The keys that every type has, such as `position`.
    pub(crate) fn common_keys(&self) -> &[Key] {
        &self.keys[..COMMON_KEYS]
    }

    fn new(name: &'static str, summary: &'static str, create: Create) -> Self {
        let mut this = Self {
            name,
            summary,
            create,
            keys: Vec::new(),
            settings: Vec::new(),
            getters: Vec::new(),
            calls: vec![CallType {
                name: "set",
                keys: Vec::new(),
                run: None,
                is_inherited: false,
                is_setter: true,
            }],
            arrays: Vec::new(),
            output: None,
            check: |_| Ok(()),
            cells: |_| Ok(0),
            memory: |_, _| Ok(0),
            call_memory: |_, _| Ok(0),
            on_touch: None,
            drag_interval: 0.1,
            wake_spacing: None,
            wireframe: None,
            height_field: None,
            probe: None,
            is_water: true,
            moves_by_itself: true,
            calm: None,
            mistake: None,
        };

        let [position, anchor_point, scale, rotation, z_order, visible] = common_keys();
        this.setting(position, |node, at: Vec2| node.base_mut().set_position(at));
        this.setting(anchor_point, |node, at: Vec2| node.base_mut().set_anchor_point(at));
        this.setting(scale, |node, scale: Vec2| node.base_mut().set_scale(scale));
        this.setting(rotation, |node, degrees| node.base_mut().set_rotation(degrees));
        this.setting(z_order, |node, z_order| {
            node.base_mut().set_z_order(z_order);
            Ok(())
        });
        this.setting(visible, |node, visible| {
            node.base_mut().set_visible(visible);
            Ok(())
        });
        this
    }

    fn setting<V: FromValue>(
        &mut self,
        key: Key,
        apply: impl Fn(&mut dyn Node, V) -> Result<()> + Send + Sync + 'static,
    ) {
        let name = key.name;
        self.add_setting(key, Box::new(move |node, value| apply(node, read(name, value)?)));
    }

    /// The part of [`setting`](Self::setting) that need not be compiled again for each closure.
    fn add_setting(&mut self, key: Key, apply: Apply) {
        self.settings.push((key.name, apply));

        // A `set` changes only the keys that it names, so there the key has no default.
        let in_a_set = Key { default: None, iphone_default: None, ..key.clone().optional() };
        self.calls[SET].keys.push(in_a_set);
        self.keys.push(key);
    }

    /// Returns the index in `calls` of the call with this name.
    pub(crate) fn find_call(&self, name: &str) -> Result<usize> {
        look_up("call", name, self.calls.iter().enumerate().map(|(index, call)| (call.name, index)))
    }
}

/// Whether the key is a flag that is true, or a number other than 0.
fn is_on(settings: &Args, name: &str) -> bool {
    settings.get::<bool>(name).unwrap_or(false) || settings.get::<f32>(name).unwrap_or(0.0) != 0.0
}

/// Makes nodes of type `T` usable from scene files, and so from every command.
/// `docs/new-node.md` walks through one.
///
/// This type has one key and one call:
///
/// ```
/// use cocos_water::scene_file::{Key, NodeType, Registry, SceneFile};
/// use cocos_water::{Limit, Node, NodeBase};
///
/// struct Tide {
///     base: NodeBase,
///     level: f32,
/// }
/// # impl Node for Tide { cocos_water::inherit!(Node from base); }
///
/// let level = Key::number(Limit::new("level", 0.0, 100.0)).default(20).help("points");
/// let tide = NodeType::new("Tide", "Keeps a water level.", |_, _| {
///     Ok(Tide { base: NodeBase::default(), level: 0.0 })
/// })
/// .setter(level, |tide, level| tide.level = level)
/// .command("drain", |tide| tide.level = 0.0);
///
/// let mut registry = Registry::builtin();
/// registry.register(tide)?;
///
/// let text = r#"
///     version = 1
///     size = [480, 320]
///     frames = 60
///     node = [{ name = "sea", type = "Tide", level = 35 }]
///     event = [{ frame = 30, node = "sea", call = "drain" }]
/// "#;
/// SceneFile::parse(text, "tide.toml", &registry)?;
/// // The key's range is checked as the file is read.
/// assert!(SceneFile::parse(&text.replace("35", "350"), "tide.toml", &registry).is_err());
/// # Ok::<(), cocos_water::Error>(())
/// ```
#[must_use]
pub struct NodeType<T> {
    pub(super) description: Box<Description>,
    node: PhantomData<fn() -> T>,
}

impl<T: Node> NodeType<T> {
    /// Describes a node type, which scene files refer to as `name`. `create` makes a node from its
    /// keys. The settings are applied after that, in the order declared.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        create: impl Fn(&Args, &mut Director) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        let create: Create = Box::new(move |args, director| Ok(Box::new(create(args, director)?)));
        Self { description: Box::new(Description::new(name, summary, create)), node: PhantomData }
    }

    /// Derives the type of a struct `S` that wraps a `T`. The new type inherits all keys, calls and
    /// arrays, and can be given more. `wrap` gets the new `T` before its settings are applied.
    pub fn subclass<S: Subclass<Superclass = T>>(
        self,
        name: &'static str,
        summary: &'static str,
        wrap: impl Fn(T, &Args) -> Result<S> + Send + Sync + 'static,
    ) -> NodeType<S> {
        let create_superclass = self.description.create;
        let create: Create = Box::new(move |args, director| {
            let node: Box<dyn Any> = create_superclass(args, director)?;
            let superclass = node.downcast::<T>().map_err(|_| of_another_type())?;
            Ok(Box::new(wrap(*superclass, args)?))
        });
        let mut description = Box::new(Description { name, summary, create, ..*self.description });
        // Reset both flags: the subclass may add ripples to a plain sprite, or move the water in `update`.
        description.is_water = true;
        description.moves_by_itself = true;
        for call in &mut description.calls {
            call.is_inherited = !call.is_set();
        }
        NodeType { description, node: PhantomData }
    }

    /// A key that only `create` reads.
    pub fn key(mut self, key: Key) -> Self {
        self.description.keys.push(key);
        self
    }

    /// A key that can also change later, through a `set` event or the viewer's panel.
    pub fn setting<V: FromValue>(
        mut self,
        key: Key,
        apply: impl Fn(&mut T, V) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.description.setting(key, move |node, value| apply(typed(node)?, value));
        self
    }

    /// A [`setting`](Self::setting) that cannot fail.
    pub fn setter<V: FromValue>(
        self,
        key: Key,
        apply: impl Fn(&mut T, V) + Send + Sync + 'static,
    ) -> Self {
        self.setting(key, move |node, value| {
            apply(node, value);
            Ok(())
        })
    }

    /// A [`setting`](Self::setting) for each row of a [`settings!`](crate::settings) table. Pass the
    /// table's `keys`.
    pub fn settings(self, keys: fn(Self) -> Self) -> Self {
        keys(self)
    }

    /// Declares how to read a setting back from the node. Use it for a setting that a call can change
    /// too, so that the panel and [`Player::settings`](super::Player::settings) show the current value.
    /// `read` returns `None` if the setting has no value.
    pub fn getter(
        mut self,
        name: &'static str,
        read: impl Fn(&T) -> Option<Value> + Send + Sync + 'static,
    ) -> Self {
        self.description.getters.push((name, reader(read)));
        self
    }

    /// The `color` and `opacity` settings of a node that is built on a [`Sprite`].
    pub fn tinted(self, sprite: fn(&mut T) -> &mut Sprite) -> Self {
        let color = Key::color("color").default([255; 3]).help("the tint");
        let opacity =
            Key::number(Limit::new("opacity", 0.0, 255.0)).whole().default(255).help("0 is clear");
        self.setter(color.of_sprite(), move |node, color| sprite(node).set_color(color))
            .setter(opacity.of_sprite(), move |node, opacity| sprite(node).set_opacity(opacity))
    }

    /// The `rect`, `flipped_x` and `flipped_y` settings of a node that is built on a [`Sprite`].
    /// Declare them after `image`, since a new image resets the rectangle.
    pub fn cropped(self, sprite: fn(&mut T) -> &mut Sprite) -> Self {
        let rect = Key::numbers(RECT, 4)
            .optional()
            .help("x, y, width and height in points, from the image's top left");
        let x = Key::flag("flipped_x").default(false).help("exchanges left and right").of_sprite();
        let y = Key::flag("flipped_y").default(false).help("exchanges top and bottom").of_sprite();
        self.setting(rect.of_sprite(), move |node, rect| sprite(node).set_texture_rect(Some(rect)))
            .setter(x, move |node, on| sprite(node).set_flipped_x(on))
            .setter(y, move |node, on| sprite(node).set_flipped_y(on))
    }

    /// Declares a call that events can make. The viewer's reset key makes the call named `reset`.
    ///
    /// A name that starts with `set_`, such as `set_inverse`, declares a setter. If a setter changes
    /// the picture, `compare` does not count that as moving water.
    ///
    /// In a [subclass](Self::subclass), this overrides an inherited call of the same name. The
    /// inherited call's keys remain unless they are declared again, because clicks and rain still pass
    /// them.
    pub fn call(
        mut self,
        name: &'static str,
        keys: impl IntoIterator<Item = Key>,
        run: impl Fn(&mut T, &Args, &mut Director) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let run: Run = Box::new(move |node, args, director| run(typed(node)?, args, director));
        let mut keys: Vec<_> = keys.into_iter().collect();
        if let Some(mut inherited) = self.take_inherited(name) {
            inherited.keys.retain(|old| keys.iter().all(|key| key.name != old.name));
            inherited.keys.append(&mut keys);
            keys = inherited.keys;
        }
        let is_setter = name.starts_with("set_");
        self.description.calls.push(CallType {
            name,
            keys,
            run: Some(run),
            is_inherited: false,
            is_setter,
        });
        self
    }

    /// Overrides an inherited call. `run` gets the superclass's call as its last argument, and can invoke it.
    ///
    /// If no call of this name is inherited, [`Registry::register`](super::Registry::register) refuses the type.
    pub fn override_call(
        mut self,
        name: &'static str,
        run: impl Fn(&mut T, &Args, &mut Director, Inherited<'_, T>) -> Result<()>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let Some(CallType { keys, run: Some(inherited), .. }) = self.take_inherited(name) else {
            let mistake = self.nothing_to_override(name);
            self.description.mistake.get_or_insert(mistake);
            return self;
        };
        self.call(name, keys, move |node, args, director| {
            run(node, args, director, &|node, args, director| inherited(node, args, director))
        })
    }

    fn nothing_to_override(&self, name: &str) -> String {
        let inherited = self.description.calls.iter().filter(|call| call.is_inherited);
        let names: Vec<_> = inherited.map(|call| call.name).collect();
        let choice = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        format!("`{name}` overrides no inherited call; the calls left to override are: {choice}")
    }

    fn take_inherited(&mut self, name: &str) -> Option<CallType> {
        let calls = &mut self.description.calls;
        let index = calls.iter().position(|call| call.is_inherited && call.name == name)?;
        Some(calls.remove(index))
    }

    /// A [`call`](Self::call) that takes nothing and cannot fail.
    pub fn command(self, name: &'static str, run: fn(&mut T)) -> Self {
        self.call(name, [], move |node, _, _| {
            run(node);
            Ok(())
        })
    }

    /// A state array, which `render --state` saves and `compare` checks. `None` means that the node
    /// does not have it at the moment.
    pub fn array(mut self, name: &'static str, read: fn(&T) -> Option<Sheet<f32>>) -> Self {
        self.description.arrays.push((name, reader(read)));
        self
    }

    /// States that the node is scenery, such as a fish. Every other type is water, and a capture
    /// only matches if it shows some water moving. A [subclass](Self::subclass) must state it again.
    pub fn not_water(mut self) -> Self {
        self.description.is_water = false;
        self
    }

    /// States that the node looks the same until it gets a call. `compare` then saves time by not
    /// checking the node for movement before that. A [subclass](Self::subclass) must state it again.
    pub fn still_until_called(mut self) -> Self {
        self.description.moves_by_itself = false;
        self
    }

    /// Declares how to flatten a node that is already disturbed when it is created. `compare` detects
    /// movement by comparing with a frozen run. If the frozen node stayed disturbed, it would differ
    /// from water that has come to rest, and that would count as movement.
    pub(crate) fn calmed_by(mut self, calm: fn(&mut T)) -> Self {
        self.description.calm = Some(Box::new(move |node| {
            if let Some(node) = upcast_mut(node) {
                calm(node);
            }
        }));
        self
    }

    /// A live texture, which later nodes can name as `{ node = "name" }`.
    pub fn output(mut self, texture: fn(&T) -> Texture) -> Self {
        self.description.output = Some(reader(move |node| Some(texture(node))));
        self
    }

    /// Adds a check for keys that are each in range, but wrong together. It runs at load time, on the
    /// node's initial keys and again after each `set`, so a bad scene fails before frame 0. At that
    /// time an image has its size, but no pixels.
    pub fn check(mut self, check: fn(&Args) -> Result<()>) -> Self {
        self.description.check = check;
        self
    }

    /// Declares how many grid cells a node with these keys allocates. Each cell counts as 64 bytes in
    /// the scene's memory budget. `cells` runs after each [`check`](Self::check), and can also refuse
    /// the scene by returning an error.
    pub fn cells(mut self, cells: fn(&Args) -> Result<usize>) -> Self {
        self.description.cells = cells;
        self
    }

    /// Declares how many bytes the node allocates besides its [cells](Self::cells), such as for a
    /// render target.
    pub fn memory(mut self, bytes: fn(&Args, &Stage) -> Result<u64>) -> Self {
        self.description.memory = bytes;
        self
    }

    /// Declares how many bytes a call with these arguments allocates. The budget counts only the node's
    /// largest call, since each call is assumed to replace the previous allocation.
    pub fn call_memory(mut self, bytes: fn(&Args, &Stage) -> Result<u64>) -> Self {
        self.description.call_memory = bytes;
        self
    }

    /// The call that a touch in the viewer makes, if any. A node with a content size only gets
    /// the touches inside it.
    pub fn on_touch(mut self, call: fn(&T, &Touch) -> Option<Call>) -> Self {
        self.description.on_touch = Some(Box::new(move |node, touch| call(upcast(node)?, touch)));
        self
    }

    /// The least time between two touches of a drag, in seconds. The default is 0.1.
    pub fn drag_interval(mut self, seconds: f32) -> Self {
        self.description.drag_interval = seconds;
        self
    }

    /// Lets the pointer leave a wake, which is a trail of ripples. The node then gets a touch for every
    /// `spacing` points that the pointer travels, whatever its speed. The touch is a drag if the button
    /// is down. In a built-in demo, the node also gets hovers while the button is up.
    pub fn wake(mut self, spacing: f32) -> Self {
        self.description.wake_spacing = Some(spacing);
        self
    }

    /// The grid, in node space, that the viewer draws to show how the image is warped.
    pub fn wireframe(mut self, read: fn(&T) -> Option<Sheet<Vec2>>) -> Self {
        self.description.wireframe = Some(reader(read));
        self
    }

    /// What the viewer shows as the node's height field.
    pub fn height_field(mut self, read: fn(&T) -> Option<Sheet<f32>>) -> Self {
        self.description.height_field = Some(reader(read));
        self
    }

    /// The numbers that the viewer shows for the place under the pointer. The default is the
    /// [height](Self::height_field) there, with the texture coordinates of the nearest vertex.
    pub fn probe(mut self, read: fn(&T) -> Option<Prober>) -> Self {
        self.description.probe = Some(reader(read));
        self
    }
}

impl<T: Textured> NodeType<T> {
    /// The `image` and `blend_func` settings. `create` reads `image` too.
    pub fn textured(self) -> Self {
        self.setter(Key::picture("image").help("the picture"), T::set_texture)
            .setter(Key::blend_func(), T::set_blend_func)
    }
}

pub(crate) const COMMON_KEYS: usize = 6;

/// The keys that every node takes. They have no defaults, so an omitted key leaves the node's own value.
pub(crate) fn common_keys() -> [Key; COMMON_KEYS] {
    [
        Key::numbers(POSITION, 2).help("of the anchor, in the parent's points"),
        Key::numbers(ANCHOR_POINT, 2).help("as a fraction of the content size"),
        Key::numbers(SCALE, 2),
        Key::number(ROTATION).help("degrees, clockwise"),
        Key::number(Limit::new("z_order", i32::MIN as f32, i32::MAX as f32)).whole(),
        Key::flag("visible"),
    ]
    .map(Key::optional)
}

fn typed<T: Node>(node: &mut dyn Node) -> Result<&mut T> {
    upcast_mut(node).ok_or_else(of_another_type)
}

fn of_another_type() -> Error {
    invalid!("the node is of another type")
}

fn reader<T: Node, R>(read: impl Fn(&T) -> Option<R> + Send + Sync + 'static) -> Read<R> {
    Box::new(move |node| read(upcast(node)?))
}

impl std::fmt::Debug for Description {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(f)
    }
}

impl<T> std::fmt::Debug for NodeType<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.description.fmt(f)
    }
}
