//! A private X server, and a program's window on it.

use crate::support::open_picture;
use crate::{Desk, Ran, wait_for};
use image::RgbImage;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// Ends with the test, also when that fails.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct OpenWindow<'a> {
    program: Running,
    desk: &'a Desk,
    display: String,
    id: String,
    _server: Running,
}

impl<'a> OpenWindow<'a> {
    /// Our own program, with these arguments.
    pub fn of(arguments: &str, desk: &'a Desk) -> Self {
        Self::on("2200x1200", &mut desk.command(arguments), desk)
    }

    /// `play`, on a scene of one node.
    pub fn playing(node: &str, desk: &'a Desk) -> Self {
        desk.write("s.toml", crate::support::scene_text(&[node], &[]));
        Self::of("play s.toml", desk)
    }

    pub fn on(screen: &str, command: &mut Command, desk: &'a Desk) -> Self {
        let options = format!("-displayfd 1 -screen 0 {screen}x24 -nolisten tcp -noreset");
        let server =
            desk.program("Xvfb", &options).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());
        let log = std::fs::File::create(desk.path("stderr")).unwrap();
        command.env("DISPLAY", &display).stdout(Stdio::null()).stderr(log);
        let program = Running(command.spawn().unwrap());

        let mut window = Self { program, desk, display, id: String::new(), _server: server };
        let search = || window.tool("xdotool", "search --onlyvisible --name .").stdout;
        window.id = wait_for("the window", || search().lines().next().map(str::to_owned));
        window.xdotool("windowfocus --sync ID");
        // A large frame reaches the server in pieces, and the last pixel comes last.
        window.wait_until("a first frame", |shot| {
            shot.pixels().next_back().is_some_and(|pixel| pixel.0 != [0; 3])
                && shot.pixels().filter(|pixel| pixel[2] > 100).count() > 9000
        });
        window
    }

    fn tool(&self, program: &str, arguments: &str) -> Ran {
        let mut command = self.desk.program(program, &arguments.replace("ID", &self.id));
        Ran::of(command.env("DISPLAY", &self.display))
    }

    /// `ID` stands for the window.
    pub fn xdotool(&self, arguments: &str) {
        self.tool("xdotool", arguments).exits(0);
    }

    pub fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove --window ID {x} {y} click 1"));
    }

    pub fn shot(&self) -> RgbImage {
        self.tool("import", "-silent -window ID -depth 8 shot.ppm").exits(0);
        open_picture(self.desk.path("shot.ppm"))
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, ready: impl Fn(&RgbImage) -> bool) -> RgbImage {
        wait_for(what, || Some(self.shot()).filter(&ready))
    }

    pub fn clipboard(&self) -> String {
        self.tool("xclip", "-o -selection clipboard").stdout
    }

    /// Waits for the program to end, and returns the exit status.
    pub fn ended(mut self) -> Option<i32> {
        wait_for("the program to end", || self.program.0.try_wait().unwrap()).code()
    }

    /// Presses Escape, and returns the exit status.
    pub fn close(self) -> Option<i32> {
        self.xdotool("key Escape");
        self.ended()
    }
}
