//! The store's one use of bincode. A stored value is its bincode and then a CRC-32 of that.

use serde::{Serialize, de::DeserializeOwned};

/// The version of everything stored: the data folder, sled's keys, and backups.
pub const FORMAT: u32 = 3;

/// Bounds what a length in damaged bytes can make bincode allocate.
const LIMIT: usize = 256 << 20;

pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("stored values are plain data");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The bytes before the checksum, if they match it.
pub fn checked(sealed: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = sealed.split_last_chunk()?;
    (crc32fast::hash(bytes) == u32::from_le_bytes(*checksum)).then_some(bytes)
}

/// `None` if the bytes are not exactly what [`seal`] makes of a `T`.
pub fn unseal<T: DeserializeOwned>(sealed: &[u8]) -> Option<T> {
    let bytes = checked(sealed)?;
    let config = bincode::config::standard().with_limit::<LIMIT>();
    let (value, length) = bincode::serde::decode_from_slice(bytes, config).ok()?;
    (length == bytes.len()).then_some(value)
}
