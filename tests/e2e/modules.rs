//! The server's files use each other in one direction only.

use std::{collections::BTreeMap, path::Path};

use crate::support::*;

type Module = Vec<String>;

fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = if matches!(name, "lib" | "mod") { vec![] } else { vec![name.to_owned()] };
        let module = [module, &own].concat();
        if path.is_dir() {
            sources(&path, &module, found);
        } else {
            found.insert(module, std::fs::read_to_string(&path).unwrap());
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
                let (name, mark) = piece.split_at(piece.len() - 1);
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

#[test]
fn no_files_of_the_server_use_each_other_in_a_circle() {
    let mut files = BTreeMap::new();
    sources(&repository().join("crates/server/src"), &[], &mut files);
    let uses = |module: &Module, text: &str| -> Vec<Module> {
        let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        let file_of = |path: Module| files.keys().rfind(|file| path.starts_with(file)).cloned();
        let children = files.keys().filter(|file| file.starts_with(module)).cloned();
        let used = paths(module, code).into_iter().filter_map(file_of).chain(children);
        used.filter(|used| used != module).collect()
    };
    let mut left: BTreeMap<_, _> =
        files.iter().map(|(file, text)| (file, uses(file, text))).collect();
    assert!(left[&vec!["listener".to_owned()]].contains(&vec!["peer".to_owned()]));
    while let Some(&leaf) =
        left.keys().find(|file| left[*file].iter().all(|used| !left.contains_key(used)))
    {
        left.remove(leaf);
    }
    assert!(left.is_empty(), "these are in a circle, or use one: {:?}", left.keys());
}
