//! The keys of a program, which only make sense together: its two shaders and its uniforms.

use super::key::Kind;
use super::value::Data;
use super::{Args, Key, SceneFile, Value};
use crate::base::Result;
use crate::render::{OwnedProgram, Painter};
use crate::scene::{Node, NodeBase, Scene};

/// Fills in `changes` from the keys as they were `before`.
pub(super) fn complete(changes: &mut Args, before: &Args, keys: &[Key]) -> Result<()> {
    let latest = |changes: &Args, name| changes.value(name).or(before.value(name)).cloned();
    let touches =
        |args: &Args, key: &Key, shader| args.value(key.name).or(args.value(shader)).is_some();
    for key in keys {
        if let Kind::VertexShader(shader) = key.kind
            && touches(changes, key, shader)
            && let Some(Value(Data::Shader(vertex))) = latest(changes, key.name)
            && let Some(Value(Data::Shader(mut both))) = latest(changes, shader)
        {
            both.0 = both.0.with_vertex_shader_of(vertex.0);
            changes.set(shader, Value(Data::Shader(both)));
        }
    }
    for key in keys {
        let Kind::Uniforms(shader) = key.kind else { continue };
        if !touches(changes, key, shader) {
            continue;
        }
        let [(mut numbers, mut images), new] =
            [before, changes].map(|args| match args.value(key.name) {
                Some(Value(Data::Uniforms(numbers, images))) => (numbers.clone(), images.clone()),
                _ => Default::default(),
            });
        if let (Some(old), Some(new)) = (before.optional(shader)?, changes.optional(shader)?) {
            numbers.retain(|name, _| is_in_both(name, &old, &new));
            images.retain(|name, _| is_in_both(name, &old, &new));
        }
        if let Some((name, _)) = new.0.iter().find(|(_, it)| !it.iter().all(|it| it.is_finite())) {
            return Err(invalid!("`{name}` must be finite"));
        }
        numbers.extend(new.0);
        images.extend(new.1);
        changes.set(key.name, Value(Data::Uniforms(numbers, images)));
    }
    Ok(())
}

/// A value outlasts a change of shader if the new one declares its uniform as the old one did.
fn is_in_both(name: &str, old: &OwnedProgram, new: &OwnedProgram) -> bool {
    let variable = name.split(['.', '[']).next().unwrap_or(name);
    new.uniform_type(variable).is_some_and(|kind| old.uniform_type(variable) == Some(kind))
}

impl SceneFile {
    /// A scene that fails to draw if any of the file's shaders does not compile, or cannot take its
    /// uniforms. That includes those of nodes that are hidden or come later.
    pub(crate) fn shader_trial(&self) -> Result<Scene> {
        let mut scene = Scene::new(self.stage);
        // It has no name, since its errors are about the file's nodes.
        scene.add_boxed(None, Box::new(Compiler(NodeBase::default(), self.clone())), None)?;
        Ok(scene)
    }
}

struct Compiler(NodeBase, SceneFile);

impl Node for Compiler {
    crate::inherit!(Node from 0);

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let Self(_, file) = self;
        let mut settings = vec![Args::default(); file.nodes.len()];
        let nodes =
            file.nodes.iter().enumerate().map(|(index, node)| (index, &node.args, node.line, true));
        let events =
            file.events.iter().map(|event| (event.node, &event.args, event.line, event.is_set()));
        for (index, args, line, is_set) in nodes.chain(events) {
            let (entry, settings) = (&file.nodes[index], &mut settings[index]);
            let keys = &entry.description.keys;
            let args = if is_set { settings.merge(args, keys)? } else { args.clone() };
            for (name, Value(data)) in &args.values {
                match (data, keys.iter().find(|key| key.name == *name).map(|key| key.kind)) {
                    (_, Some(Kind::VertexShader(_))) => {}
                    (Data::Shader(shader), _) => drop(painter.use_program(&shader.0)?),
                    (Data::Uniforms(numbers, images), Some(Kind::Uniforms(shader))) => {
                        let mut gl = painter.use_program(&settings.get::<OwnedProgram>(shader)?)?;
                        let numbers =
                            numbers.iter().map(|(name, numbers)| (name, Some(&numbers[..])));
                        for (name, given) in numbers.chain(images.keys().map(|name| (name, None))) {
                            gl.find_uniform(name, given)
                                .map_err(|error| file.blame(entry, line, error))?;
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
