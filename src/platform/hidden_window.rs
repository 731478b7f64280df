//! The context of a `Headless` on Windows. A context needs a window there, so this makes one that is
//! never shown. It cannot use winit for that, since a process may only ever have one event loop.

use super::no_driver;
use crate::base::Result;
use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::Graphics::Gdi::{GetDC, HDC, ReleaseDC};
use windows_sys::Win32::Graphics::OpenGL::*;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateWindowExW, DestroyWindow, WS_POPUP};
use windows_sys::w;

pub(super) struct OffscreenContext {
    window: HWND,
    device: HDC,
    context: HGLRC,
}

impl OffscreenContext {
    pub(super) fn new() -> Result<Self> {
        let format = PIXELFORMATDESCRIPTOR {
            nSize: size_of::<PIXELFORMATDESCRIPTOR>() as u16,
            nVersion: 1,
            dwFlags: PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
            ..Default::default()
        };
        // A built-in window class, so none has to be registered.
        let class = w!("STATIC");
        let parent = null_mut();
        let menu = null_mut();
        let module = null_mut();
        // SAFETY: each call accepts a null handle, and then fails. So does `make_current`, below.
        let this = unsafe {
            let window = CreateWindowExW(
                0,
                class,
                null(),
                WS_POPUP,
                0,
                0,
                1,
                1,
                parent,
                menu,
                module,
                null(),
            );
            // For a null window, `GetDC` would return the whole screen.
            let device = if window.is_null() { null_mut() } else { GetDC(window) };
            SetPixelFormat(device, ChoosePixelFormat(device, &format), &format);
            Self { window, device, context: wglCreateContext(device) }
        };
        this.make_current()?;
        Ok(this)
    }

    pub(super) fn make_current(&self) -> Result<()> {
        // SAFETY: both handles live as long as `self`.
        if self.context.is_null() || unsafe { wglMakeCurrent(self.device, self.context) } == 0 {
            return Err(no_driver(std::io::Error::last_os_error()));
        }
        Ok(())
    }

    /// `opengl32.dll` has the entry points of OpenGL 1.1, and the context has the later ones.
    pub(super) fn get_proc_address(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name is NUL-terminated, and the program is linked to that library.
        let function = unsafe {
            GetProcAddress(GetModuleHandleW(w!("opengl32.dll")), name.as_ptr().cast())
                .or_else(|| wglGetProcAddress(name.as_ptr().cast()))
        };
        function.map_or(null(), |function| function as *const c_void)
    }
}

impl Drop for OffscreenContext {
    fn drop(&mut self) {
        // SAFETY: the handles are ours and this thread's, and are not used again.
        unsafe {
            wglDeleteContext(self.context);
            ReleaseDC(self.window, self.device);
            DestroyWindow(self.window);
        }
    }
}
