//! The `cocos-water` command, with the built-in node types.

use cocos_water::scene_file::Registry;

fn main() -> std::process::ExitCode {
    cocos_water::cli::run(Registry::builtin())
}
