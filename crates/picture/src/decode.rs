//! From a file's bytes to pixels. The size is checked in the header, before anything is allocated.

use std::{fmt::Display, io::Cursor};

use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

use crate::{
    Error, Picture,
    limits::{MAX_BYTES, MAX_PIXELS},
};

/// A larger picture is shrunk as soon as it is decoded. A 4K screen is not.
const KEPT_PIXELS: usize = 9_000_000;
/// What a decoder may spend beside the pixels, such as on a colour profile.
const METADATA_BYTES: usize = 16 << 20;

type Decoder = fn(&[u8]) -> Result<Picture, Error>;

fn decoder_for(file: &[u8]) -> Option<Decoder> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => Some(png),
        [0xff, 0xd8, 0xff, ..] => Some(jpeg),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(webp),
        _ => None,
    }
}

/// Whether a file starts as a PNG, JPEG or WebP does.
pub fn is_picture(file: &[u8]) -> bool {
    decoder_for(file).is_some()
}

pub fn decode(file: &[u8]) -> Result<Picture, Error> {
    let decoder = decoder_for(file).ok_or(Error::Format)?;
    if file.len() > MAX_BYTES { Err(Error::TooLarge) } else { decoder(file) }
}

fn damaged(why: impl Display) -> Error {
    Error::Damaged(why.to_string().trim().to_owned())
}

fn checked_size(width: u32, height: u32) -> Result<(usize, usize), Error> {
    match u64::from(width) * u64::from(height) {
        0 => Err(damaged("it has no pixels")),
        pixels if pixels > MAX_PIXELS as u64 => Err(Error::TooLarge),
        _ => Ok((width as usize, height as usize)),
    }
}

fn png(file: &[u8]) -> Result<Picture, Error> {
    let limits = png::Limits { bytes: METADATA_BYTES };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(file), limits);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    checked_size(header.width, header.height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or(Error::TooLarge)?];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    from_samples(checked_size(frame.width, frame.height)?, &samples[..frame.buffer_size()])
}

fn jpeg(file: &[u8]) -> Result<Picture, Error> {
    // Outside strict mode, the missing end of a file is drawn in grey, and would be read as that.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    let header = decoder.info().ok_or_else(|| damaged("it has no header"))?;
    let size = checked_size(header.width.into(), header.height.into())?;
    from_samples(size, &decoder.decode().map_err(damaged)?)
}

fn webp(file: &[u8]) -> Result<Picture, Error> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file)).map_err(damaged)?;
    decoder.set_memory_limit(METADATA_BYTES);
    let (width, height) = decoder.dimensions();
    let size = checked_size(width, height)?;
    // The decoder allocates a lossy frame by that frame's own size, before it compares the two.
    for chunk in file.windows(18) {
        if let [b'V', b'P', b'8', b' ', .., 0x9d, 0x01, 0x2a, a, b, c, d] = *chunk {
            let side = |bytes| u32::from(u16::from_le_bytes(bytes) & 0x3fff);
            checked_size(side([a, b]), side([c, d]))?;
        }
    }
    let mut samples = vec![0; decoder.output_buffer_size().ok_or(Error::TooLarge)?];
    decoder.read_image(&mut samples).map_err(damaged)?;
    from_samples(size, &samples)
}

/// Takes grey or RGB samples, with or without alpha. What is transparent is laid on white.
fn from_samples((width, height): (usize, usize), samples: &[u8]) -> Result<Picture, Error> {
    let channels = samples.len() / (width * height);
    if !(1..=4).contains(&channels) {
        return Err(damaged("its pixels do not fill it"));
    }
    let on_white =
        |value: u8, alpha: u8| 255 - (u32::from(255 - value) * u32::from(alpha) / 255) as u8;
    let pixel = |x: usize, y: usize| match samples[(y * width + x) * channels..][..channels] {
        [r, g, b] => [r, g, b],
        [r, g, b, alpha] => [r, g, b].map(|value| on_white(value, alpha)),
        [grey, alpha] => [on_white(grey, alpha); 3],
        ref grey => [grey[0]; 3],
    };
    let factor = Picture::factor_to_fit(width * height, KEPT_PIXELS);
    Ok(Picture::averaged(width, height, factor, pixel))
}
