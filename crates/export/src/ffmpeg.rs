//! Has `ffmpeg` encode frames as an MP4. Its command line holds only constants and the frames'
//! measures: whatever a user wrote reaches it as pixels.

use std::{
    fs::{self, File},
    io::{self, Write},
    process::{Child, Command, Stdio},
    sync::OnceLock,
};

use tempfile::TempDir;
use tilefold_protocol::{Code, Reason, Refusal};

/// The most bits a second, which keeps 20 seconds under 3 MB. [`ENCODING`] has it too.
pub const MAX_BITRATE: f64 = 1_100_000.0;

/// H.264 in `yuv420p` with the index at the front is what players and chats take. The colours are
/// tagged, or each player would guess.
const ENCODING: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc bt709 \
    -maxrate 1100k -bufsize 1100k -threads 2 -movflags +faststart";

/// libx264 is given a quality. The other encoders agree only on a bitrate.
const LIBX264: &str = "libx264";
const QUALITY: &str = "-preset veryfast -crf 23";
const BITRATE: &str = "-b:v 1000k";

/// The PATH of an app that Finder starts lacks the folders of Homebrew and MacPorts.
const PROGRAMS: &[&str] = if cfg!(target_os = "macos") {
    &["ffmpeg", "/opt/homebrew/bin/ffmpeg", "/usr/local/bin/ffmpeg", "/opt/local/bin/ffmpeg"]
} else {
    &["ffmpeg"]
};

const CLIP: &str = "clip.mp4";
const LOG: &str = "log";

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-hide_banner", "-loglevel", "error"]);
    // CREATE_NO_WINDOW: the desktop app has no console for it to share.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    command
}

/// An `ffmpeg` on this computer, and an H.264 encoder that works in it.
pub struct Ffmpeg {
    program: &'static str,
    encoder: String,
}

impl Ffmpeg {
    /// Only success is remembered, so that installing ffmpeg needs no restart.
    pub fn find() -> Result<&'static Ffmpeg, Refusal> {
        static FOUND: OnceLock<Ffmpeg> = OnceLock::new();
        if let Some(found) = FOUND.get() {
            return Ok(found);
        }
        let found = Ffmpeg::among(PROGRAMS).map_err(|why| {
            let message =
                format!("an MP4 needs ffmpeg, and {why}. Install it, or make a GIF with --slide");
            Code::CannotExport.because(message).with(Reason::NoFfmpeg)
        })?;
        Ok(FOUND.get_or_init(|| found))
    }

    fn among(programs: &[&'static str]) -> Result<Ffmpeg, String> {
        let mut why = "it is not installed".into();
        for program in programs {
            match command(program).arg("-encoders").stdin(Stdio::null()).output() {
                Ok(list) => match Ffmpeg::choose(program, &String::from_utf8_lossy(&list.stdout)) {
                    Some(found) => return Ok(found),
                    None => why = "the ffmpeg here has no H.264 encoder that works".into(),
                },
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => why = format!("it cannot be run: {error}"),
            }
        }
        Err(why)
    }

    /// libx264, or else the first H.264 encoder of the list that can encode a frame. Those for
    /// hardware are listed even where the hardware is missing.
    fn choose(program: &'static str, list: &str) -> Option<Ffmpeg> {
        let with = |encoder: &str| Ffmpeg { program, encoder: encoder.into() };
        if list.split_whitespace().any(|word| word == LIBX264) {
            return Some(with(LIBX264));
        }
        let lines = list.lines().filter(|line| line.trim_end().ends_with("(codec h264)"));
        let names = lines.filter_map(|line| line.split_whitespace().nth(1));
        names.map(with).find(|ffmpeg| ffmpeg.try_a_frame().is_ok())
    }

    fn try_a_frame(&self) -> io::Result<()> {
        let mut encoder = self.start(720, 720, 30.0)?;
        encoder.add(&vec![0; 720 * 720 * 4])?;
        encoder.finish(&mut io::sink())
    }

    /// Each frame is then four bytes a pixel: red, green, blue, and one that is not used.
    pub fn start(&self, width: usize, height: usize, rate: f64) -> io::Result<Encoder> {
        let folder = TempDir::with_prefix("tilefold-clip-")?;
        let child = command(self.program)
            .args(["-f", "rawvideo", "-pixel_format", "rgb0"])
            .args(["-video_size", &format!("{width}x{height}"), "-framerate", &rate.to_string()])
            .args(["-i", "pipe:0", "-c:v", &self.encoder])
            .args(if self.encoder == LIBX264 { QUALITY } else { BITRATE }.split(' '))
            .args(ENCODING.split(' '))
            .arg(CLIP)
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(folder.path().join(LOG))?)
            .spawn()?;
        Ok(Encoder { child, folder })
    }
}

/// Dropping it ends the process and removes its files.
pub struct Encoder {
    child: Child,
    /// The index can only be moved to the front of a file, not of a pipe.
    folder: TempDir,
}

impl Encoder {
    pub fn add(&mut self, frame: &[u8]) -> io::Result<()> {
        let written = self.child.stdin.as_mut().map_or(Ok(()), |input| input.write_all(frame));
        // If ffmpeg has stopped reading, its log says why.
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

#[cfg(test)]
mod tests {
    use super::Ffmpeg;

    #[test]
    fn a_later_place_is_tried_when_an_earlier_one_has_no_ffmpeg() {
        assert_eq!(Ffmpeg::among(&["/nowhere/ffmpeg", "ffmpeg"]).unwrap().program, "ffmpeg");
        assert_eq!(Ffmpeg::among(&["/nowhere/ffmpeg"]).err().unwrap(), "it is not installed");
    }
}
