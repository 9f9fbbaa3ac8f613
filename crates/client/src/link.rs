//! The links that the page gives out.

use std::str::FromStr;

use tilefold_protocol::Id;
use url::Url;

use crate::error::Error;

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
    Race(Id),
}

impl FromStr for Link {
    type Err = Error;

    /// Takes a page's address, or a game's or a race's address in the API.
    fn from_str(text: &str) -> Result<Link, Error> {
        let url = Url::parse(text.trim()).map_err(|_| Error::Link)?;
        let scheme = match url.scheme() {
            "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => return Err(Error::Link),
        };
        let route: Vec<&str> = url.fragment().unwrap_or(url.path()).split(['/', '?']).collect();
        let server =
            Url::parse(&format!("{scheme}://{}/", url.authority())).map_err(|_| Error::Link)?;
        let target = match route[..] {
            ["", "g", id, ..] | ["", "api", "games", id, ..] => Target::Game(id.parse()?),
            ["", "p", id, ..] => Target::Channel(id.parse()?),
            ["", "r", id, ..] | ["", "api", "races", id, ..] => Target::Race(id.parse()?),
            _ => return Err(Error::Link),
        };
        Ok(Link { server, target })
    }
}
