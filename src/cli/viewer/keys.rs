//! The shortcuts of our windows, on any keyboard layout.

use crate::cli::args::DemoName;
use crate::platform::GlWindow;
use clap::ValueEnum;
use egui::Key;
use winit::event::WindowEvent;
use winit::keyboard::{self, ModifiersState, PhysicalKey};
use winit::window::Fullscreen;

/// The key that has just gone down. It answers F11 by itself.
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

/// The key that opens a demo. The tenth has 0.
pub(super) fn digit_of(demo: DemoName) -> Key {
    let place = DemoName::value_variants().iter().position(|&known| known == demo).unwrap_or(0);
    Key::from_name(&((place + 1) % 10).to_string()).unwrap_or(Key::Num0)
}

pub(super) fn demo_of(key: Key) -> Option<DemoName> {
    DemoName::value_variants().iter().copied().find(|&demo| digit_of(demo) == key)
}

/// A key counts as what it types. The row of digits, and keys that type another script, count as
/// what a US keyboard has in their place.
fn key_of(logical: &keyboard::Key, physical: PhysicalKey) -> Option<Key> {
    // winit and egui have an enum of keys each, and the names of their variants agree.
    let place = match physical {
        PhysicalKey::Code(code) => format!("{code:?}"),
        PhysicalKey::Unidentified(_) => String::new(),
    };
    let name = match logical {
        keyboard::Key::Named(name) => format!("{name:?}"),
        keyboard::Key::Character(text) if text.is_ascii() && !place.starts_with("Digit") => {
            text.to_string()
        }
        _ => place.trim_start_matches("Key").trim_start_matches("Digit").to_owned(),
    };
    Key::from_name(&name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use winit::keyboard::KeyCode;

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
