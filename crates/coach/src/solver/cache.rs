//! Finished tables on disk. A file is [`MAGIC`], the number of layers, and then each layer as its
//! sum, the lengths of its keys and of its values in bytes, its CRC-32, its keys and its values, all in little-endian.

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use atomic_write_file::AtomicWriteFile;
use parking_lot::Mutex;

use super::{
    keys::Keys,
    layers::{Layer, Table},
};

/// Its number rises whenever a table would mean anything else. Older files are then solved again.
const MAGIC: &[u8; 16] = b"tilefold table 2";

const EXTENSION: &str = "table";

/// The files that were used longest ago are deleted to keep within this.
const MAX_BYTES: u64 = 2 << 30;

static FOLDER: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Has the solver keep its larger tables in this folder, which it makes when it needs to.
pub fn set_cache_folder(folder: impl Into<PathBuf>) {
    *FOLDER.lock() = Some(folder.into());
}

fn path(name: &str) -> io::Result<PathBuf> {
    let folder = FOLDER.lock().clone().ok_or(io::ErrorKind::NotFound)?;
    Ok(folder.join(name).with_extension(EXTENSION))
}

/// A layer's checksum also covers the table's name and the number of layers, so that no part of a
/// file can change unnoticed.
fn checksum(name: &str, header: [u32; 3], entries: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in [name.as_bytes(), header.map(u32::to_le_bytes).as_flattened(), entries] {
        hasher.update(part);
    }
    hasher.finalize()
}

fn take<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// The size of a table's file, which is about what the table takes in memory; 0 if there is none.
pub fn bytes(name: &str) -> usize {
    path(name).and_then(fs::metadata).map_or(0, |file| file.len() as usize)
}

/// A damaged file is an error like a missing one.
pub fn read(name: &str) -> io::Result<Table> {
    let (mut file, mut table) = (BufReader::new(File::open(path(name)?)?), Table::default());
    if take(&mut file)? != *MAGIC {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let (layers, mut bytes) = (u32::from_le_bytes(take(&mut file)?), Vec::new());
    for _ in 0..layers {
        let [sum, keys, values, crc] =
            [take(&mut file)?, take(&mut file)?, take(&mut file)?, take(&mut file)?]
                .map(u32::from_le_bytes);
        bytes.clear();
        file.by_ref().take(u64::from(keys) + u64::from(values)).read_to_end(&mut bytes)?;
        if checksum(name, [layers, sum, keys], &bytes) != crc {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let (keys, values) =
            bytes.split_at_checked(keys as usize).ok_or(io::ErrorKind::InvalidData)?;
        let values = values.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        table.0.insert(sum, Layer { keys: Keys::from_bytes(keys), values });
    }
    // Marks the file as recently used, for `trim`. That fails in a read-only folder, which is fine.
    let _ = file.get_ref().set_modified(SystemTime::now());
    Ok(table)
}

pub fn write(name: &str, table: &Table) -> io::Result<()> {
    let path = path(name)?;
    let folder = path.parent().expect("it is in the cache's folder");
    fs::create_dir_all(folder)?;
    let (mut file, layers) = (BufWriter::new(AtomicWriteFile::open(&path)?), table.0.len() as u32);
    file.write_all(&[&MAGIC[..], &layers.to_le_bytes()].concat())?;
    for (&sum, Layer { keys, values }) in &table.0 {
        let (mut bytes, keys) = (keys.as_bytes().to_vec(), keys.as_bytes().len() as u32);
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        let header =
            [sum, keys, 2 * values.len() as u32, checksum(name, [layers, sum, keys], &bytes)];
        file.write_all(header.map(u32::to_le_bytes).as_flattened())?;
        file.write_all(&bytes)?;
    }
    file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?;
    trim(folder, MAX_BYTES)
}

fn trim(folder: &Path, most: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == EXTENSION) {
            let metadata = path.metadata()?;
            files.push((metadata.modified()?, metadata.len(), path));
        }
    }
    files.sort();
    let mut total = 0;
    for (_, bytes, path) in files.into_iter().rev() {
        total += bytes;
        if total > most {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_tables_that_were_used_longest_ago_make_room() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in
            [("new.table", 1), ("old.table", 3), ("newer.table", 0), ("notes.txt", 9)]
        {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age * 60)).unwrap();
        }
        trim(folder.path(), 250).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
        assert!(!folder.path().join("old.table").exists());
    }
}
