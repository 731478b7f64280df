//! `Headless` on a thread where the host has a context of its own.

use crate::context::Host;
use crate::support::*;
use cocos_water::Kernel;
use glutin::api::glx::display::Display;
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::ContextAttributesBuilder;
use glutin::prelude::*;
use glutin::surface::{PbufferSurface, SurfaceAttributesBuilder};
use raw_window_handle::HasDisplayHandle;
use std::num::NonZeroU32;
use winit::platform::x11::{EventLoopBuilderExtX11, register_xlib_error_hook};

fn the_host_stays_current(is_current: impl Fn() -> bool) {
    let mut headless = headless();
    assert!(is_current());
    let sprite = "name = 'n', type = 'Sprite', image = 'pool.png', position = [240, 160]";
    let frame = render(&mut player(&[sprite], &[], Kernel::Tuned), 2, &mut headless);
    assert_ne!(frame.pixel(240, 160), Some([0; 3]));
    assert!(is_current());
    drop(headless);
    assert!(is_current());
}

#[test]
fn an_egl_context_is_current_again() {
    let _turn = crate::take_turn();
    let (host, _renderer) = Host::new(8, 8);
    the_host_stays_current(|| host.is_current());
}

#[test]
#[ignore = "needs an X display"]
fn a_glx_context_is_current_again() {
    let _turn = crate::take_turn();
    let events =
        winit::event_loop::EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::PBUFFER);
    let size =
        SurfaceAttributesBuilder::<PbufferSurface>::new().build(NonZeroU32::MIN, NonZeroU32::MIN);
    // SAFETY: `events` keeps the display open for longer than what is made on it.
    let (context, surface) = unsafe {
        let handle = events.display_handle().unwrap().as_raw();
        let display = Display::new(handle, Box::new(register_xlib_error_hook)).unwrap();
        let config = display.find_configs(template.build()).unwrap().next().unwrap();
        (
            display.create_context(&config, &ContextAttributesBuilder::new().build(None)).unwrap(),
            display.create_pbuffer_surface(&config, &size).unwrap(),
        )
    };
    // Ours must not be left in its way.
    let mut earlier = headless();
    let context = context.make_current(&surface).unwrap();
    the_host_stays_current(|| context.is_current() && surface.is_current(&context));

    // GLX keeps a destroyed context until it is set aside, so it cannot be given back.
    drop(context);
    let mut scene = cocos_water::Scene::new(cocos_water::Stage::new([8.0, 8.0], 1.0).unwrap());
    assert_eq!(earlier.render(&mut scene).unwrap().pixel(0, 0), Some([0; 3]));
}
