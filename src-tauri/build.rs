use tauri_build::{AppManifest, Attributes};

fn main() {
    // Naming the commands puts them under capabilities/, so that no other window may call them.
    let commands = AppManifest::new().commands(&[
        "back_up",
        "backup_has_other_key",
        "choose_backup",
        "choose_files",
        "choose_folder",
        "connect",
        "offered_files",
        "open_link",
        "read_file",
        "replace_key",
        "restore",
        "save_file",
        "set_failure_text",
        "unfinished_restore",
    ]);
    tauri_build::try_build(Attributes::new().app_manifest(commands))
        .expect("the Tauri configuration is valid");
}
