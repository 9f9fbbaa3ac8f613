//! An archive's limits hold whatever it declares.

use std::io::{Cursor, Write};

use tilefold_archive::{Archive, Error, MAX_FILE_BYTES, MAX_FILES, is_archive};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

fn packed(method: CompressionMethod, files: &[(impl AsRef<str>, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default().compression_method(method))
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites a field in each record of the directory.
fn with_field(mut file: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    for at in Vec::from_iter((0..file.len()).filter(|&at| file[at..].starts_with(b"PK\x01\x02"))) {
        file[at + offset..][..value.len()].copy_from_slice(value);
    }
    file
}

fn declaring(file: Vec<u8>, size: u64) -> Vec<u8> {
    with_field(file, 24, &(size as u32).to_le_bytes())
}

#[test]
fn files_come_out_by_name_without_the_hidden_ones() {
    let files: [(_, &[u8]); 4] =
        [("old/b", b"two"), ("__MACOSX/old/b", b""), (".DS_Store", b""), ("./a", b"one")];
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        let file = packed(method, &files);
        assert!(is_archive(&file));
        let mut archive = Archive::open(file).unwrap();
        let read = archive
            .entries()
            .to_vec()
            .into_iter()
            .map(|entry| (entry.name, archive.read(entry.index).unwrap()));
        assert_eq!(
            Vec::from_iter(read),
            [("./a".into(), b"one".into()), ("old/b".into(), b"two".into())]
        );
    }
}

#[test]
fn too_many_files_or_bytes_are_refused_before_any_is_unpacked() {
    let of = |count: usize| {
        packed(
            CompressionMethod::Stored,
            &Vec::from_iter((0..count).map(|n| (n.to_string(), &b""[..]))),
        )
    };
    for file in
        [of(MAX_FILES + 1), declaring(of(1), MAX_FILE_BYTES + 1), declaring(of(9), MAX_FILE_BYTES)]
    {
        assert_eq!(Archive::open(file).err(), Some(Error::TooLarge));
    }
}

#[test]
fn a_file_is_not_unpacked_past_the_size_that_it_declares() {
    let file =
        declaring(packed(CompressionMethod::Deflated, &[("zeros", &vec![0; 1 << 20][..])]), 10);
    assert!(matches!(Archive::open(file).unwrap().read(0), Err(Error::Damaged(_))));
}

#[test]
fn a_cut_off_archive_a_password_and_another_compression_are_each_named() {
    let file = packed(CompressionMethod::Stored, &[("a", &b"one"[..])]);
    assert!(matches!(Archive::open(file[..file.len() - 30].into()), Err(Error::Damaged(_))));
    let (flags, method) = (8, 10);
    for file in [with_field(file.clone(), flags, &[1]), with_field(file, method, &[12])] {
        assert_eq!(
            Archive::open(file).and_then(|mut archive| archive.read(0)),
            Err(Error::Unsupported)
        );
    }
}
