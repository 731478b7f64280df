//! Compiling a scene's shaders before it starts, also those of nodes that are hidden or come later.

use crate::base::Result;
use crate::render::Painter;
use crate::scene::{Node, NodeBase, Scene};
use crate::scene_file::SceneFile;

struct Compiler {
    base: NodeBase,
    file: SceneFile,
}

impl Node for Compiler {
    crate::inherit!(Node from base);

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.file.try_programs(painter)
    }
}

/// A scene that fails to draw if any of the file's shaders does not compile, or cannot take its uniforms.
pub(super) fn trial(file: &SceneFile) -> Result<Scene> {
    let mut scene = Scene::new(*file.stage());
    scene.add(Compiler { base: NodeBase::default(), file: file.clone() })?;
    Ok(scene)
}
