//! The library as a guest in someone else's context.

#[allow(
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    unsafe_op_in_unsafe_fn,
    unused,
    reason = "generated code"
)]
mod compat {
    include!(concat!(env!("OUT_DIR"), "/compat.rs"));
}

use crate::context::Host;
use crate::support::*;
use cocos_water::Kernel;
use cocos_water::scene_file::Player;
use glutin::config::Api;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};

const SWITCHES: [u32; 16] = [
    gl::SCISSOR_TEST,
    gl::DEPTH_TEST,
    gl::STENCIL_TEST,
    gl::CULL_FACE,
    gl::COLOR_LOGIC_OP,
    gl::DITHER,
    gl::TEXTURE_2D,
    gl::POLYGON_SMOOTH,
    gl::FRAMEBUFFER_SRGB,
    gl::RASTERIZER_DISCARD,
    compat::ALPHA_TEST,
    compat::FOG,
    compat::LIGHTING,
    compat::CLIP_PLANE0,
    compat::POLYGON_STIPPLE,
    compat::COLOR_SUM,
];
const QUERIES: [u32; 30] = [
    gl::VIEWPORT,
    gl::SCISSOR_BOX,
    gl::COLOR_WRITEMASK,
    gl::COLOR_CLEAR_VALUE,
    gl::BLEND,
    gl::BLEND_SRC_RGB,
    gl::BLEND_DST_ALPHA,
    gl::BLEND_EQUATION_RGB,
    gl::POLYGON_MODE,
    gl::ACTIVE_TEXTURE,
    gl::TEXTURE_BINDING_2D,
    gl::CURRENT_PROGRAM,
    gl::ARRAY_BUFFER_BINDING,
    gl::ELEMENT_ARRAY_BUFFER_BINDING,
    gl::PIXEL_UNPACK_BUFFER_BINDING,
    gl::VERTEX_ARRAY_BINDING,
    gl::DRAW_FRAMEBUFFER_BINDING,
    gl::READ_FRAMEBUFFER_BINDING,
    gl::SAMPLER_BINDING,
    gl::UNPACK_ROW_LENGTH,
    gl::UNPACK_ALIGNMENT,
    compat::MATRIX_MODE,
    compat::MODELVIEW_MATRIX,
    compat::PROJECTION_MATRIX,
    compat::MODELVIEW_STACK_DEPTH,
    compat::CURRENT_COLOR,
    compat::CLIENT_ACTIVE_TEXTURE,
    compat::ATTRIB_STACK_DEPTH,
    compat::RED_SCALE,
    compat::COLOR_ARRAY,
];

/// Every kind of draw, and a pass into each kind of texture.
fn busy_scene() -> Player {
    let nodes = [
        "name = 'live', type = 'RenderTexture'",
        "name = 'floor', type = 'Sprite', parent = 'live', image = 'odd.png', position = [200, 150]",
        "name = 'gpu', type = 'GpuRippleSprite', image = { node = 'live' }, position = [240, 160], resolution = 64",
        "name = 'mesh', type = 'PgeRippleSprite', image = 'badge.png'",
        "name = 'sea', type = 'Waves1DNode', bounds = [0, 0, 480, 90], count = 9, damping = 0.9, diffusion = 0.8",
    ];
    let mut player = player(
        &nodes,
        &["frame = 0, node = 'gpu', call = 'add_ripple', at = [200, 200], radius = 40"],
        Kernel::Tuned,
    );
    (0..9).for_each(|_| player.update().unwrap());
    player
}

/// Everything that could spoil a draw. The arrays point at nothing, so reading one would crash.
/// On a 2.1 context the newer calls fail, which leaves less to restore.
unsafe fn make_a_mess() {
    // SAFETY: the context is current, and nothing draws from the dangling arrays.
    unsafe {
        let (mut buffer, mut sampler, mut vertex_array) = (0, 0, 0);
        compat::ColorPointer(4, gl::FLOAT, 0, std::ptr::dangling());
        compat::EnableClientState(compat::COLOR_ARRAY);
        for index in [0, 1, 5] {
            gl::VertexAttribPointer(index, 4, gl::FLOAT, 0, 0, std::ptr::dangling());
            gl::EnableVertexAttribArray(index);
        }
        gl::VertexAttribDivisor(2, 1);
        gl::GenBuffers(1, &mut buffer);
        [gl::ARRAY_BUFFER, gl::ELEMENT_ARRAY_BUFFER, gl::PIXEL_UNPACK_BUFFER]
            .into_iter()
            .for_each(|target| gl::BindBuffer(target, buffer));
        gl::GenVertexArrays(1, &mut vertex_array);
        gl::BindVertexArray(vertex_array);
        gl::GenSamplers(1, &mut sampler);
        gl::BindSampler(0, sampler);

        let (program, shader) = (gl::CreateProgram(), gl::CreateShader(gl::FRAGMENT_SHADER));
        gl::ShaderSource(
            shader,
            1,
            &c"void main() { gl_FragColor = vec4(1.0); }".as_ptr(),
            std::ptr::null(),
        );
        gl::CompileShader(shader);
        gl::AttachShader(program, shader);
        gl::LinkProgram(program);
        gl::UseProgram(program);

        SWITCHES.into_iter().for_each(|switch| gl::Enable(switch));
        gl::Scissor(1, 2, 3, 4);
        gl::ColorMask(1, 0, 0, 1);
        gl::BlendEquation(gl::FUNC_SUBTRACT);
        gl::BlendFunc(gl::DST_COLOR, gl::ZERO);
        gl::PolygonMode(gl::FRONT_AND_BACK, gl::LINE);
        gl::CullFace(gl::FRONT_AND_BACK);
        gl::LogicOp(gl::INVERT);
        gl::PixelStorei(gl::UNPACK_ROW_LENGTH, 9999);
        gl::PixelStorei(gl::UNPACK_ALIGNMENT, 8);
        compat::PixelTransferf(compat::RED_SCALE, 0.1);
        compat::AlphaFunc(gl::NEVER, 0.0);
        compat::ClipPlane(compat::CLIP_PLANE0, [0.0, 0.0, 0.0, -1.0].as_ptr());
        compat::Color4f(0.1, 0.2, 0.3, 0.4);
        for mode in [compat::MODELVIEW, compat::PROJECTION, gl::TEXTURE] {
            compat::MatrixMode(mode);
            compat::PushMatrix();
            compat::Scalef(3.0, 4.0, 5.0);
        }
        gl::ActiveTexture(gl::TEXTURE2);
        compat::ClientActiveTexture(gl::TEXTURE3);
    }
}

