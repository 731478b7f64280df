//! The keys of a program, which only make sense together: its two shaders and its uniforms.

use super::key::Kind;
use super::value::Data;
use super::{Args, Key, NodeEntry, SceneFile, Uniforms, Value};
use crate::base::Result;
use crate::render::{OwnedProgram, Painter};
use crate::scene::{Node, NodeBase, Scene};
use std::collections::BTreeMap;

/// A node's two shaders and its uniforms only work together. So if `changes` has one of them, this adds
/// the others, which it takes from `before`.
pub(super) fn complete(changes: &mut Args, before: &Args, keys: &[Key]) -> Result<()> {
    for key in keys {
        if let Kind::VertexShader(fragment_key) = key.kind {
            complete_program(changes, before, key.name, fragment_key);
        }
    }
    // Which uniforms are kept depends on the whole program, so they come second.
    for key in keys {
        if let Kind::Uniforms(fragment_key) = key.kind {
            complete_uniforms(changes, before, key.name, fragment_key)?;
        }
    }
    Ok(())
}

/// If either shader changes, the fragment shader's key gets a program made of the latest of both.
fn complete_program(
    changes: &mut Args,
    before: &Args,
    vertex_key: &str,
    fragment_key: &'static str,
) {
    if changes.value(vertex_key).is_none() && changes.value(fragment_key).is_none() {
        return;
    }
    let vertex = changes.value(vertex_key).or(before.value(vertex_key)).cloned();
    let fragment = changes.value(fragment_key).or(before.value(fragment_key)).cloned();
    if let Some(Value(Data::Shader(vertex))) = vertex
        && let Some(Value(Data::Shader(mut both))) = fragment
    {
        both.program = both.program.with_vertex_shader_of(vertex.program);
        changes.set(fragment_key, Value(Data::Shader(both)));
    }
}

/// If the program or any uniform changes, the uniforms' key gets the value of every uniform.
fn complete_uniforms(
    changes: &mut Args,
    before: &Args,
    uniforms_key: &'static str,
    fragment_key: &str,
) -> Result<()> {
    if changes.value(uniforms_key).is_none() && changes.value(fragment_key).is_none() {
        return Ok(());
    }

    let (mut numbers, mut images) = numbers_and_images(before, uniforms_key);
    if let (Some(old), Some(new)) =
        (before.optional(fragment_key)?, changes.optional(fragment_key)?)
    {
        numbers.retain(|name, _| is_in_both(name, &old, &new));
        images.retain(|name, _| is_in_both(name, &old, &new));
    }

    let (new_numbers, new_images) = numbers_and_images(changes, uniforms_key);
    for (name, numbers) in &new_numbers {
        ensure!(numbers.iter().all(|number| number.is_finite()), "`{name}` must be finite");
    }
    numbers.extend(new_numbers);
    images.extend(new_images);
    changes.set(uniforms_key, Value(Data::Uniforms(numbers, images)));
    Ok(())
}

fn numbers_and_images(args: &Args, uniforms_key: &str) -> (Uniforms, BTreeMap<String, Value>) {
    match args.value(uniforms_key) {
        Some(Value(Data::Uniforms(numbers, images))) => (numbers.clone(), images.clone()),
        _ => Default::default(),
    }
}

/// Whether both programs declare this uniform with the same type. If so, its value survives the change
/// of shader.
fn is_in_both(name: &str, old: &OwnedProgram, new: &OwnedProgram) -> bool {
    let variable = name.split(['.', '[']).next().unwrap_or(name);
    new.uniform_type(variable).is_some_and(|kind| old.uniform_type(variable) == Some(kind))
}

impl SceneFile {
    /// Builds a scene for checking the file's shaders. Drawing it fails if a shader does not compile,
    /// or does not accept its uniforms. This covers nodes that are hidden or are added later, too.
    pub(crate) fn shader_trial(&self) -> Result<Scene> {
        let mut scene = Scene::new(self.stage);
        let compiler = Compiler { base: NodeBase::default(), file: self.clone() };
        // The node gets no name, since its errors already name the file's nodes.
        scene.add_boxed(None, Box::new(compiler), None)?;
        Ok(scene)
    }
}

/// A node that draws nothing, but uses every program of a file.
struct Compiler {
    base: NodeBase,
    file: SceneFile,
}

impl Node for Compiler {
    crate::inherit!(Node from base);

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        // Replay each node's `set` events, since uniforms must be checked against the node's latest shader.
        let mut all_settings = Vec::new();
        for entry in self.file.nodes.iter() {
            let mut settings = Args::default();
            let args = settings.merge(&entry.args, &entry.description.keys)?;
            self.try_shaders(painter, entry, entry.line, &args, &settings)?;
            all_settings.push(settings);
        }
        for event in self.file.events.iter() {
            let entry = &self.file.nodes[event.node];
            let settings = &mut all_settings[event.node];
            let args = if event.is_set() {
                settings.merge(&event.args, &entry.description.keys)?
            } else {
                event.args.clone()
            };
            self.try_shaders(painter, entry, event.line, &args, settings)?;
        }
        Ok(())
    }
}

impl Compiler {
    /// Compiles the shaders among `args`, and looks for their uniforms in the program of `settings`.
    fn try_shaders(
        &self,
        painter: &mut Painter<'_>,
        entry: &NodeEntry,
        line: usize,
        args: &Args,
        settings: &Args,
    ) -> Result<()> {
        for (name, Value(data)) in &args.values {
            let key = entry.description.keys.iter().find(|key| key.name == *name);
            match (data, key.map(|key| key.kind)) {
                // A vertex shader is compiled as part of its fragment shader's program.
                (_, Some(Kind::VertexShader(_))) => {}
                (Data::Shader(shader), _) => {
                    // Using a program compiles it.
                    painter.use_program(&shader.program)?;
                }
                (Data::Uniforms(numbers, images), Some(Kind::Uniforms(shader))) => {
                    let mut gl = painter.use_program(&settings.get::<OwnedProgram>(shader)?)?;
                    for (name, numbers) in numbers {
                        gl.find_uniform(name, Some(&numbers[..]))
                            .map_err(|error| self.file.blame(entry, line, error))?;
                    }
                    for name in images.keys() {
                        gl.find_uniform(name, None)
                            .map_err(|error| self.file.blame(entry, line, error))?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
