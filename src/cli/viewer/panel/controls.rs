//! The widget that edits one key of a node.

use crate::base::{Limit, Vec2};
use crate::render::{OwnedProgram, holds_whole_numbers};
use crate::scene_file::{BLEND_PRESETS, Data, Key, Kind, Uniforms, Value};
use egui::{ComboBox, DragValue, Slider, SliderClamping, Ui};

/// A number with a wider range than this gets a box and no slider.
const LONGEST_SLIDER: f64 = 10_000.0;
/// Dragging a box by this many points takes it through its whole range.
const DRAG_ACROSS: f64 = 300.0;

/// Shows the control for `key`, and returns the new value if the user has changed it. `middle` is the node's
/// centre, from which a first value is made for a point or a rectangle that has none.
pub(super) fn edit(ui: &mut Ui, key: &Key, current: Option<&Value>, middle: Vec2) -> Option<Value> {
    // Show no numbers for an unset pair, since only the node knows what it uses instead.
    if current.is_none() && matches!(key.kind, Kind::Number { length: Some(2), .. }) {
        let button = ui.button("not set").on_hover_text("Sets it to the middle of the node");
        return button.clicked().then(|| middle.into());
    }

    let Value(mut data) = current.cloned().or_else(|| placeholder(key, middle))?;
    let changed = match (key.kind, &mut data) {
        (Kind::Flag, Data::Flag(flag)) => ui.checkbox(flag, "").changed(),
        (Kind::Number { limit, .. }, Data::Number(number)) => {
            let has_room = true;
            number_control(ui, key, limit, number, has_room)
        }
        (Kind::Number { limit, .. }, Data::Numbers(numbers)) if key.is_color => {
            pick_color(ui, limit, numbers)
        }
        (Kind::Number { limit, .. }, Data::Numbers(numbers)) => {
            number_boxes(ui, key, limit, numbers)
        }
        (Kind::Choice, Data::Text(text)) => return choose(ui, key, text, &key.choices),
        (Kind::Blend, Data::Blend(blend_func)) => {
            let preset = BLEND_PRESETS.iter().find(|(_, preset)| preset == blend_func);
            let name = preset.map_or("custom", |(name, _)| name);
            return choose(ui, key, name, &BLEND_PRESETS.map(|(name, _)| name));
        }
        _ => false,
    };
    changed.then_some(Value(data))
}

/// One row for each uniform that has a value. Returns the one that the user has changed.
pub(super) fn edit_uniforms(
    ui: &mut Ui,
    uniforms: Uniforms,
    program: &OwnedProgram,
) -> Option<Value> {
    let mut changed = None;
    for (name, mut numbers) in uniforms {
        let is_whole = program.uniform_type(&name).is_some_and(|kind| holds_whole_numbers(&kind));
        let before = numbers.clone();
        ui.horizontal_wrapped(|ui| {
            ui.label(&name).on_hover_text("a uniform of the shader");
            for number in &mut numbers {
                uniform_control(ui, number, is_whole);
            }
        });
        if numbers != before {
            changed = Some(Uniforms::from([(name, numbers)]).into());
        }
    }
    changed
}

fn uniform_control(ui: &mut Ui, number: &mut f32, is_whole: bool) {
    // A shader says nothing of ranges, so the steps follow the size of the number.
    let speed = if is_whole { 0.1 } else { (number.abs() / 100.0).max(0.001) };
    let control = DragValue::new(number).speed(speed).max_decimals(if is_whole { 0 } else { 4 });
    if ui.add(control.update_while_editing(false)).changed() && is_whole {
        *number = number.round();
    }
}

/// What the control of an optional key shows until it is first set.
pub(super) fn placeholder(key: &Key, middle: Vec2) -> Option<Value> {
    Some(Value(match key.kind {
        Kind::Flag => Data::Flag(false),
        Kind::Number { length: Some(2), .. } => Value::from(middle).0,
        Kind::Number { length: Some(4), .. } if !key.is_color => {
            Value::from([0.0, 0.0, 2.0 * middle.x, 2.0 * middle.y]).0
        }
        Kind::Number { length: Some(length), .. } => Data::Numbers(vec![0.0; length]),
        Kind::Number { .. } => Data::Number(0.0),
        Kind::Choice => Data::Text(String::new()),
        _ => return None,
    }))
}

/// Shows a box for each number. Returns whether the user has changed any of them.
fn number_boxes(ui: &mut Ui, key: &Key, limit: Limit, numbers: &mut [f64]) -> bool {
    let mut changed = false;
    // More than three do not fit side by side.
    let per_row = if numbers.len() > 3 { 2 } else { 3 };
    let has_room = false;
    ui.vertical(|ui| {
        for row in numbers.chunks_mut(per_row) {
            ui.horizontal(|ui| {
                for number in row {
                    changed |= number_control(ui, key, limit, number, has_room);
                }
            });
        }
    });
    changed
}

/// Shows a slider if `has_room` and the range is short, or else a box. Returns whether the number changed.
fn number_control(ui: &mut Ui, key: &Key, limit: Limit, number: &mut f64, has_room: bool) -> bool {
    let [min, max] = key.slider.unwrap_or([limit.min(), limit.max()]).map(f64::from);
    let before = *number;
    let is_short = max - min <= LONGEST_SLIDER;
    // A number that is being typed is only taken once it is finished, since `0` may begin `0.5`.
    let response = if has_room && is_short {
        // A value from the file may lie outside the slider's range, and must stay there.
        let slider = Slider::new(number, min..=max).clamping(SliderClamping::Never).max_decimals(4);
        let slider = slider.update_while_editing(false);
        ui.add(if key.is_whole() { slider.fixed_decimals(0) } else { slider })
    } else {
        let speed = if is_short { (max - min) / DRAG_ACROSS } else { 1.0 };
        let control = DragValue::new(number).speed(speed).update_while_editing(false);
        ui.add(control.max_decimals(if key.is_whole() { 0 } else { 3 }))
    };

    if key.is_whole() {
        *number = number.round();
    }
    // A drag stops at the limit. A typed number goes on to the node, which says what is wrong.
    if response.dragged() {
        *number = number.max(limit.min().into()).min(limit.max().into());
    }
    (response.changed() || response.lost_focus()) && *number != before
}

/// Shows a colour picker, and returns whether the colour changed. `channels` are RGB or RGBA, and run from 0
/// to the limit's maximum.
fn pick_color(ui: &mut Ui, limit: Limit, channels: &mut [f64]) -> bool {
    let full = f64::from(limit.max());
    let before: [u8; 4] =
        std::array::from_fn(|i| channels.get(i).map_or(255, |c| (c / full * 255.0).round() as u8));
    let mut picked = before;
    match (channels.len(), &mut picked) {
        (3, [rgb @ .., _]) => ui.color_edit_button_srgb(rgb),
        (_, rgba) => ui.color_edit_button_srgba_unmultiplied(rgba),
    };

    // Each channel is rounded to three decimals.
    for (channel, level) in channels.iter_mut().zip(picked) {
        let exact = f64::from(level) / 255.0 * full;
        *channel = (exact * 1000.0).round() / 1000.0;
    }
    picked != before
}

fn choose(ui: &mut Ui, key: &Key, current: &str, choices: &[&str]) -> Option<Value> {
    let mut chosen = None;
    ComboBox::from_id_salt(key.name).selected_text(current).show_ui(ui, |ui| {
        for &choice in choices {
            if ui.selectable_label(choice == current, choice).clicked() {
                chosen = Some(choice.into());
            }
        }
    });
    chosen
}
