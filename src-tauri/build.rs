use tauri_build::{AppManifest, Attributes};

fn main() {
    // Without this, a new file in ui/ would not be bundled.
    println!("cargo:rerun-if-changed=../ui");
    // Naming the commands puts them under capabilities/, so that no other window may call them.
    let commands =
        AppManifest::new().commands(&["connect", "import_files", "open_link", "save_file"]);
    tauri_build::try_build(Attributes::new().app_manifest(commands))
        .expect("the Tauri configuration is valid");
}
