//! Chromium, worked through its DevTools protocol, so that clicks and screen sizes are real ones.

use crate::{Desk, wait_for};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

pub struct Browser {
    chromium: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    address: String,
    /// The requests that `Fetch.enable` has held back.
    pub held: Vec<Value>,
}

impl Browser {
    /// Opens `report/index.html` from the disk.
    pub fn open(desk: &Desk, width: u32, fragment: &str) -> Self {
        // Chromium will not start as root with its sandbox. It takes the protocol on 3 and 4.
        let is_root = desk.path("").metadata().unwrap().uid() == 0;
        let script = format!(
            "exec chromium --headless --disable-gpu --disable-quic --no-first-run {} \
            --disable-background-networking --disable-component-update --disable-sync \
            --user-data-dir=profile --remote-debugging-pipe 3<&0 4>&1 >chromium.log 2>&1",
            if is_root { "--no-sandbox" } else { "" }
        );
        let mut shell = desk.program("sh", "-c");
        let mut chromium =
            shell.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(chromium.stdout.take().unwrap());
        let address = format!("file://{}", desk.path("report/index.html").display());
        let mut browser =
            Self { chromium, replies, session: None, calls: 0, address, held: vec![] };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.resize(width);
        browser.go(fragment);
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        write!(self.chromium.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            let failed = reply["method"] == "Runtime.exceptionThrown" || reply["error"].is_object();
            assert!(!failed && reply["result"]["exceptionDetails"].is_null(), "{call}: {reply}");
            if reply["method"] == "Fetch.requestPaused" {
                self.held.push(reply["params"]["requestId"].take());
            } else if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    pub fn resize(&mut self, width: u32) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Loads the page afresh.
    pub fn go(&mut self, fragment: &str) {
        let url = format!("{}?{}{fragment}", self.address, self.calls);
        self.call("Page.navigate", json!({ "url": url }));
        self.wait("h2", "");
    }

    /// The value of a JavaScript expression, in which `$` finds an element and `$$` all of them.
    pub fn ask(&mut self, expression: &str) -> Value {
        let params = json!({
            "expression": expression,
            "returnByValue": true,
            "awaitPromise": true,
            "includeCommandLineAPI": true,
        });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self.ask(&format!("$$({selector:?}).map((found) => found.textContent)"));
        serde_json::from_value(texts).unwrap()
    }

    #[track_caller]
    pub fn wait(&mut self, selector: &str, ending: &str) {
        let ready = || self.texts(selector).first()?.ends_with(ending).then_some(());
        wait_for(&format!("{ending:?} in {selector}"), ready);
    }

    /// Presses the mouse at one share of an element's width, half way down, and lets go at another.
    pub fn drag(&mut self, selector: &str, from: f64, to: f64) {
        self.ask(&format!("$({selector:?}).scrollIntoView({{ block: 'center' }})"));
        let rect = self.ask(&format!("$({selector:?}).getBoundingClientRect().toJSON()"));
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|key| rect[key].as_f64().unwrap());
        for (kind, share) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let (x, y) = (x + share * width, y + height / 2.0);
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.drag(selector, 0.5, 0.5);
    }

    /// Presses a key, which is named as in `KeyboardEvent.key`, after "Shift+" if that is held.
    pub fn press(&mut self, keys: &str) {
        let (key, modifiers) = keys.strip_prefix("Shift+").map_or((keys, 0), |key| (key, 8));
        // Chromium scrolls by a key's code, and not by its name.
        let arrows = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"];
        let code = arrows.iter().position(|&arrow| arrow == key).map_or(0, |index| 37 + index);
        let event = json!({
            "type": "keyDown", "key": key, "modifiers": modifiers, "windowsVirtualKeyCode": code,
        });
        self.call("Input.dispatchKeyEvent", event);
    }

    #[track_caller]
    pub fn wait_for_address(&mut self, fragment: &str) {
        wait_for(fragment, || (self.ask("location.hash") == fragment).then_some(()));
    }

    /// Leaves `target/tmp/report-NAME.png` for a person to look at.
    pub fn screenshot(&mut self, name: &str) {
        let shot = self.call("Page.captureScreenshot", json!({}));
        let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(folder.join(format!("report-{name}.png")), png).unwrap();
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed, which `wait` does first.
    fn drop(&mut self) {
        let _ended = self.chromium.wait();
    }
}
