//! Whatever context was current when a [`Headless`](super::Headless) was called. It is current
//! again once the `HostContext` is dropped. If there was none, ours stays current.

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
        LIBRARIES.iter().flatten().find_map(|library| {
            // SAFETY: the caller's promise, and the libraries are never unloaded.
            let symbol = unsafe { library.get(name.to_bytes_with_nul()) };
            symbol.ok().map(|symbol| *symbol)
        })
    }

    pub struct HostContext {
        make_current: MakeCurrent,
        handles: [Handle; 4],
        is_glx: bool,
    }

    impl HostContext {
        pub fn set_aside() -> Option<Self> {
            Self::egl().or_else(Self::glx)
        }

        fn egl() -> Option<Self> {
            const DRAW: c_int = 0x3059;
            const READ: c_int = 0x305A;
            // SAFETY: each function has the type that EGL gives it.
            unsafe {
                let context = find::<Get>(c"eglGetCurrentContext")?();
                let display = find::<Get>(c"eglGetCurrentDisplay")?();
                let surface: unsafe extern "C" fn(c_int) -> Handle = find(c"eglGetCurrentSurface")?;
                let handles = [display, surface(DRAW), surface(READ), context];
                let make_current = find(c"eglMakeCurrent").filter(|_| !context.is_null())?;
                Some(Self { make_current, handles, is_glx: false })
            }
        }

        /// A thread cannot have a context of both GLX and EGL, so this one is released.
        fn glx() -> Option<Self> {
            // SAFETY: each function has the type that GLX gives it, and the display is that of the
            // current context.
            unsafe {
                let get = |what| Some(find::<Get>(what)?());
                let context = get(c"glXGetCurrentContext").filter(|context| !context.is_null())?;
                let display = get(c"glXGetCurrentDisplay")?;
                let handles = [
                    display,
                    get(c"glXGetCurrentDrawable")?,
                    get(c"glXGetCurrentReadDrawable")?,
                    context,
                ];
                let make_current: MakeCurrent = find(c"glXMakeContextCurrent")?;
                make_current(display, null_mut(), null_mut(), null_mut());
                Some(Self { make_current, handles, is_glx: true })
            }
        }
    }

    impl Drop for HostContext {
        fn drop(&mut self) {
            let [display, draw, read, context] = self.handles;
            // SAFETY: `eglReleaseThread` has this type, and the handles came with `make_current`.
            unsafe {
                if self.is_glx
                    && let Some(release) =
                        find::<unsafe extern "C" fn() -> c_int>(c"eglReleaseThread")
                {
                    release();
                }
                (self.make_current)(display, draw, read, context);
            }
        }
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::{c_int, c_void};

    #[link(name = "opengl32")]
    unsafe extern "system" {
        safe fn wglGetCurrentContext() -> *mut c_void;
        safe fn wglGetCurrentDC() -> *mut c_void;
        fn wglMakeCurrent(device: *mut c_void, context: *mut c_void) -> c_int;
    }

    pub struct HostContext {
        device: *mut c_void,
        context: *mut c_void,
    }

    impl HostContext {
        pub fn set_aside() -> Option<Self> {
            let context = wglGetCurrentContext();
            (!context.is_null()).then(|| Self { device: wglGetCurrentDC(), context })
        }
    }

    impl Drop for HostContext {
        fn drop(&mut self) {
            if wglGetCurrentContext() != self.context {
                // SAFETY: both came from WGL, which refuses a handle that has since been deleted.
                unsafe { wglMakeCurrent(self.device, self.context) };
            }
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
