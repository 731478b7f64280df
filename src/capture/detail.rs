//! One line of a report. The terminal prints it as text, and the web page adds links and colour.

use std::fmt::{self, Display, Formatter};

#[cfg_attr(feature = "cli", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub(crate) struct Detail {
    phrases: Vec<Phrase>,
    /// Whether it is a hint or a note.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the page needs it"))]
    is_advice: bool,
}

#[cfg_attr(feature = "cli", derive(serde::Serialize))]
struct Phrase {
    text: String,
    /// The frame that it links to.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the page needs it"))]
    frame: Option<u32>,
}

impl Detail {
    pub(super) fn plain(text: String) -> Self {
        Self { phrases: vec![Phrase { text, frame: None }], is_advice: false }
    }

    pub(super) fn advice(text: String) -> Self {
        Self { is_advice: true, ..Self::plain(text) }
    }

    /// What was `compared`, and the `worst` difference in it, which is in `frame`.
    pub(super) fn with_worst(compared: &str, frame: u32, worst: &dyn Display) -> Self {
        let phrases = vec![
            Phrase { text: format!("{compared}, "), frame: None },
            Phrase { text: format!("worst in frame {frame}"), frame: Some(frame) },
            Phrase { text: format!(": {worst}"), frame: None },
        ];
        Self { phrases, is_advice: false }
    }
}

impl Display for Detail {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.phrases.iter().try_for_each(|phrase| f.write_str(&phrase.text))
    }
}
