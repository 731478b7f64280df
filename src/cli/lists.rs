//! `cocos-water info` and `cocos-water nodes`: what the driver and the registry have.

use super::console;
use crate::base::Result;
use crate::platform::Headless;
use crate::scene_file::{Description, Key, Registry, common_keys};

const ABOUT_STARS: &str =
    "Settings marked * can change later: every node has a call `set` that takes them.";

pub(super) fn info() -> Result<()> {
    let headless = Headless::new()?;
    let driver = headless.driver();
    let dialect = if driver.glsl_es { "GLSL ES 1.00" } else { "GLSL 1.20" };
    let rows = [
        ("renderer", driver.renderer.as_str()),
        ("vendor", &driver.vendor),
        ("OpenGL version", &driver.version),
        // `Headless::new` fails on any other profile.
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

fn yes_or_no(has: bool) -> &'static str {
    if has { "yes" } else { "no" }
}

pub(super) fn nodes(name: Option<&str>, registry: &Registry) -> Result<()> {
    if let Some(name) = name {
        console::print(describe(registry.find(name)?).join("\n"))?;
        return console::print(ABOUT_STARS);
    }

    let mut lines = vec!["Every node takes name, type, parent, added, removed and:".to_owned()];
    lines.extend(common_keys().iter().map(|key| key_line(&format!("  {}*", key.name), key)));
    lines.push(ABOUT_STARS.to_owned());
    for description in &registry.types {
        lines.push(String::new());
        lines.extend(describe(description));
    }
    console::print(lines.join("\n"))
}

fn describe(description: &Description) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", description.name, description.summary)];
    for key in description.own_keys() {
        let star = if description.can_change(key.name) { "*" } else { "" };
        lines.push(key_line(&format!("  {}{star}", key.name), key));
    }
    // `set` is not listed, since a `*` already marks each key that it takes.
    for call in description.calls.iter().filter(|call| !call.is_set()) {
        lines.push(format!("  call {}", call.name));
        lines.extend(call.keys.iter().map(|key| key_line(&format!("    {}", key.name), key)));
    }
    lines.extend(description.arrays.iter().map(|(name, _)| format!("  state array {name}")));
    lines
}

/// One row of the list. `label` is its first column.
fn key_line(label: &str, key: &Key) -> String {
    let default = match &key.default {
        Some(default) => format!("= {}", default.to_short_toml()),
        None if key.required => "required".to_owned(),
        None => "optional".to_owned(),
    };
    let help = match &*key.help {
        "" => key.expects(),
        help => format!("{help} ({})", key.expects()),
    };
    let on_iphone = match &key.iphone_default {
        Some(default) => format!("; {} on cocos2d-iphone", default.to_short_toml()),
        None => String::new(),
    };
    format!("{label:<19} {default:<18} {help}{on_iphone}")
}
