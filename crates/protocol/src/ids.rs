//! The names of games, players and connections. Randomness comes from the operating system,
//! because the game's own generator can be predicted.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};
use sha2::{Digest, Sha256};

use crate::{Code, Reason, Refusal};

/// Without the letters that are misread, and safe in a URL, a file name and a command line.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Long enough not to be guessed, and short enough for a header and a cookie.
const KEY_CHARS: RangeInclusive<usize> = 16..=128;

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random numbers");
    bytes
}

pub fn random_u64() -> u64 {
    u64::from_le_bytes(random())
}

fn spell<const N: usize>(bytes: [u8; N]) -> [u8; N] {
    bytes.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()])
}

/// Names a game or a channel: 20 characters, 100 bits, so it cannot be guessed.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct Id([u8; 20]);

impl Id {
    pub fn random() -> Id {
        Id(spell(random()))
    }

    /// An id that is always the same for this content, and is no secret.
    pub fn of(content: &[u8]) -> Id {
        Owner([0; 32]).derive(content)
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("an id is ASCII")
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Id {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Id, Refusal> {
        let bytes = <[u8; 20]>::try_from(text.as_bytes()).ok();
        bytes.filter(|bytes| bytes.iter().all(|byte| ALPHABET.contains(byte))).map(Id).ok_or_else(
            || {
                Code::NotFound
                    .because("no game has that id: an id is 20 letters and digits")
                    .with(Reason::NoGame)
            },
        )
    }
}

/// A player's secret. It has no `Display`, and its `Debug` hides it, so no log can show it.
#[derive(Clone, PartialEq, Eq, serde::Serialize, DeserializeFromStr)]
pub struct Key(String);

impl Key {
    pub fn random() -> Key {
        Key(spell(random::<32>()).map(char::from).iter().collect())
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn owner(&self) -> Owner {
        Owner(Sha256::digest(&self.0).into())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Key(hidden)")
    }
}

impl FromStr for Key {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Key, Refusal> {
        let (min, max) = KEY_CHARS.into_inner();
        if KEY_CHARS.contains(&text.chars().count()) {
            return Ok(Key(text.to_owned()));
        }
        let refusal = Code::NoKey.because(format!("a key has {min} to {max} characters"));
        Err(refusal.with(Reason::BadKey { min, max }))
    }
}

/// Whom a game or a record belongs to: the SHA-256 of a key, which is all that the server keeps of
/// that key. A player has the owners of all keys that were ever paired with theirs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Owner(pub [u8; 32]);

impl Owner {
    /// The id in the link that follows whichever game this player is playing.
    pub fn channel(&self) -> Id {
        self.derive(b"channel")
    }

    /// The group that has this player's drills and puzzles.
    pub fn study(&self) -> Id {
        self.derive(b"study")
    }

    /// Another owner, that no key has: a key is UTF-8, in which the byte 0xFF never occurs.
    pub fn keyless(&self, purpose: &[u8]) -> Owner {
        Owner(Sha256::digest([&[0xff], &self.0[..], purpose].concat()).into())
    }

    /// An id that is always the same for this owner and content, and that others cannot work out.
    pub fn derive(&self, content: &[u8]) -> Id {
        let hash = Sha256::new().chain_update(self.0).chain_update(content).finalize();
        Id(spell(std::array::from_fn(|i| hash[i])))
    }
}

/// Tells one page load or process from another with the same key.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, DeserializeFromStr)]
pub struct ClientName(String);

impl ClientName {
    pub fn random() -> ClientName {
        ClientName(Id::random().to_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ClientName {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<ClientName, Refusal> {
        if (1..=64).contains(&text.chars().count()) {
            Ok(ClientName(text.to_owned()))
        } else {
            Err(Code::BadMessage.because("a client name has 1 to 64 characters"))
        }
    }
}
