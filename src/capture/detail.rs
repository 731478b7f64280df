//! One line of a report. The terminal prints it as text, and the web page adds links and colour.

use std::fmt::{self, Display, Formatter};

#[cfg_attr(feature = "cli", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub(crate) struct Detail {
    phrases: Vec<Phrase>,
    /// Whether the line is advice (a hint or a note) and not a measurement.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the page needs it"))]
    is_advice: bool,
}

#[cfg_attr(feature = "cli", derive(serde::Serialize))]
struct Phrase {
    text: String,
    /// The frame that this text links to on the web page.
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

    /// A line that names what was `compared` and its `worst` difference, with a link to that `frame`.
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
