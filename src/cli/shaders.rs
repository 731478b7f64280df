//! Compiling a scene's shaders before it starts, also those of nodes that are hidden or come later.

use crate::base::Result;
use crate::render::Painter;
use crate::scene::{Node, NodeBase, Scene};
use crate::scene_file::SceneFile;

struct Compiler(NodeBase, SceneFile);

impl Node for Compiler {
    fn base(&self) -> &NodeBase {
        &self.0
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.0
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.1.try_programs(painter)
    }
}

/// A scene that fails to draw if any of the file's shaders does not compile, or cannot take its uniforms.
pub(super) fn trial(file: &SceneFile) -> Result<Scene> {
    let mut scene = Scene::new(*file.stage());
    scene.add(Compiler(NodeBase::default(), file.clone()))?;
    Ok(scene)
}
