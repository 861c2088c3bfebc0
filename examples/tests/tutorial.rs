//! The tutorial's pieces of code add up to its whole program, which prints what the page says.

use std::fs;
use std::path::Path;
use std::process::Command;

const PAGE: &str = include_str!("../../docs/tutorial.md");
const PROGRAM: &str = include_str!("../tutorial/main.rs");

/// The page's blocks in this language, in order.
fn blocks(language: &str) -> Vec<String> {
    let (page, fence) = (PAGE.replace('\r', ""), format!("```{language}\n"));
    page.split(&fence).skip(1).filter_map(|rest| rest.split("```").next()).map(str::to_owned).collect()
}

/// The lines of code, without their indentation, the blank lines and the file's header.
fn lines(code: &str) -> Vec<&str> {
    code.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//!")).collect()
}

#[test]
fn the_pieces_add_up_to_the_whole_program() {
    let pieces = blocks("rust");
    let (start, end) = pieces[0].split_at(pieces[0].rfind("Ok(())").unwrap());
    let (functions, statements): (Vec<_>, Vec<_>) =
        pieces[1..].iter().map(String::as_str).partition(|piece| piece.starts_with("fn "));
    assert_eq!(lines(&[start, &statements.concat(), end, &functions.concat()].concat()), lines(PROGRAM));
}

#[test]
fn the_program_prints_what_the_page_says_and_saves_its_recording() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("knight.glb"), include_bytes!("../tutorial/knight.glb")).unwrap();

    let output = Command::new(env!("CARGO_BIN_EXE_tutorial")).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout), blocks("text").concat());
    assert!(folder.join("fight.hitmask").exists());
}
