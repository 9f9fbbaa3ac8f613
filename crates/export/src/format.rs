//! The formats that a game can be exported in.

use std::str::FromStr;

use tilefold_protocol::{Code, ExportOptions, Refusal};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Tfold,
    Verse,
    Mp4,
    Gif,
    Png,
    Html,
}

impl FromStr for Format {
    type Err = Refusal;

    /// From a file name's extension.
    fn from_str(extension: &str) -> Result<Format, Refusal> {
        match &*extension.to_ascii_lowercase() {
            "json" => Ok(Format::Json),
            "tfold" => Ok(Format::Tfold),
            "vrs" => Ok(Format::Verse),
            "gif" => Ok(Format::Gif),
            "png" => Ok(Format::Png),
            "html" => Ok(Format::Html),
            "mp4" => Ok(Format::Mp4),
            _ => Err(Code::NotFound
                .because("the name must end in .tfold, .json, .vrs, .mp4, .gif, .png or .html")),
        }
    }
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Format::Json => "application/json",
            Format::Tfold => "application/x-tilefold",
            Format::Verse => "text/plain; charset=iso-8859-1",
            Format::Mp4 => "video/mp4",
            Format::Gif => "image/gif",
            Format::Png => "image/png",
            Format::Html => "text/html; charset=utf-8",
        }
    }

    /// Whether this format and these options make a clip, and not a plain GIF or another file.
    pub fn is_clip(self, options: &ExportOptions) -> bool {
        let has_looks = options.slide == Some(true)
            || options.upright == Some(true)
            || options.width.is_some()
            || options.name.is_some()
            || options.arrow.is_some()
            || options.caption.is_some();
        self == Format::Mp4 || (self == Format::Gif && has_looks)
    }

    /// Whether this computer can write the format. It may run `ffmpeg`, so it blocks.
    pub fn check_available(self) -> Result<(), Refusal> {
        #[cfg(not(target_family = "wasm"))]
        if self == Format::Mp4 {
            crate::ffmpeg::Ffmpeg::find()?;
        }
        Ok(())
    }
}
