//! `trace` against what the driver really receives. GL's entry points are loaded once in a process,
//! so this is a program of its own, which loads spies in their place.

#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "it stands between the renderer and GL")]

#[path = "host/context.rs"]
#[expect(dead_code, reason = "it only needs a context")]
mod context;
mod support;

use cocos_water::scene_file::{Player, Registry, SceneFile};
use cocos_water::{Kernel, Renderer};
use context::Host;
use glutin::config::Api;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_void};
use std::process::Command;
use support::*;

/// A function, the uniform that it sets, and the numbers that it gets.
#[derive(Clone, Debug)]
struct Call(String, Option<String>, Vec<f32>);

thread_local! {
    static RECEIVED: RefCell<Vec<Call>> = RefCell::default();
    static UNIFORMS: RefCell<HashMap<[i32; 2], String>> = RefCell::default();
}

/// What the renderer also calls for itself, and the trace may leave out.
const HOUSEKEEPING: [&str; 14] = [
    "glEnable",
    "glEnableClientState",
    "glDisableClientState",
    "glEnableVertexAttribArray",
    "glBindBuffer",
    "glUseProgram",
    "glBindTexture",
    "glBindFramebuffer",
    "glBlendFunc",
    "glBlendFuncSeparate",
    "glDisable",
    "glClearColor",
    "glClear",
    "glUniform1i",
];

fn uniform(location: i32) -> Option<String> {
    let mut program = 0;
    // SAFETY: the context is current, and the query has one value.
    unsafe { gl::GetIntegerv(gl::CURRENT_PROGRAM, &mut program) };
    // The driver has no name for a uniform that the shader does not use.
    UNIFORMS.with_borrow(|names| names.get(&[program, location]).cloned()).filter(|_| location >= 0)
}

/// # Safety
/// `start` points at `count` numbers of this GL type.
unsafe fn read(start: *const c_void, kind: u32, count: usize) -> Vec<f32> {
    // SAFETY: the caller's promise.
    let number = |i| unsafe {
        match kind {
            gl::FLOAT => *start.cast::<f32>().add(i),
            gl::UNSIGNED_INT => *start.cast::<u32>().add(i) as f32,
            _ => f32::from(*start.cast::<u8>().add(i)),
        }
    };
    (0..count).map(number).collect()
}

