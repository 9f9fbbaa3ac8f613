//! The files of each crate use each other in one direction only.

use std::{collections::BTreeMap, path::Path};

use crate::support::*;

type Module = Vec<String>;

fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own =
            if matches!(name, "lib" | "main" | "mod") { vec![] } else { vec![name.to_owned()] };
        let module = [module, &own].concat();
        if path.is_dir() {
            sources(&path, &module, found);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            found.insert(module, code(&std::fs::read_to_string(&path).unwrap()));
        }
    }
}

/// Each path that `text` starts with `crate::` or `super::`, with the braces of a `use` opened up.
fn paths(module: &[String], text: &str) -> Vec<Module> {
    let mut found = Vec::new();
    for (start, base) in [("crate::", &[][..]), ("super::", &module[..module.len().max(1) - 1])] {
        for rest in text.split(start).skip(1) {
            let (mut open, mut path) = (Vec::new(), base.to_vec());
            for piece in rest.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
                let (name, mark) = piece.split_at(piece.floor_char_boundary(piece.len() - 1));
                path.extend((!name.is_empty()).then(|| name.to_owned()));
                if mark != ":" && !name.is_empty() {
                    found.push(path.clone());
                }
                match mark {
                    ":" => continue,
                    "{" => open.push(path.len()),
                    "}" => drop(open.pop()),
                    _ => {}
                }
                let Some(&length) = open.last() else { break };
                path.truncate(length);
            }
        }
    }
    found
}

/// A file without its tests and comments.
fn code(text: &str) -> String {
    let lines = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn defines(code: &str, name: &str) -> bool {
    const KINDS: [&str; 7] = ["const", "enum", "fn", "static", "struct", "trait", "type"];
    code.lines().filter(|line| !line.starts_with(' ')).any(|line| {
        let words = Vec::from_iter(line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.windows(2).any(|pair| KINDS.contains(&pair[0]) && pair[1] == name)
    })
}

/// The file that a path leads to. A name that a module only re-exports leads to the file below it
/// that defines the name.
fn file_of<'a>(files: &'a BTreeMap<Module, String>, path: &[String]) -> Option<&'a Module> {
    let module = files.keys().rfind(|file| path.starts_with(file))?;
    let Some(name) = path.get(module.len()) else { return Some(module) };
    let mut below = files.iter().filter(|(file, _)| file.starts_with(module));
    below.find(|(_, code)| defines(code, name)).map(|(file, _)| file).or(Some(module))
}

/// The files that are in a circle, or between two. A module uses every file below it.
fn in_circles(files: &BTreeMap<Module, String>) -> Vec<String> {
    let uses = |module: &Module, code: &str| -> Vec<&Module> {
        let named = paths(module, code).into_iter().filter_map(|path| file_of(files, &path));
        let children = files.keys().filter(|file| file.starts_with(module));
        named.chain(children).filter(|&used| used != module).collect()
    };
    let mut left = BTreeMap::from_iter(files.iter().map(|(file, code)| (file, uses(file, code))));
    while let Some(&outside) = left.keys().find(|&file| {
        left[file].iter().all(|used| !left.contains_key(used))
            || left.values().all(|used| !used.contains(file))
    }) {
        left.remove(outside);
    }
    left.keys().map(|file| format!("crate::{}", file.join("::"))).collect()
}

#[test]
fn a_circle_is_found_even_through_a_re_export() {
    let with_b = |b: &str| {
        let root = (vec![], "pub use a::A;\npub use b::B;\npub const SHARED: u8 = 1;".into());
        let a = (vec!["a".into()], "use crate::B;\npub struct A;".into());
        in_circles(&BTreeMap::from([root, a, (vec!["b".into()], format!("{b}\npub struct B;"))]))
    };
    assert_eq!(with_b(""), [""; 0]);
    assert_eq!(with_b("use crate::{A};"), ["crate::a", "crate::b"]);
    assert_eq!(with_b("use crate::SHARED;"), ["crate::", "crate::a", "crate::b"]);
}

#[test]
fn no_files_of_a_crate_use_each_other_in_a_circle() {
    let crates = repository().join("crates").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut circles = BTreeMap::new();
    for folder in crates.chain([repository().join("src-tauri")]) {
        let mut files = BTreeMap::new();
        sources(&folder.join("src"), &[], &mut files);
        circles.insert(folder, in_circles(&files));
    }
    circles.retain(|_, files| !files.is_empty());
    assert!(circles.is_empty(), "these files are in a circle: {circles:#?}");
}
