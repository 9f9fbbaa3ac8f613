//! The page's colours, read from its stylesheet so that they are written once.

use tilefold_protocol::Theme;

pub type Rgb = [u8; 3];

const STYLESHEET: &str = include_str!("../../../../ui/css/colours.css");

/// Where the rules of the original's colours begin. They come last.
const ORIGINAL: &str = ":root[data-theme=\"original\"]";

fn rules(theme: Theme) -> &'static str {
    let (light, original) = STYLESHEET.split_once(ORIGINAL).unwrap_or_default();
    if theme == Theme::Original { original } else { light }
}

/// The colour of a custom property, such as `--page`.
pub fn colour(theme: Theme, property: &str) -> Rgb {
    first(rules(theme), property).expect("colours.css defines every colour that is drawn")
}

/// A tile's face and its digits.
pub fn tile_colours(theme: Theme, exponent: u8) -> (Rgb, Rgb) {
    let rule = |selector: &str| Some(rules(theme).split_once(selector)?.1.split_once('}')?.0);
    let rules = [rule(&format!("[data-exp=\"{exponent}\"]")), rule("[data-exp]")];
    let colour = |property| {
        let found = rules.iter().find_map(|&rule| first(rule?, property));
        found.expect("colours.css has a rule for any tile")
    };
    (colour("--face"), colour("--ink"))
}

/// The first colour that `css` gives to `property`.
fn first(css: &str, property: &str) -> Option<Rgb> {
    let (_, hex) = css.split_once(&format!("{property}:"))?.1.split_once('#')?;
    let [_, rgb @ ..] = u32::from_str_radix(hex.get(..6)?, 16).ok()?.to_be_bytes();
    Some(rgb)
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share).round() as u8)
}
