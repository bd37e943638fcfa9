//! Drives a headless Chromium over its DevTools pipe, so that keys, history and layout are the real ones.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::programs;
use crate::sandbox::Sandbox;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-features=BackForwardCache";
/// It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    last_id: u64,
    /// The pages that have loaded and have not been waited for.
    loads: usize,
}

impl Browser {
    /// Opens the sandbox's `audit .` page in a window this wide. `None` if there is no Chromium.
    pub fn open(sandbox: &Sandbox, width: u32) -> Option<Self> {
        let chromium = programs::find(&["chromium", "chromium-browser", "google-chrome"])?;
        sandbox.run(&["audit", ".", "--output", "../page.html"]);
        let is_root = sandbox.top.metadata().unwrap().uid() == 0;
        // Chromium takes orders on descriptor 3 and answers on 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#]).arg(chromium);
        command.args(FLAGS.split(' ')).args(is_root.then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        command.env("HOME", sandbox.path("home")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let (answers, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut answers = answers.split(0).map_while(|answer| serde_json::from_slice(&answer.ok()?).ok());
            answers.try_for_each(|answer| sender.send(answer))
        });

        let mut browser = Self { process, messages, session: None, last_id: 0, loads: 0 };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        let window = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", window);
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.visit(sandbox, "page.html");
        Some(browser)
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut order = json!({"id": self.last_id, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            order["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{order}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{order}: {message}");
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("Chromium does not answer");
        assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
        self.loads += usize::from(message["method"] == "Page.loadEventFired");
        message
    }

    fn load(&mut self, method: &str, parameters: Value) {
        self.loads = 0;
        self.call(method, parameters);
        while self.loads == 0 {
            self.receive();
        }
    }

    pub fn visit(&mut self, sandbox: &Sandbox, file: &str) {
        self.load("Page.navigate", json!({"url": format!("file://{}", sandbox.path(file).display())}));
    }

    pub fn back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let previous = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.load("Page.navigateToHistoryEntry", json!({"entryId": previous["id"]}));
    }

    /// The value of a script, in which `$` finds an element and `$$` those that are drawn.
    pub fn evaluate(&mut self, script: &str) -> Value {
        let expression = format!(
            "{{ const $ = (s) => document.querySelector(s);
                const $$ = (s) => [...document.querySelectorAll(s)].filter((each) => each.checkVisibility());
                {script} }}"
        );
        let mut answer =
            self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    /// The text of each drawn element that the selector finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self.evaluate(&format!("$$({selector:?}).map((each) => each.textContent.trim())"));
        serde_json::from_value(texts).unwrap()
    }

    pub fn click(&mut self, selector: &str) {
        self.evaluate(&format!(
            "$({selector:?}).dispatchEvent(new MouseEvent('click', {{ bubbles: true }}))"
        ));
    }

    /// Types over what the field holds.
    pub fn fill(&mut self, selector: &str, text: &str) {
        self.evaluate(&format!("$({selector:?}).focus(); $({selector:?}).select()"));
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Picks the option whose text starts like this.
    pub fn pick(&mut self, selector: &str, start: &str) {
        self.evaluate(&format!(
            "const menu = $({selector:?});
             [...menu.options].find((option) => option.text.startsWith({start:?})).selected = true;
             menu.dispatchEvent(new Event('input', {{ bubbles: true }}))"
        ));
    }

    pub fn press(&mut self, key: Key) {
        let text = if key == Key::Enter { "\r" } else { "" };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let name = format!("{key:?}");
            let event = json!({"type": kind, "key": name, "windowsVirtualKeyCode": key as u8, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Tab = 9,
    Enter = 13,
    Escape = 27,
    ArrowRight = 39,
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe is closed, which waiting does.
        _ = self.process.wait();
    }
}
