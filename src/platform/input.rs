//! What the user does to a [`Window`](super::Window).

use crate::base::Vec2;
use std::collections::HashSet;
use winit::event::MouseScrollDelta;
use winit::keyboard::{KeyCode as Code, PhysicalKey};

/// What a [`Window`](super::Window) tells its handler. Positions are in scene points with y up, and
/// follow the scene's camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A frame of this many seconds is about to be updated and drawn.
    Frame(f32),
    /// The left button went down here.
    Press(Vec2),
    /// The pointer moved here with the left button down.
    Drag(Vec2),
    /// A character was typed. It repeats while the key is held, and follows the keyboard's layout.
    Key(char),
    /// The left button came up here, which may be off the stage. One follows each `Press`.
    Release(Vec2),
    /// The pointer moved here with the left button up.
    Hover(Vec2),
    /// A button went down here. For the left one, a `Press` follows.
    ButtonDown(Button, Vec2),
    /// A button came up here. For the left one, a `Release` follows.
    ButtonUp(Button, Vec2),
    /// The wheel turned by this many notches. Away from the user is a positive y.
    Wheel(Vec2),
    /// A key went down. It does not repeat.
    KeyDown(KeyCode),
    /// A key came up, or the window lost the keyboard while it was down.
    KeyUp(KeyCode),
    /// The display has this many pixels to a point, and the stage has been set to match. This event comes
    /// before the first `Frame`, and again whenever the scale changes.
    ContentScale(f32),
    /// The window is this many pixels wide and high. This event comes before the first `Frame`, and again
    /// whenever the size changes. The stage keeps its size in points, unless the handler changes it.
    Resize(Vec2),
}

/// A button of the mouse. The wheel is the middle one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// A key by its place on a US keyboard, whatever the layout. So W, A, S and D are always together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum KeyCode {
    Left,
    Right,
    Up,
    Down,
    Space,
    Enter,
    Tab,
    Backspace,
    Shift,
    Control,
    Alt,
    /// From `'a'` to `'z'`.
    Letter(char),
    /// From 0 to 9, on the top row.
    Digit(u8),
    /// From F1 up.
    Function(u8),
}

impl KeyCode {
    pub(crate) fn of(key: PhysicalKey) -> Option<Self> {
        let PhysicalKey::Code(code) = key else { return None };
        Some(match code {
            Code::ArrowLeft => Self::Left,
            Code::ArrowRight => Self::Right,
            Code::ArrowUp => Self::Up,
            Code::ArrowDown => Self::Down,
            Code::Space => Self::Space,
            Code::Enter | Code::NumpadEnter => Self::Enter,
            Code::Tab => Self::Tab,
            Code::Backspace => Self::Backspace,
            Code::ShiftLeft | Code::ShiftRight => Self::Shift,
            Code::ControlLeft | Code::ControlRight => Self::Control,
            Code::AltLeft | Code::AltRight => Self::Alt,
            _ => Self::in_rows(code)?,
        })
    }

    fn in_rows(code: Code) -> Option<Self> {
        let place_in = |row: &[Code]| Some(row.iter().position(|&known| known == code)? as u8);
        if let Some(place) = place_in(&LETTERS) {
            return Some(Self::Letter(char::from(b'a' + place)));
        }
        if let Some(place) = place_in(&DIGITS) {
            return Some(Self::Digit(place));
        }
        Some(Self::Function(1 + place_in(&FUNCTIONS)?))
    }
}

const LETTERS: [Code; 26] = {
    use Code::*;
    [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO,
        KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ]
};
const DIGITS: [Code; 10] = {
    use Code::*;
    [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};
const FUNCTIONS: [Code; 35] = {
    use Code::*;
    [
        F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20,
        F21, F22, F23, F24, F25, F26, F27, F28, F29, F30, F31, F32, F33, F34, F35,
    ]
};

/// Lets a handler ask which keys and buttons are down, find the pointer, and close the window.
#[derive(Debug, Default)]
pub struct Controls {
    pub(super) keys: HashSet<KeyCode>,
    pub(super) buttons: HashSet<Button>,
    pub(super) pointer: Option<Vec2>,
    pub(super) quit: bool,
}

impl Controls {
    /// Whether the key is down.
    pub fn is_held(&self, key: KeyCode) -> bool {
        self.keys.contains(&key)
    }

    /// Whether the button is down.
    pub fn is_button_held(&self, button: Button) -> bool {
        self.buttons.contains(&button)
    }

    /// The scene point under the pointer, unless that is off the stage.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Closes the window, after which `run_with_controls` returns `Ok`.
    pub fn quit(&mut self) {
        self.quit = true;
    }
}

/// Converts a scroll to wheel notches. A touchpad reports pixels instead.
pub(crate) fn notches(delta: MouseScrollDelta) -> Vec2 {
    const PIXELS_A_NOTCH: f32 = 40.0;
    match delta {
        MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
        MouseScrollDelta::PixelDelta(by) => Vec2::new(by.x as f32, by.y as f32) / PIXELS_A_NOTCH,
    }
}
