//! Imports run one way, as docs/architecture.md says.

use std::{collections::BTreeMap, process::Command};

use crate::support::*;

fn cargo(args: &str) -> String {
    succeed(Command::new(env!("CARGO")).args(args.split(' ')).current_dir(repository()))
}

#[test]
fn each_crate_uses_only_crates_above_it_in_the_architecture_table() {
    let manual = std::fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let rank: BTreeMap<_, _> =
        rows.zip(0..).map(|(folder, rank)| (repository().join(folder), rank)).collect();
    let rank_of = |path: &str| {
        *rank
            .get(std::path::Path::new(path))
            .unwrap_or_else(|| panic!("{path} is not in the table"))
    };
    let workspace: Value =
        serde_json::from_str(&cargo("metadata --no-deps --format-version 1")).unwrap();
    for package in workspace["packages"].as_array().unwrap() {
        let own =
            rank_of(package["manifest_path"].as_str().unwrap().trim_end_matches("/Cargo.toml"));
        for path in package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|used| used["path"].as_str())
        {
            assert!(rank_of(path) < own, "{} uses {path}", package["name"]);
        }
    }
}

#[test]
fn heavy_libraries_stay_where_they_belong() {
    for (package, needed, barred) in [
        ("tilefold-desktop", "sled", "postgres"),
        ("tilefold-desktop", "reqwest", "rustls"),
        ("tilefold", "postgres", "gtk"),
        ("tilefold-rules", "rand_pcg", "tokio"),
        ("tilefold-service", "tokio", "hyper"),
        ("tilefold-live", "tokio", "tilefold-coach"),
    ] {
        let tree = cargo(&format!("tree --locked -e normal --prefix none -p {package}"));
        assert!(tree.contains(needed) && !tree.contains(barred), "{package}:\n{tree}");
    }
}
