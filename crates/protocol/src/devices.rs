//! HTTP bodies about a player's devices. A device is one key of a player.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::Name;

use crate::ids::Id;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DeviceInfo {
    /// It is not the key, and tells nothing of the key.
    pub id: Id,
    /// Such as "Firefox on Android". It may hold any character.
    pub name: String,
    /// To within ten minutes.
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub last_seen: Timestamp,
    /// Whether it is the device that asks.
    pub this: bool,
    /// Whether it is the local key, which no device can remove.
    pub local: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DeviceList {
    /// The one that asks, and then the others by their last visit.
    pub devices: Vec<DeviceInfo>,
}

/// A code that works once, and is no key.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pairing {
    pub code: Id,
    /// The page that uses the code, for the new device to open.
    pub link: String,
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub expires_at: Timestamp,
}

/// Whose library a code leads to.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PairingOffer {
    /// The name of the device that made the code.
    pub device: String,
    pub games: usize,
    /// Whether the caller's key is one of that player's already.
    pub mine: bool,
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub expires_at: Timestamp,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NewDevice {
    /// Without it, the device is named after its browser and system.
    pub name: Option<Name>,
}
