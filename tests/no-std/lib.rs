//! The standard library has a panic handler and a program may have only one. So this compiles for
//! wasm32 only while neither the core nor any of its dependencies brings that library in.

#![no_std]
#![cfg(target_arch = "wasm32")]

extern crate residua_core;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
