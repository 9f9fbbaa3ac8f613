//! Has `ffmpeg` encode frames as an MP4. Its command line holds only constants and the frames'
//! measures: whatever a user wrote reaches it as pixels.

use std::{
    fs::{self, File},
    io::{self, Write},
    process::{Child, Command, Stdio},
    sync::atomic::{AtomicBool, Ordering},
};

use tempfile::TempDir;
use tilefold_protocol::{Code, Reason, Refusal};

use crate::draw::Clip;

/// The most bits a second, which keeps 20 seconds under 3 MB. [`ENCODING`] has it too.
pub const MAX_BITRATE: f64 = 1_100_000.0;

/// H.264 in `yuv420p` with the index at the front is what players and chats take. The colours are
/// tagged, or each player would guess.
const ENCODING: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc bt709 \
    -c:v libx264 -preset veryfast -crf 23 -maxrate 1100k -bufsize 1100k -threads 2 \
    -movflags +faststart";

const CLIP: &str = "clip.mp4";
const LOG: &str = "log";

fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error"]);
    // CREATE_NO_WINDOW: the desktop app has no console for it to share.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    command
}

/// Only a yes is remembered, so that installing it needs no restart.
pub fn check() -> Result<(), Refusal> {
    static FOUND: AtomicBool = AtomicBool::new(false);
    if FOUND.load(Ordering::Relaxed) {
        return Ok(());
    }
    let why = match command().arg("-encoders").stdin(Stdio::null()).output() {
        Ok(list) if String::from_utf8_lossy(&list.stdout).contains(" libx264 ") => {
            FOUND.store(true, Ordering::Relaxed);
            return Ok(());
        }
        Ok(_) => "the ffmpeg here lacks libx264".into(),
        Err(why) if why.kind() == io::ErrorKind::NotFound => "it is not installed".into(),
        Err(why) => format!("it cannot be run: {why}"),
    };
    let message = format!("an MP4 needs ffmpeg, and {why}. Install it, or make a GIF with --slide");
    Err(Code::CannotExport.because(message).with(Reason::NoFfmpeg))
}

/// Dropping it ends the process and removes its files.
pub struct Encoder {
    child: Child,
    /// The index can only be moved to the front of a file, not of a pipe.
    folder: TempDir,
}

impl Encoder {
    pub fn start(clip: &Clip) -> io::Result<Encoder> {
        let folder = TempDir::with_prefix("tilefold-clip-")?;
        let (size, rate) = (format!("{}x{}", clip.width, clip.height()), clip.rate.to_string());
        let child = command()
            .args(["-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", &size])
            .args(["-framerate", &rate, "-i", "pipe:0"])
            .args(ENCODING.split(' '))
            .arg(CLIP)
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(folder.path().join(LOG))?)
            .spawn()?;
        Ok(Encoder { child, folder })
    }

    pub fn add(&mut self, frame: &[u8]) -> io::Result<()> {
        let written = self.child.stdin.as_mut().map_or(Ok(()), |input| input.write_all(frame));
        // If it has stopped reading, its own last words say why.
        written.or_else(|error| self.wait().and(Err(error)))
    }

    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.wait()?;
        io::copy(&mut File::open(self.folder.path().join(CLIP))?, out).map(drop)
    }

    fn wait(&mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let log = fs::read_to_string(self.folder.path().join(LOG)).unwrap_or_default();
        let words = log.lines().next().map_or(status.to_string(), String::from);
        Err(io::Error::other(format!("ffmpeg failed: {words}")))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // Neither can fail, unless the process has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
