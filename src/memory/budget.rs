//! The limit on a universe's storage.

use std::sync::LazyLock;

use crate::error::{Error, Result};

/// A share of the bytes that a universe may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Budget {
    share: u64,
    /// The limit as the user set it, which is the figure that an error should quote.
    whole: u64,
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self::new(u64::MAX);

    pub(crate) const fn new(bytes: u64) -> Self {
        Self { share: bytes, whole: bytes }
    }

    /// Half of what the machine or its container has.
    pub(crate) fn for_this_machine() -> Self {
        const IF_UNKNOWN: u64 = 4 << 30;
        static INSTALLED: LazyLock<Option<u64>> = LazyLock::new(installed_memory);
        Self::new(INSTALLED.unwrap_or(IF_UNKNOWN) / 2)
    }

    pub(crate) fn bytes(self) -> u64 {
        self.share
    }

    /// What is left once `bytes` are spent elsewhere.
    pub(crate) fn less(self, bytes: u64) -> Self {
        Self { share: self.share.saturating_sub(bytes), ..self }
    }

    pub(crate) fn divided_by(self, parts: u64) -> Self {
        Self { share: self.share / parts, ..self }
    }

    pub(crate) fn check(self, bytes: u64) -> Result<()> {
        if bytes <= self.share { Ok(()) } else { Err(self.exceeded()) }
    }

    pub(crate) fn exceeded(self) -> Error {
        Error::OutOfMemory { budget: self.whole }
    }
}

#[cfg(target_os = "linux")]
fn installed_memory() -> Option<u64> {
    use std::fs::read_to_string;
    use std::path::Path;

    let info = read_to_string("/proc/meminfo").ok()?;
    let kibibytes = info.strip_prefix("MemTotal:")?.split_whitespace().next()?;
    let mut least = kibibytes.parse::<u64>().ok()? * 1024;

    // A control group is bound by the limits of all its ancestors too.
    for line in read_to_string("/proc/self/cgroup").unwrap_or_default().lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for ancestor in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit = read_to_string(Path::new(root).join(ancestor).join(file));
            least = least.min(limit.ok().and_then(|n| n.trim().parse().ok()).unwrap_or(least));
        }
    }
    Some(least)
}

#[cfg(not(target_os = "linux"))]
fn installed_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}
