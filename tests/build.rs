//! Finds out what this machine lets the tests do, so that those it rules out show as ignored.

use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(has_namespaces, has_samples)");
    if std::path::Path::new("../../shared/data").exists() {
        println!("cargo::rustc-cfg=has_samples");
    }
    // A mount namespace gives a test a small disk, or a read-only one, of its own.
    let mounts =
        Command::new("unshare").args(["-rm", "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).output();
    if mounts.is_ok_and(|output| output.status.success()) {
        println!("cargo::rustc-cfg=has_namespaces");
    }
}
