//! `cocos-water nodes`.

use super::console;
use crate::base::Result;
use crate::scene_file::node_type::{Description, common_keys};
use crate::scene_file::{Key, Registry};

pub(super) fn run(name: Option<&str>, registry: &Registry) -> Result<()> {
    if let Some(name) = name {
        return console::print(describe(registry.find(name)?).join("\n"));
    }
    let mut lines = vec!["Every node takes name, type, parent, added, removed and:".to_owned()];
    lines.extend(common_keys().iter().map(|key| key_line(key, 2, true)));
    lines.push(
        "Keys marked * can change later: every node has a call `set` that takes them.".to_owned(),
    );
    for description in &registry.types {
        lines.push(String::new());
        lines.extend(describe(description));
    }
    console::print(lines.join("\n"))
}

fn describe(description: &Description) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", description.name, description.summary)];
    lines.extend(
        description.own_keys().iter().map(|key| key_line(key, 2, description.is_setting(key.name))),
    );
    for call in description.calls.iter().filter(|call| call.name != "set") {
        lines.push(format!("  call {}", call.name));
        lines.extend(call.keys.iter().map(|key| key_line(key, 4, false)));
    }
    lines.extend(description.arrays.iter().map(|(name, _)| format!("  state array {name}")));
    lines
}

fn key_line(key: &Key, indent: usize, can_change: bool) -> String {
    let name = format!("{:indent$}{}{}", "", key.name, if can_change { "*" } else { "" });
    let default = match &key.default {
        Some(default) => format!("= {}", default.to_toml(true, None)),
        None if key.required => "required".to_owned(),
        None => "optional".to_owned(),
    };
    let help = if key.help.is_empty() {
        key.expects()
    } else {
        format!("{} ({})", key.help, key.expects())
    };
    let on_iphone = match &key.iphone_default {
        Some(value) => format!("; {} on cocos2d-iphone", value.to_toml(true, None)),
        None => String::new(),
    };
    format!("{name:<19} {default:<18} {help}{on_iphone}")
}
