//! The connection string. The driver reads most of it, but knows nothing of certificates.

use std::{error::Error as _, net::IpAddr};

use percent_encoding::percent_decode_str;
use tilefold_store::{Error, Result};
use tokio_postgres::{
    Config,
    config::{Host, SslMode},
};

pub struct Options {
    pub config: Config,
    /// Whether the certificate must be for the host's name.
    pub verify_host: bool,
    /// A file of the authorities to trust, in place of the system's.
    pub root_certificates: Option<String>,
}

/// Takes a URL, or libpq's `host=… user=…`.
pub fn parse(text: &str) -> Result<Options> {
    let is_url = text.starts_with("postgres://") || text.starts_with("postgresql://");
    // A password may hold a question mark.
    let hosts = text.find('@').unwrap_or(0);
    let query = text[hosts..].find('?').map_or(text.len(), |at| hosts + at + 1);
    let ((address, pairs), separator) =
        if is_url { (text.split_at(query), "&") } else { (("", text), " ") };

    let (mut mode, mut root_certificates, mut rest) = (None, None, Vec::new());
    for pair in pairs.split(separator) {
        let value = |value: &str| match is_url {
            true => percent_decode_str(value).decode_utf8_lossy().into_owned(),
            false => value.trim_matches('\'').to_owned(),
        };
        match pair.split_once('=') {
            Some(("sslmode", text)) => mode = Some(value(text)),
            Some(("sslrootcert", text)) => root_certificates = Some(value(text)),
            _ => rest.push(pair),
        }
    }
    let mut config: Config =
        format!("{address}{}", rest.join(separator)).parse().map_err(refusal)?;
    match mode.as_deref() {
        Some("require" | "verify-ca" | "verify-full") => config.ssl_mode(SslMode::Require),
        Some("prefer") => config.ssl_mode(SslMode::Prefer),
        None if root_certificates.is_some() => config.ssl_mode(SslMode::Require),
        // The driver has read a spelling that is not looked for above, such as `sslmode = require`.
        None if config.get_ssl_mode() != SslMode::Prefer => &mut config,
        // libpq's default, `prefer`, would let anyone on the way turn the encryption off.
        None if !stays_on_this_machine(&config) => config.ssl_mode(SslMode::Require),
        None | Some("disable") => config.ssl_mode(SslMode::Disable),
        Some(other) => {
            return Err(Error::Failed(format!(
                "sslmode={other} is not supported: use disable, prefer, require, verify-ca or verify-full"
            )));
        }
    };
    Ok(Options {
        config,
        verify_host: mode.as_deref() != Some("verify-ca"),
        root_certificates: root_certificates.filter(|file| file != "system"),
    })
}

/// Whether every host is a socket or a loopback address. `hostaddr` comes before a host's name.
fn stays_on_this_machine(config: &Config) -> bool {
    let is_local = |host: &Host| match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    match config.get_hostaddrs() {
        [] => config.get_hosts().iter().all(is_local),
        addresses => addresses.iter().all(IpAddr::is_loopback),
    }
}

/// The driver's own message may quote a part of the password, so only an option's name is passed on.
fn refusal(error: tokio_postgres::Error) -> Error {
    let cause = error.source().map(ToString::to_string).unwrap_or_default();
    let is_name = |name: &&str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    Error::Failed(match cause.split('`').nth(1).filter(is_name) {
        Some(name) if cause.starts_with("unknown option") => {
            format!("the PostgreSQL option {name} is not supported")
        }
        Some(name) if cause.starts_with("invalid value") => {
            format!("the value of the PostgreSQL option {name} is not supported")
        }
        _ => "the PostgreSQL URL should look like postgres://USER:PASSWORD@HOST/DATABASE".into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_host_gets_tls_unless_that_is_turned_off() {
        for (url, mode) in [
            ("postgres://me@db.example/games", SslMode::Require),
            ("postgres://me@localhost,db.example/games", SslMode::Require),
            ("host=localhost hostaddr=192.0.2.1", SslMode::Require),
            ("postgres://me@db.example/games?sslmode=disable", SslMode::Disable),
            ("postgres://me@localhost/games", SslMode::Disable),
            ("postgres://me@[::1]/games", SslMode::Disable),
            ("host=127.0.0.1 user=me", SslMode::Disable),
            #[cfg(unix)]
            ("host=/run/postgresql user=me", SslMode::Disable),
        ] {
            assert_eq!(parse(url).unwrap().config.get_ssl_mode(), mode, "{url}");
        }
    }
}
