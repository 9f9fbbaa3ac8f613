//! The page's colours, read from its stylesheet so that they are written once.

pub type Rgb = [u8; 3];

const STYLESHEET: &str = include_str!("../../../ui/css/colours.css");

/// The first colour of `property` in `css`, which is the light theme's.
fn first(css: &str, property: &str) -> Rgb {
    let find = || {
        let (_, hex) = css.split_once(&format!("{property}:"))?.1.split_once('#')?;
        let [_, rgb @ ..] = u32::from_str_radix(hex.get(..6)?, 16).ok()?.to_be_bytes();
        Some(rgb)
    };
    find().expect("colours.css defines every colour that is drawn")
}

pub fn theme(property: &str) -> Rgb {
    first(STYLESHEET, property)
}

/// A tile's face and its digits.
pub fn tile_colours(exponent: u8) -> (Rgb, Rgb) {
    let own = STYLESHEET.split_once(&format!("[data-exp=\"{exponent}\"]"));
    let (_, rule) = own.or_else(|| STYLESHEET.split_once("[data-exp]")).unwrap_or_default();
    (first(rule, "--face"), first(rule, "--ink"))
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share).round() as u8)
}
