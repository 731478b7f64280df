//! The shortcuts of our windows, on any keyboard layout.

use crate::cli::args::DemoName;
use crate::platform::{GlWindow, KeyCode};
use clap::ValueEnum;
use egui::Key;
use winit::event::WindowEvent;
use winit::keyboard::{self, ModifiersState, NamedKey, PhysicalKey};
use winit::window::Fullscreen;

/// The key that `event` presses, unless a modifier other than Shift is held. F11 also toggles full screen.
pub(super) fn shortcut(window: &GlWindow, event: &WindowEvent) -> Option<Key> {
    let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return None };
    let is_plain = window.modifiers.difference(ModifiersState::SHIFT).is_empty();
    if !is_plain || !event.state.is_pressed() {
        return None;
    }
    let key = key_of(&event.logical_key, event.physical_key)?;
    if key == Key::F11 && !event.repeat {
        let is_full = window.window().fullscreen().is_some();
        let wanted = if is_full { None } else { Some(Fullscreen::Borderless(None)) };
        window.window().set_fullscreen(wanted);
    }
    Some(key)
}

/// The key that opens a demo.
pub(super) fn digit_of(demo: DemoName) -> Key {
    match demo {
        DemoName::Waves => Key::Num1,
        DemoName::Effect => Key::Num2,
        DemoName::Pge => Key::Num3,
        DemoName::Physics => Key::Num4,
        DemoName::Ripple3d => Key::Num5,
        DemoName::Water => Key::Num6,
        DemoName::Gpu => Key::Num7,
        DemoName::Fish => Key::Num8,
        DemoName::Surface => Key::Num9,
        DemoName::Four => Key::Num0,
    }
}

pub(super) fn demo_of(key: Key) -> Option<DemoName> {
    DemoName::value_variants().iter().copied().find(|&demo| digit_of(demo) == key)
}

/// Identifies a key by the character that it types. The digit row, and keys that type non-ASCII
/// characters, are identified by their position on a US keyboard.
fn key_of(logical: &keyboard::Key, physical: PhysicalKey) -> Option<Key> {
    let is_digit = matches!(KeyCode::of(physical), Some(KeyCode::Digit(_)));
    match logical {
        keyboard::Key::Named(name) => named_key(*name),
        keyboard::Key::Character(text) if text.is_ascii() && !is_digit => Key::from_name(text),
        _ => on_us_keyboard(physical),
    }
}

/// Converts only the named keys that the viewer uses.
fn named_key(name: NamedKey) -> Option<Key> {
    Some(match name {
        NamedKey::Space => Key::Space,
        NamedKey::Tab => Key::Tab,
        NamedKey::Home => Key::Home,
        NamedKey::End => Key::End,
        NamedKey::ArrowLeft => Key::ArrowLeft,
        NamedKey::ArrowRight => Key::ArrowRight,
        NamedKey::ArrowUp => Key::ArrowUp,
        NamedKey::ArrowDown => Key::ArrowDown,
        NamedKey::F11 => Key::F11,
        _ => return None,
    })
}

fn on_us_keyboard(physical: PhysicalKey) -> Option<Key> {
    if physical == keyboard::KeyCode::Period {
        return Some(Key::Period);
    }
    if physical == keyboard::KeyCode::Comma {
        return Some(Key::Comma);
    }
    match KeyCode::of(physical)? {
        KeyCode::Letter(letter) => Key::from_name(&letter.to_string()),
        KeyCode::Digit(digit) => Key::from_name(&digit.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use winit::keyboard::KeyCode;

    #[test]
    fn letters_digits_and_function_keys_are_known_by_their_places() {
        use crate::platform::KeyCode::{self as Ours, Digit, Function, Letter};
        let places = [KeyCode::KeyA, KeyCode::KeyZ, KeyCode::Digit0, KeyCode::F1, KeyCode::F35];
        let expected = [Letter('a'), Letter('z'), Digit(0), Function(1), Function(35)];
        assert_eq!(places.map(|place| Ours::of(place.into())), expected.map(Some));
    }

    #[test]
    fn a_shortcut_is_found_under_russian_french_and_dvorak() {
        for (typed, place, key) in [
            ("ц", KeyCode::KeyW, Key::W),
            ("ю", KeyCode::Period, Key::Period),
            ("\"", KeyCode::Digit3, Key::Num3),
            ("w", KeyCode::KeyZ, Key::W),
            ("r", KeyCode::KeyO, Key::R),
        ] {
            assert_eq!(key_of(&keyboard::Key::Character(typed.into()), place.into()), Some(key));
        }
    }
}