/// The state as the host sees it, on its own texture unit and vertex array and on number 0.
unsafe fn snapshot() -> Vec<(u32, [f32; 16])> {
    // SAFETY: the context is current, and no query has more than 16 values.
    unsafe {
        let read = |name: u32| {
            let mut values = [0.0; 16];
            gl::GetFloatv(name, values.as_mut_ptr());
            (name, values)
        };
        let all = || SWITCHES.into_iter().chain(QUERIES).map(read).collect::<Vec<_>>();
        let (own, unit, vertex_array) =
            (all(), read(gl::ACTIVE_TEXTURE).1[0], read(gl::VERTEX_ARRAY_BINDING).1[0]);
        gl::ActiveTexture(gl::TEXTURE0);
        gl::BindVertexArray(0);
        let mut zero = all();
        for name in [gl::VERTEX_ATTRIB_ARRAY_ENABLED, gl::VERTEX_ATTRIB_ARRAY_DIVISOR] {
            let mut values = [0.0; 16];
            (0..8)
                .for_each(|index| gl::GetVertexAttribfv(index, name, &mut values[index as usize]));
            zero.push((name, values));
        }
        gl::ActiveTexture(unit as u32);
        gl::BindVertexArray(vertex_array as u32);
        while gl::GetError() != gl::NO_ERROR {}
        [own, zero].concat()
    }
}

#[test]
fn a_dirty_host_gets_the_same_picture_in_its_viewport_and_its_state_back() {
    let _turn = crate::take_turn();
    let expected = headless().render(busy_scene().scene_mut()).unwrap();
    let (host, mut renderer) = Host::new(512, 512);
    compat::load_with(|name| host.get_proc_address(name));
    let mut pixels = image::RgbImage::new(512, 512);
    // SAFETY: the context is current, and `pixels` holds the whole framebuffer.
    unsafe {
        gl::ClearColor(1.0, 0.0, 1.0, 1.0);
        gl::Clear(gl::COLOR_BUFFER_BIT);
        gl::Viewport(16, 64, 480, 320);
        make_a_mess();
        let before = snapshot();
        busy_scene().scene_mut().draw(&mut renderer).unwrap();
        assert_eq!(gl::GetError(), gl::NO_ERROR);
        before.iter().zip(snapshot()).for_each(|(before, after)| assert_eq!(*before, after));

        compat::PixelTransferf(compat::RED_SCALE, 1.0);
        gl::ReadPixels(0, 0, 512, 512, gl::RGB, gl::UNSIGNED_BYTE, pixels.as_mut_ptr().cast());
    }
    let viewport = image::imageops::flip_vertical(
        &image::imageops::crop_imm(&pixels, 16, 64, 480, 320).to_image(),
    );
    assert_eq!(pixels_amiss(&viewport, expected.pixels(), 2), 0);
    assert_eq!(
        pixels.pixels().filter(|pixel| pixel.0 == [255, 0, 255]).count(),
        512 * 512 - 480 * 320
    );
}

#[test]
fn destroy_frees_every_object() {
    let _turn = crate::take_turn();
    let (host, mut renderer) = Host::new(8, 8);
    let hosts_own = host.count_objects(500);
    busy_scene().scene_mut().draw(&mut renderer).unwrap();
    assert!(host.count_objects(500) > hosts_own + 10);
    renderer.destroy();
    assert_eq!(host.count_objects(500), hosts_own);
}

#[test]
fn core_and_es_contexts_are_told_what_to_ask_for() {
    let _turn = crate::take_turn();
    let core = ContextAttributesBuilder::new()
        .with_profile(GlProfile::Core)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
    let es = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::Gles(Some(Version::new(2, 0))));
    if !headless().driver().version.starts_with("2.1") {
        let host = Host::with(Api::OPENGL, core).unwrap();
        assert_refused(host.renderer(), &["core-profile", "compatibility profile"]);
    }
    // A desktop driver need not have ES.
    if let Some(host) = Host::with(Api::GLES2, es) {
        assert_refused(host.renderer(), &["OpenGL ES", "compatibility profile"]);
    }
}

#[test]
fn a_program_that_owns_its_source_is_freed_with_it() {
    use cocos_water::{Scene, Stage, extras::ShaderSprite, render::Program};
    let _turn = crate::take_turn();
    let (host, mut renderer) = Host::new(8, 8);
    let mut scene = Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap());
    let edit = |level: u32| {
        Program::owned_for_sprite(
            "edit",
            &format!("void main() {{ gl_FragColor = vec4(0.{level}); }}"),
        )
    };
    let sprite =
        scene.add(ShaderSprite::create_with_texture(plain(8, 8, [0; 3]), edit(0))).unwrap();
    let counts = [1, 2, 3].map(|level| {
        scene[sprite].set_program(edit(level));
        scene.draw(&mut renderer).unwrap();
        host.count_objects(500)
    });
    assert_eq!(counts, [counts[0]; 3]);
}
