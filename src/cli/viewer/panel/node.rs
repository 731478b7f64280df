//! The selected node's settings, with a control for each key.

use super::{controls, heading};
use crate::base::Vec2;
use crate::cli::viewer::session::Session;
use crate::scene_file::{Args, Key, Kind, NodeEntry, Value};
use egui::{Button, Color32, Label, RichText, Ui};

const CHANGED: Color32 = Color32::from_rgb(255, 205, 90);
const NAME_SIZE: egui::Vec2 = egui::vec2(92.0, 18.0);

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let nodes = session.live.player.file().nodes.clone();
    if nodes.is_empty() {
        return;
    }
    heading(
        ui,
        if session.live.twin.is_some() { "SETTINGS OF B   (A keeps its own)" } else { "SETTINGS" },
    );
    let title = |index: usize| format!("{} ({})", nodes[index].name, nodes[index].description.name);
    let menu = egui::ComboBox::from_id_salt("node").truncate().width(ui.available_width());
    if nodes.len() > 1 {
        menu.show_index(ui, &mut session.selected, nodes.len(), title);
    } else {
        ui.add(Label::new(title(0)).truncate());
    }

    let entry = &nodes[session.selected];
    let Some(settings) = session.settings() else {
        ui.weak("It is not in the scene now.");
        return;
    };

    let mut keys: Vec<&Key> = entry.description.own_keys().iter().collect();
    keys.retain(|key| !matches!(key.kind, Kind::Picture | Kind::Shader | Kind::VertexShader(_)));
    // Beside an original, a change rebuilds the node, so even keys that are only read at creation can change.
    keys.retain(|key| entry.description.can_change(key.name) || session.original().is_some());
    // Flags such as `fix_quirks` have the largest effect, so they go first, where no scrolling is needed.
    keys.sort_by_key(|key| !matches!(key.kind, Kind::Flag));
    let (of_sprite, own): (Vec<&Key>, Vec<&Key>) =
        keys.into_iter().partition(|key| key.is_of_sprite);

    let area = egui::ScrollArea::vertical().id_salt(("keys", session.selected)).auto_shrink(false);
    area.show(ui, |ui| {
        ui.spacing_mut().slider_width = 66.0;
        for key in &own {
            row(ui, key, entry, &settings, session);
        }
        if !own.is_empty() && !of_sprite.is_empty() {
            heading(ui, "HOW ITS IMAGE IS DRAWN");
        }
        for key in &of_sprite {
            row(ui, key, entry, &settings, session);
        }
    });
}

fn row(ui: &mut Ui, key: &Key, entry: &NodeEntry, settings: &Args, session: &mut Session) {
    if let Kind::Uniforms(shader) = key.kind {
        if let (Ok(uniforms), Ok(program)) = (settings.get(key.name), settings.get(shader))
            && let Some(value) = controls::edit_uniforms(ui, uniforms, &program)
        {
            session.set(key.name, value);
        }
        return;
    }

    let node = session.live.player.node(session.selected);
    let middle = node.map_or(Vec2::ZERO, |node| node.base().content_size() / 2.0);
    let current = settings.value(key.name);
    let default = default_of(key, entry, middle, session);
    let is_changed = if let Some(original) = session.original() {
        original.has_edit(session.selected, key.name)
    } else if let Some(current) = current
        && let Some(default) = &default
    {
        !current.is_same_as(default)
    } else {
        false
    };

    // A fixed id lets a text box keep the keyboard focus when other widgets appear or disappear.
    let id = egui::Id::new(("key", &entry.name, key.name));
    ui.scope_builder(egui::UiBuilder::new().id(id), |ui| {
        ui.horizontal_top(|ui| {
            show_name(ui, key, is_changed);

            let help = match (&default, session.original()) {
                (Some(default), None) => {
                    format!("Back to the default, {}", default.to_short_toml())
                }
                _ => "Back to the capture's value".to_owned(),
            };
            let back = ui.add_visible(is_changed, Button::new(RichText::new("↺").color(CHANGED)));
            if back.on_hover_text(help).clicked() {
                session.put_back(key.name, default);
            }
            if let Some(value) = controls::edit(ui, key, current, middle) {
                session.set(key.name, value);
            }
        });
    });
}

fn show_name(ui: &mut Ui, key: &Key, is_changed: bool) {
    let name = if is_changed { RichText::new(key.name).color(CHANGED) } else { key.name.into() };
    let label = ui.allocate_ui(NAME_SIZE, |ui| {
        ui.set_min_size(NAME_SIZE);
        ui.add(Label::new(name).truncate())
    });
    label.inner.on_hover_text(format!("{}\n{}", key.help, key.expects()).trim());
}

/// The value that the reset button restores. A required key has no default, so the scene's value is used.
fn default_of(key: &Key, entry: &NodeEntry, middle: Vec2, session: &Session) -> Option<Value> {
    if key.required {
        return entry.args.value(key.name).cloned();
    }
    let engine = session.live.player.file().stage().engine();
    key.default_on(engine).cloned().or_else(|| controls::placeholder(key, middle))
}
