//! The name under which this machine's system answers on the local network (mDNS).

use std::{env, fs, path::Path, process::Command};

/// Such as `study.local`. Unlike an address, it outlives a new DHCP lease.
pub fn network_name() -> Option<String> {
    let host = if cfg!(target_os = "macos") {
        let scutil = Command::new("/usr/sbin/scutil").args(["--get", "LocalHostName"]).output();
        String::from_utf8(scutil.ok()?.stdout).ok()?
    } else if cfg!(windows) {
        // A longer name is cut to 15 characters here, and the system answers only to the whole.
        env::var("COMPUTERNAME").ok().filter(|name| name.len() < 15)?
    } else {
        // Without Avahi, nothing answers for the name.
        Path::new("/run/avahi-daemon/pid").exists().then_some(())?;
        fs::read_to_string("/proc/sys/kernel/hostname").ok()?
    };
    local_name(&host)
}

fn local_name(host: &str) -> Option<String> {
    let label = host.trim().split('.').next()?.to_ascii_lowercase();
    let is_label = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_label && !matches!(label.as_str(), "" | "localhost")).then(|| format!("{label}.local"))
}

#[cfg(test)]
mod tests {
    use super::local_name;

    #[test]
    fn only_a_name_that_fits_into_a_link_is_used() {
        assert_eq!(local_name("Study-PC.example.org\n").as_deref(), Some("study-pc.local"));
        assert_eq!(["", "localhost", "my pc", "书房"].map(local_name), [None, None, None, None]);
    }
}