macro_rules! spies {
    ($($name:ident($($argument:ident: $type:ty),*) => $uniform:expr, [$($number:expr),*] $(+ $more:expr)?;)*) => {
        fn spy_on(name: &CStr, real: *const c_void) -> *const c_void {
            $(if name.to_str() == Ok(stringify!($name)) {
                thread_local!(static REAL: std::cell::Cell<*const c_void> = Default::default());
                #[allow(unused_unsafe, reason = "only some read memory")]
                unsafe extern "system" fn spy($($argument: $type),*) {
                    // SAFETY: the arguments are those of a valid call, and `REAL` has this signature.
                    unsafe {
                        let numbers = [vec![$($number as f32),*] $(, $more)?].concat();
                        let call = Call(stringify!($name).to_owned(), $uniform, numbers);
                        RECEIVED.with_borrow_mut(|received| received.push(call));
                        std::mem::transmute::<*const c_void, extern "system" fn($($type),*)>(REAL.get())($($argument),*);
                    }
                }
                REAL.set(real);
                return spy as *const c_void;
            })*
            real
        }
    };
}
spies! {
    glUseProgram(program: u32) => None, [];
    glBindTexture(target: u32, name: u32) => None, [target];
    glBindFramebuffer(target: u32, name: u32) => None, [target];
    glBlendFunc(a: u32, b: u32) => None, [a, b];
    glBlendFuncSeparate(a: u32, b: u32, c: u32, d: u32) => None, [a, b, c, d];
    glDisable(a: u32) => None, [a];
    glEnable(a: u32) => None, [a];
    glEnableClientState(a: u32) => None, [a];
    glDisableClientState(a: u32) => None, [a];
    glEnableVertexAttribArray(index: u32) => None, [];
    glBindBuffer(target: u32, name: u32) => None, [target, name];
    glClearColor(r: f32, g: f32, b: f32, a: f32) => None, [r, g, b, a];
    glClear(a: u32) => None, [a];
    glColor4f(r: f32, g: f32, b: f32, a: f32) => None, [r, g, b, a];
    glPushMatrix() => None, [];
    glPopMatrix() => None, [];
    glScalef(x: f32, y: f32, z: f32) => None, [x, y, z];
    glTranslatef(x: f32, y: f32, z: f32) => None, [x, y, z];
    glUniform1i(at: i32, x: i32) => uniform(at), [x];
    glUniform1f(at: i32, x: f32) => uniform(at), [x];
    glUniform2f(at: i32, x: f32, y: f32) => uniform(at), [x, y];
    glUniform3f(at: i32, x: f32, y: f32, z: f32) => uniform(at), [x, y, z];
    glUniform4f(at: i32, x: f32, y: f32, z: f32, w: f32) => uniform(at), [x, y, z, w];
    glUniform1fv(at: i32, count: i32, v: *const c_void) => uniform(at), [count] + read(v, gl::FLOAT, count as usize);
    glUniform3fv(at: i32, count: i32, v: *const c_void) => uniform(at), [count] + read(v, gl::FLOAT, 3 * count as usize);
    glUniform2iv(at: i32, count: i32, v: *const c_void) => uniform(at), [count] + read(v, gl::UNSIGNED_INT, 2 * count as usize);
    glUniformMatrix3fv(at: i32, count: i32, turned: u8, m: *const c_void) => uniform(at), [count, turned] + read(m, gl::FLOAT, 9);
    glUniformMatrix4fv(at: i32, count: i32, turned: u8, m: *const c_void) => uniform(at), [count, turned] + read(m, gl::FLOAT, 16);
    glVertexPointer(size: i32, kind: u32, stride: i32, at: *const c_void) => None, [size, kind, stride] + read(at, kind, 8);
    glVertexAttribPointer(index: u32, size: i32, kind: u32, unit: u8, stride: i32, at: *const c_void) => None, [size, kind, unit, stride] + read(at, kind, 8);
    glDrawArrays(mode: u32, first: i32, count: i32) => None, [mode, first, count];
    glDrawRangeElements(mode: u32, low: u32, high: u32, count: i32, kind: u32, at: *const c_void) => None, [mode, low, high, count, kind] + read(at, kind, 8);
}

thread_local!(static LOCATE: std::cell::Cell<*const c_void> = Default::default());

unsafe extern "system" fn locate(program: u32, name: *const c_char) -> i32 {
    type Locate = extern "system" fn(u32, *const c_char) -> i32;
    // SAFETY: `LOCATE` is glGetUniformLocation, whose name is a terminated string.
    let (location, name) = unsafe {
        (
            std::mem::transmute::<*const c_void, Locate>(LOCATE.get())(program, name),
            CStr::from_ptr(name),
        )
    };
    let name = name.to_string_lossy().trim_end_matches("[0]").into();
    UNIFORMS.with_borrow_mut(|names| names.insert([program as i32, location], name));
    location
}

fn parse_call(line: &str) -> Call {
    macro_rules! constants {
        ($($name:ident)*) => { [$((concat!("GL_", stringify!($name)), gl::$name as f32)),*] };
    }
    let constants = constants!(
        FALSE TRUE ONE SRC_ALPHA ONE_MINUS_SRC_ALPHA BLEND FLOAT UNSIGNED_BYTE UNSIGNED_INT TEXTURE_2D
        DRAW_FRAMEBUFFER COLOR_BUFFER_BIT TRIANGLES TRIANGLE_STRIP ARRAY_BUFFER
    );
    // The `gl` crate has only the core profile's.
    let constants =
        [&constants[..], &[("GL_COLOR_ARRAY", 32_886.0), ("GL_TEXTURE_COORD_ARRAY", 32_888.0)]]
            .concat();
    let (function, rest) = line.trim().split_once('(').unwrap();
    let words = rest.split("/*").next().unwrap().split([',', ' ', '{', '}', ')']);
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let number = |word: &&str| match constants.iter().find(|(name, _)| name == word) {
        Some((_, value)) => Some(*value),
        None => word.parse().ok().inspect(|_| assert!(!word.starts_with("GL_"))),
    };
    let uniform = function.starts_with("glUniform").then(|| words[0].to_owned());
    // A spy reads only the start of an array.
    let most = if rest.contains("]{") {
        rest.split('[').next().unwrap().split(',').filter_map(|word| number(&word.trim())).count()
            + 8
    } else {
        usize::MAX
    };
    Call(function.to_owned(), uniform, words.iter().filter_map(number).take(most).collect())
}

