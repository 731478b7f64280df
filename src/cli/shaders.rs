//! Compiling a scene's shaders before it starts, also those of nodes that are hidden or come later.

use crate::error::Result;
use crate::render::{OwnedProgram, Painter};
use crate::scene::{Node, NodeBase, Scene};
use crate::scene_file::{FromValue, SceneFile};

struct Compiler(NodeBase, Vec<OwnedProgram>);

impl Node for Compiler {
    fn base(&self) -> &NodeBase {
        &self.0
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.0
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.1.iter().try_for_each(|program| painter.use_program(program).map(drop))
    }
}

/// A scene that fails to draw if any of the file's shaders does not compile.
pub(super) fn trial(file: &SceneFile) -> Result<Scene> {
    let mut scene = Scene::new(*file.stage());
    scene.add(Compiler(
        NodeBase::default(),
        file.values().filter_map(OwnedProgram::from_value).collect(),
    ))?;
    Ok(scene)
}
