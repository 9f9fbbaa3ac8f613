//! Writing a file so that it is either whole or absent.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Usual,
    /// Readable only by its user.
    Private,
}

/// A file that takes its name when it is finished. If it is dropped before, nothing is left.
pub struct Draft {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
    overwrite: bool,
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Draft {
    /// Fails with [`io::ErrorKind::AlreadyExists`] if there is a file and `overwrite` is false.
    pub fn new(path: &Path, overwrite: bool, visibility: Visibility) -> io::Result<Draft> {
        if !overwrite && path.symlink_metadata().is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(".tilefold-");
        if visibility == Visibility::Usual {
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        // The error would name the temporary file, which the user never asked for.
        let file = builder.tempfile_in(folder_of(path)).map_err(|e| e.kind())?;
        Ok(Draft { file: BufWriter::new(file), path: path.to_owned(), overwrite })
    }

    pub fn finish(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        file.as_file().sync_all()?;
        if self.overwrite { file.persist(&self.path) } else { file.persist_noclobber(&self.path) }?;
        // The name is durable once its folder is. Not every system can sync one, and the file is whole.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