fn is_same(Call(name, uniform, numbers): &Call, said: &Call) -> bool {
    let is_close =
        |(a, b): (&f32, &f32)| (a - b).abs() <= 0.005 * a.abs().min(0.2) + 1e-6 * a.abs();
    (name, numbers.len()) == (&said.0, said.2.len())
        && (uniform.is_none() || *uniform == said.1)
        && numbers.iter().zip(&said.2).all(is_close)
}

#[test]
fn the_trace_is_what_the_driver_receives() {
    let attributes = ContextAttributesBuilder::new()
        .with_profile(GlProfile::Compatibility)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(2, 1))));
    let host = Host::with(Api::OPENGL, attributes).expect("this test draws, and needs a GL driver");
    let loader = |name: &CStr| match host.get_proc_address(name.to_str().unwrap()) {
        real if name == c"glGetUniformLocation" => (LOCATE.set(real), locate as *const c_void).1,
        real => spy_on(name, real),
    };
    // SAFETY: the context stays current, and each spy passes its call on.
    let (mut renderer, mut framebuffer, mut color) =
        (unsafe { Renderer::from_loader(loader) }.unwrap(), 0, 0);
    // SAFETY: the same, and `gl` is loaded now.
    unsafe {
        gl::GenFramebuffers(1, &mut framebuffer);
        gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
        gl::GenRenderbuffers(1, &mut color);
        gl::BindRenderbuffer(gl::RENDERBUFFER, color);
        gl::RenderbufferStorage(gl::RENDERBUFFER, gl::RGBA8, 8, 8);
        gl::FramebufferRenderbuffer(
            gl::FRAMEBUFFER,
            gl::COLOR_ATTACHMENT0,
            gl::RENDERBUFFER,
            color,
        );
        gl::Viewport(0, 0, 8, 8);
    }

    for (scene, kernel) in [
        ("captures/waves-retina/scene.toml", Kernel::Literal),
        ("captures/effect-odd-tinted/scene.toml", Kernel::Literal),
        ("captures/pge-render-texture/scene.toml", Kernel::Literal),
        ("captures/physics-default/scene.toml", Kernel::Tuned),
        ("captures/ripple3d-basic/scene.toml", Kernel::Literal),
        ("examples/shader.toml", Kernel::Literal),
        ("tests/shaders/all.toml", Kernel::Literal),
    ] {
        let file = SceneFile::load(project(scene), &Registry::builtin()).unwrap();
        let mut player = Player::new(&file, kernel).unwrap();
        for _ in 0..=20 {
            RECEIVED.take();
            player.update().and_then(|()| player.scene_mut().draw(&mut renderer)).unwrap();
        }
        let mut trace = Command::new(env!("CARGO_BIN_EXE_cocos-water"));
        trace.arg("trace").arg(project(scene)).args([
            "--whole",
            "--frame",
            "20",
            "--kernel",
            &format!("{kernel:?}"),
        ]);
        // It must need no driver.
        let text = trace.env("__EGL_VENDOR_LIBRARY_FILENAMES", "none").output().unwrap().stdout;
        let text = String::from_utf8(text).unwrap();
        assert_mentions(&text, &["glDraw"]);
        let mut said = text.lines().filter(|line| line.starts_with(' ')).map(parse_call).peekable();
        let mut blend_func = Vec::new();
        for call in RECEIVED.take() {
            if call.0.starts_with("glBlendFunc") {
                blend_func = call.2[..2].to_vec();
            }
            // A comment before a draw is no call, but must be as true as one.
            let is_in_force = |said: &Call| said.0 == "/* in force: glBlendFunc";
            if call.0.starts_with("glDraw")
                && let Some(comment) = said.next_if(is_in_force)
            {
                assert_eq!(comment.2, blend_func, "{scene}");
            }
            let is_housekeeping =
                HOUSEKEEPING.contains(&&*call.0) || call.0 == "glColor4f" && call.2 == [1.0; 4];
            let is_said = said.next_if(|said| is_same(&call, said)).is_some();
            assert!(
                is_said || is_housekeeping,
                "{scene}: got {call:?}, but said {:?}",
                said.peek()
            );
        }
        assert!(said.peek().is_none(), "{scene}: never got {:?}", said.peek());
    }
}
