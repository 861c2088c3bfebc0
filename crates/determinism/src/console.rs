//! Prints lines, natively or on `wasm32-unknown-unknown`, where the standard streams lead nowhere.

#[cfg(not(target_family = "wasm"))]
pub fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "`run.mjs` gives this function, which only reads the bytes")]
pub fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print_line(start: *const u8, length: usize);
    }
    print_line(line.as_ptr(), line.len());
}
