//! The links that the page gives out.

use std::str::FromStr;

use tilefold_protocol::Id;
use url::Url;

use crate::Error;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub server: Url,
    pub target: Target,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Game(Id),
    /// Whichever game a player is playing.
    Channel(Id),
}

/// A link to a race.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RaceLink {
    pub server: Url,
    pub race: Id,
}

/// A link's server, and what `target` makes of the parts of its route.
fn parse<T>(text: &str, target: impl Fn(&[&str]) -> Result<T, Error>) -> Result<(Url, T), Error> {
    let url = Url::parse(text.trim()).map_err(|_| Error::Link)?;
    let scheme = match url.scheme() {
        "http" | "ws" => "http",
        "https" | "wss" => "https",
        _ => return Err(Error::Link),
    };
    let route: Vec<&str> = url.fragment().unwrap_or(url.path()).split(['/', '?']).collect();
    let server =
        Url::parse(&format!("{scheme}://{}/", url.authority())).map_err(|_| Error::Link)?;
    Ok((server, target(&route)?))
}

impl FromStr for Link {
    type Err = Error;

    /// Takes a page's address, or a game's address in the API.
    fn from_str(text: &str) -> Result<Link, Error> {
        let (server, target) = parse(text, |route| match route {
            ["", "g", id, ..] | ["", "api", "games", id, ..] => Ok(Target::Game(id.parse()?)),
            ["", "p", id, ..] => Ok(Target::Channel(id.parse()?)),
            _ => Err(Error::Link),
        })?;
        Ok(Link { server, target })
    }
}

impl FromStr for RaceLink {
    type Err = Error;

    /// Takes a page's address, or a race's address in the API.
    fn from_str(text: &str) -> Result<RaceLink, Error> {
        let (server, race) = parse(text, |route| match route {
            ["", "r", id, ..] | ["", "api", "races", id, ..] => Ok(id.parse()?),
            _ => Err(Error::Link),
        })?;
        Ok(RaceLink { server, race })
    }
}
