//! `cocos-water info`.

use super::console;
use crate::base::Result;
use crate::platform::Headless;

pub(super) fn run() -> Result<()> {
    let headless = Headless::new()?;
    let driver = headless.driver();
    let yes_or_no = |has: bool| if has { "yes" } else { "no" };
    let dialect = if driver.glsl_es { "GLSL ES 1.00" } else { "GLSL 1.20" };
    let rows = [
        ("renderer", driver.renderer.as_str()),
        ("vendor", &driver.vendor),
        ("OpenGL version", &driver.version),
        // `Headless` has refused any other.
        ("profile", "compatibility"),
        ("GLSL version", &driver.shading_language),
        ("shaders compile as", dialect),
        ("max texture size", &format!("{0} x {0}", driver.max_texture_size)),
        ("render targets", yes_or_no(driver.render_targets)),
        ("float render targets", yes_or_no(driver.float_targets)),
    ];
    for (name, value) in rows {
        console::print(format_args!("{name:<22}{value}"))?;
    }
    Ok(())
}
