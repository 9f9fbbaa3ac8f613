fn main() {
    // Without this, a new file in ui/ would not be embedded.
    println!("cargo:rerun-if-changed=../../ui");
}
