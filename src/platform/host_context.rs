//! Saves and restores the GL context of the host, which is the program that calls a
//! [`Headless`](super::Headless). Dropping the `HostContext` makes the host's context current again.
//! On Linux, our own context is released even if the host had none. A thread that has our EGL context current
//! could not make a GLX context current later.

pub(super) use system::HostContext;

#[cfg(not(any(target_os = "macos", windows)))]
mod system {
    use libloading::Library;
    use std::ffi::{CStr, c_int, c_void};
    use std::ptr::null_mut;
    use std::sync::LazyLock;

    /// A display, a surface or a context. GLX's surfaces are integers of the same size.
    type Handle = *mut c_void;
    type Get = unsafe extern "C" fn() -> Handle;
    /// Takes the display, the surfaces to draw into and to read from, and the context.
    type MakeCurrent = unsafe extern "C" fn(Handle, Handle, Handle, Handle) -> c_int;

    static LIBRARIES: LazyLock<[Option<Library>; 2]> = LazyLock::new(|| {
        // SAFETY: these are the system's GL libraries, which glutin loads in the same way.
        ["libEGL.so.1", "libGL.so.1"].map(|name| unsafe { Library::new(name) }.ok())
    });

    /// # Safety
    /// `F` is the function's type.
    unsafe fn find<F: Copy>(name: &CStr) -> Option<F> {
        let [egl, glx] = &*LIBRARIES;
        // Xlib's functions are found through libGL, which links to it.
        let library = if name.to_bytes().starts_with(b"egl") { egl } else { glx }.as_ref()?;
        // SAFETY: the caller's promise, and the libraries are never unloaded.
        unsafe { library.get(name.to_bytes_with_nul()) }.ok().map(|symbol| *symbol)
    }

    pub struct HostContext(Option<Current>);

    struct Current {
        make_current: MakeCurrent,
        handles: [Handle; 4],
        is_glx: bool,
    }

    impl HostContext {
        /// Never `None` on this system, since dropping it must release our context in any case.
        pub fn set_aside() -> Option<Self> {
            Some(Self(Current::egl().or_else(Current::glx)))
        }
    }

    impl Current {
        fn egl() -> Option<Self> {
            // `EGL_DRAW` and `EGL_READ`.
            const DRAW: c_int = 0x3059;
            const READ: c_int = 0x305A;
            // SAFETY: each function has the type that EGL gives it.
            unsafe {
                let context = find::<Get>(c"eglGetCurrentContext")?();
                let display = find::<Get>(c"eglGetCurrentDisplay")?();
                let surface: unsafe extern "C" fn(c_int) -> Handle = find(c"eglGetCurrentSurface")?;
                let handles = [display, surface(DRAW), surface(READ), context];
                if context.is_null() {
                    return None;
                }
                let make_current = find(c"eglMakeCurrent")?;
                Some(Self { make_current, handles, is_glx: false })
            }
        }

        /// Returns the current GLX context and releases it, since a thread cannot have both a GLX and an
        /// EGL context current.
        fn glx() -> Option<Self> {
            // SAFETY: each function has the type that GLX gives it, and the display is that of the
            // current context.
            unsafe {
                let context = find::<Get>(c"glXGetCurrentContext")?();
                if context.is_null() {
                    return None;
                }
                let display = find::<Get>(c"glXGetCurrentDisplay")?();
                let draw = find::<Get>(c"glXGetCurrentDrawable")?();
                let read = find::<Get>(c"glXGetCurrentReadDrawable")?();
                let handles = [display, draw, read, context];
                let make_current: MakeCurrent = find(c"glXMakeContextCurrent")?;
                make_current(display, null_mut(), null_mut(), null_mut());
                Some(Self { make_current, handles, is_glx: true })
            }
        }
    }

    impl Drop for HostContext {
        fn drop(&mut self) {
            // Making a host's EGL context current releases ours. In any other case, release ours first.
            let host_has_egl = self.0.as_ref().is_some_and(|host| !host.is_glx);
            let ours = if host_has_egl { None } else { Current::egl() };
            // SAFETY: each display and context came with its `make_current`, which refuses one that
            // has since been destroyed.
            unsafe {
                if let Some(Current { make_current, handles: [display, ..], .. }) = ours {
                    make_current(display, null_mut(), null_mut(), null_mut());
                }
                let Some(host) = &self.0 else { return };
                let [display, draw, read, context] = host.handles;
                let give_back = || (host.make_current)(display, draw, read, context);
                if host.is_glx && without_x_errors(display, give_back).is_some() {
                    return;
                }
                give_back();
            }
        }
    }

    /// Runs `work` with X errors ignored, or returns `None` without running it if Xlib is not found.
    /// By default Xlib ends the process on an error, such as using a context that the host has destroyed.
    ///
    /// # Safety
    /// `display` is an open X display.
    unsafe fn without_x_errors(display: Handle, work: impl Fn() -> c_int) -> Option<c_int> {
        type Handler = Option<unsafe extern "C" fn(Handle, Handle) -> c_int>;
        extern "C" fn ignore(_: Handle, _: Handle) -> c_int {
            0
        }
        // SAFETY: each function has the type that Xlib gives it.
        unsafe {
            let set: unsafe extern "C" fn(Handler) -> Handler = find(c"XSetErrorHandler")?;
            let sync: unsafe extern "C" fn(Handle, c_int) -> c_int = find(c"XSync")?;
            sync(display, 0);
            let theirs = set(Some(ignore));
            let result = work();
            sync(display, 0);
            set(theirs);
            Some(result)
        }
    }
}

#[cfg(windows)]
mod system {
    use windows_sys::Win32::Graphics::{Gdi::HDC, OpenGL::*};

    pub struct HostContext(HDC, HGLRC);

    impl HostContext {
        pub fn set_aside() -> Option<Self> {
            // SAFETY: the call takes nothing.
            let device = unsafe { wglGetCurrentDC() };
            // SAFETY: the same.
            let context = unsafe { wglGetCurrentContext() };
            if context.is_null() { None } else { Some(Self(device, context)) }
        }
    }

    impl Drop for HostContext {
        fn drop(&mut self) {
            // SAFETY: both came from WGL, which refuses a handle that has since been deleted.
            unsafe { wglMakeCurrent(self.0, self.1) };
        }
    }
}

#[cfg(target_os = "macos")]
mod system {
    use cgl::CGLContextObj;

    #[link(name = "OpenGL", kind = "framework")]
    unsafe extern "C" {
        fn CGLRetainContext(context: CGLContextObj) -> CGLContextObj;
        fn CGLReleaseContext(context: CGLContextObj);
    }

    pub struct HostContext(CGLContextObj);

    impl HostContext {
        pub fn set_aside() -> Option<Self> {
            // SAFETY: a current context is a live one.
            unsafe {
                let context = cgl::CGLGetCurrentContext();
                (!context.is_null()).then(|| Self(CGLRetainContext(context)))
            }
        }
    }

    impl Drop for HostContext {
        fn drop(&mut self) {
            // SAFETY: `set_aside` retained the context.
            unsafe {
                cgl::CGLSetCurrentContext(self.0);
                CGLReleaseContext(self.0);
            }
        }
    }
}
