//! Generates the OpenGL 2.1 compatibility entry points and constants that the `gl` crate, which
//! is generated for 4.5 core, leaves out.

use gl_generator::{Api, Fallbacks, GlobalGenerator, Profile, Registry};
use std::{env, error::Error, fs::File, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");

    let core = Registry::new(Api::Gl, (4, 5), Profile::Core, Fallbacks::None, []);
    let mut compat = Registry::new(Api::Gl, (2, 1), Profile::Compatibility, Fallbacks::None, []);
    compat.cmds.retain(|cmd| !core.cmds.iter().any(|known| known.proto.ident == cmd.proto.ident));
    compat.enums.retain(|name| !core.enums.iter().any(|known| known.ident == name.ident));

    let mut file = File::create(Path::new(&env::var("OUT_DIR")?).join("compat.rs"))?;
    compat.write_bindings(GlobalGenerator, &mut file)?;
    Ok(())
}
