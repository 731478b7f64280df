//! The library as a guest in a game's own glutin loop, between the game's own drawing:
//! `cargo run --release --no-default-features --example host`.
//!
//! On macOS glutin only makes core contexts, so there this ends with the error that says so.

#![expect(unsafe_code, reason = "the host owns the context, and calls GL itself")]

use cocos_water::{
    Node, PgeRippleSprite, Projection, Renderer, RippleType, Scene, Stage, Texture, Vec2,
};
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use raw_window_handle::HasWindowHandle;
use std::error::Error;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The game's window is 760 by 560 pixels, and this part of it is water.
const WATER: [i32; 4] = [20, 60, 720, 480];

struct Game {
    scene: Scene,
    pool: cocos_water::Handle<PgeRippleSprite>,
    renderer: Renderer,
    last_frame: Instant,
    /// Fills up, and then a drop falls.
    charge: f32,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    window: Window,
}

impl Game {
    fn open(event_loop: &ActiveEventLoop) -> Outcome<Self> {
        let attributes = Window::default_attributes()
            .with_title("host")
            .with_inner_size(PhysicalSize::new(760, 560));
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes.with_resizable(false)))
            .build(event_loop, ConfigTemplateBuilder::new(), |configs| {
                configs
                    .min_by_key(|config| config.num_samples())
                    .expect("the display has a pixel format")
            })?;
        let (window, display) = (window.ok_or("no window")?, config.display());

        // Without these two requests glutin gives a core context, which has no client arrays.
        let wanted = ContextAttributesBuilder::new()
            .with_profile(GlProfile::Compatibility)
            .with_context_api(ContextApi::OpenGl(Some(Version::new(2, 1))))
            .build(Some(window.window_handle()?.as_raw()));
        let surface_attributes = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window outlives both.
        let (context, surface) = unsafe {
            (
                display.create_context(&config, &wanted)?,
                display.create_window_surface(&config, &surface_attributes)?,
            )
        };
        let context = context.make_current(&surface)?;

        // SAFETY: this context stays current on this thread for as long as the game runs.
        let renderer = unsafe { Renderer::from_loader(|name| display.get_proc_address(name)) }?;
        gl::load_with(|name| {
            display.get_proc_address(&std::ffi::CString::new(name).unwrap_or_default())
        });

        let stage = Stage::new([720.0, 480.0], 1.0)?.with_projection(Projection::Orthographic);
        let mut scene = Scene::new(stage);
        let mut pool = PgeRippleSprite::create_with_texture(Texture::from_encoded(
            include_bytes!("../assets/pictures/pool.jpg"),
        )?);
        pool.set_quad_count(60, 40)?;
        let pool = scene.add(pool)?;
        Ok(Self {
            scene,
            pool,
            renderer,
            last_frame: Instant::now(),
            charge: 0.9,
            surface,
            context,
            window,
        })
    }

    fn frame(&mut self) -> Outcome {
        let dt = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        self.charge += dt / 1.5;
        if self.charge >= 1.0 {
            self.charge = 0.0;
            let random = self.scene.director_mut().random();
            let place = Vec2::new(random.minus1_1(), random.minus1_1()) * 0.3 + 0.5;
            let pool = &mut self.scene[self.pool];
            pool.add_ripple(place * pool.base().content_size(), RippleType::Water, 1.5)?;
        }
        self.scene.update(dt)?;

        fill([0, 0, 760, 560], [0.1, 0.12, 0.16]);
        // SAFETY: the context is current.
        unsafe { gl::Viewport(WATER[0], WATER[1], WATER[2], WATER[3]) };
        // The scissor test is still on. The scene ignores it, and leaves it on.
        self.scene.draw(&mut self.renderer)?;
        fill([20, 20, (720.0 * self.charge) as i32, 20], [1.0, 0.7, 0.2]);
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

/// The game's own drawing.
fn fill([x, y, width, height]: [i32; 4], [red, green, blue]: [f32; 3]) {
    // SAFETY: the context is current.
    unsafe {
        gl::Enable(gl::SCISSOR_TEST);
        gl::Scissor(x, y, width, height);
        gl::ClearColor(red, green, blue, 1.0);
        gl::Clear(gl::COLOR_BUFFER_BIT);
    }
}

struct Host(Outcome<Option<Game>>);

impl ApplicationHandler for Host {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Game::open(event_loop).map(Some);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(Some(game)) = &mut self.0 else { return };
        match event {
            WindowEvent::RedrawRequested => {
                if let Err(error) = game.frame() {
                    self.0 = Err(error);
                }
            }
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => {
                self.0 = Ok(None)
            }
            WindowEvent::CloseRequested => self.0 = Ok(None),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Ok(Some(game)) = &self.0 else { return event_loop.exit() };
        let due = game.last_frame + Duration::from_millis(16);
        if Instant::now() >= due {
            game.window.request_redraw();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(due));
    }
}

fn main() -> Outcome {
    let mut host = Host(Ok(None));
    EventLoop::new()?.run_app(&mut host)?;
    host.0.map(drop)
}
