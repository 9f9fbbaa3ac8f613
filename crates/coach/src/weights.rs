//! The files of the networks' weights. A program has them built in. WebAssembly is given them, so that
//! a page can fetch and keep them apart from the code.

macro_rules! files {
    ($($name:literal),*) => {
        /// Their names in the crate's folder.
        pub const WEIGHT_FILES: &[&str] = &[$($name),*];

        #[cfg(not(target_family = "wasm"))]
        static BUILT_IN: &[&[u8]] = &[$(include_bytes!(concat!("../", $name))),*];
    };
}

files!("weights.bin", "weights-3x4.bin");

/// One of [`WEIGHT_FILES`].
#[cfg(not(target_family = "wasm"))]
pub fn weights(name: &str) -> Option<&'static [u8]> {
    WEIGHT_FILES.iter().position(|file| *file == name).map(|index| BUILT_IN[index])
}

#[cfg(target_family = "wasm")]
static GIVEN: parking_lot::Mutex<Vec<(String, &[u8])>> = parking_lot::Mutex::new(Vec::new());

/// One of [`WEIGHT_FILES`], if it has been given.
#[cfg(target_family = "wasm")]
pub fn weights(name: &str) -> Option<&'static [u8]> {
    GIVEN.lock().iter().find(|(file, _)| file == name).map(|&(_, bytes)| bytes)
}

/// Each of [`WEIGHT_FILES`] must be given before the coach is asked anything.
#[cfg(target_family = "wasm")]
pub fn set_weights(name: String, bytes: Vec<u8>) {
    GIVEN.lock().push((name, bytes.leak()));
}
