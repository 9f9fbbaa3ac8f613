//! Writing a file so that it is either whole or absent.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Usual,
    /// Readable only by its user.
    Private,
}

/// A file that takes its name when it is finished. If it is dropped before, nothing is left.
pub struct Draft {
    file: BufWriter<AtomicWriteFile>,
    path: PathBuf,
    overwrite: bool,
}

fn check_free(path: &Path, overwrite: bool) -> io::Result<()> {
    if !overwrite && path.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(())
}

impl Draft {
    /// Fails with [`io::ErrorKind::AlreadyExists`] if there is a file and `overwrite` is false.
    #[cfg_attr(not(unix), allow(unused_mut, unused_variables))]
    pub fn new(path: &Path, overwrite: bool, visibility: Visibility) -> io::Result<Draft> {
        check_free(path, overwrite)?;
        let mut options = AtomicWriteFile::options();
        #[cfg(unix)]
        if visibility == Visibility::Private {
            atomic_write_file::unix::OpenOptionsExt::preserve_mode(&mut options, false);
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        Ok(Draft { file: BufWriter::new(options.open(path)?), path: path.to_owned(), overwrite })
    }

    pub fn finish(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        file.sync_all()?;
        check_free(&self.path, self.overwrite)?;
        file.commit()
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
