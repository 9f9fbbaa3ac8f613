//! The CPU seconds that processes have used, by the kernel's exact clocks.

use anyhow::Result;

#[cfg(target_os = "linux")]
pub fn of_process(pid: u32) -> Result<f64> {
    let clock = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(pid.try_into()?))?;
    Ok(std::time::Duration::from(clock.now()?).as_secs_f64())
}

/// Of this process's children that have ended.
#[cfg(target_os = "linux")]
pub fn of_children() -> Result<f64> {
    use nix::sys::{
        resource::{UsageWho, getrusage},
        time::TimeValLike,
    };
    let used = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((used.user_time() + used.system_time()).num_microseconds() as f64 / 1e6)
}

#[cfg(not(target_os = "linux"))]
pub fn of_process(_pid: u32) -> Result<f64> {
    of_children()
}

#[cfg(not(target_os = "linux"))]
pub fn of_children() -> Result<f64> {
    anyhow::bail!("the benchmarks need Linux")
}
