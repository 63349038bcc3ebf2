//! How much memory the machine, its container and the process's own limits allow.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

/// The bytes that can be in use before the system slows or kills the process.
#[cfg(target_os = "linux")]
pub(super) fn installed() -> Option<u64> {
    let read = |path: &std::path::Path| std::fs::read_to_string(path).ok();
    let system = rustix::system::sysinfo();
    let physical = (system.totalram as u64).saturating_mul(system.mem_unit.into());
    Some(physical.min(linux::control_group_limit(read).unwrap_or(u64::MAX)))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn installed() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

/// What fits under `ulimit -v` and `ulimit -d`.
#[derive(Clone, Copy, Debug)]
pub struct AddressSpace {
    /// The most threads that may share a step.
    pub(crate) threads: NonZeroUsize,
    /// What can be allocated beside those.
    pub(super) bytes: u64,
}

impl AddressSpace {
    /// `None` if there is no limit.
    pub fn limited() -> Option<Self> {
        static FOUND: LazyLock<Option<AddressSpace>> = LazyLock::new(AddressSpace::measure);
        *FOUND
    }

    #[cfg(target_os = "linux")]
    fn measure() -> Option<Self> {
        use rustix::process::{Resource, getrlimit};

        // Each thread of a pool has a stack, and glibc reserves an arena for it. Together they
        // get at most half of the space. A single thread needs no pool.
        const STACK: u64 = 2 << 20;
        const ARENA: u64 = 64 << 20;
        let under = |(resource, in_use, per_thread): (Resource, &str, u64)| {
            let limit = getrlimit(resource).current?;
            let free =
                limit.saturating_sub(linux::size_in("/proc/self/status", in_use).unwrap_or(0));
            let cores = super::threads::cores() as u64;
            let threads = (free / 2 / per_thread).clamp(1, cores);
            let bytes = if threads > 1 { free - threads * per_thread } else { free };
            Some(Self { threads: NonZeroUsize::new(threads as usize)?, bytes })
        };
        let limits = [(Resource::As, "VmSize:", STACK + ARENA), (Resource::Data, "VmData:", STACK)];
        let both = |a: Self, b: Self| Self {
            threads: a.threads.min(b.threads),
            bytes: a.bytes.min(b.bytes),
        };
        limits.into_iter().filter_map(under).reduce(both)
    }

    #[cfg(not(target_os = "linux"))]
    fn measure() -> Option<Self> {
        None
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::path::Path;

    /// The bytes on a line such as `VmSize:  16384 kB`.
    pub(super) fn size_in(file: &str, label: &str) -> Option<u64> {
        let text = std::fs::read_to_string(file).ok()?;
        let figure = text.lines().find_map(|line| line.strip_prefix(label))?;
        figure.split_whitespace().next()?.parse::<u64>().ok()?.checked_mul(1024)
    }

    /// The least limit of the process's control groups and of all their ancestors.
    pub(super) fn control_group_limit(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
        let limit_of = |line: &str| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            let files: &[_] = match controllers {
                "" => &[("", "memory.max"), ("", "memory.high")],
                "memory" => &[("memory", "memory.limit_in_bytes")],
                // Controllers that are mounted together go by the whole list, or by a link each.
                _ if controllers.split(',').any(|it| it == "memory") => {
                    &[controllers, "memory"].map(|mount| (mount, "memory.limit_in_bytes"))
                }
                _ => return None,
            };
            let paths = Path::new(group).ancestors().flat_map(|group| {
                let root = Path::new("/sys/fs/cgroup");
                files.iter().map(move |(at, file)| root.join(at).join(group).join(file))
            });
            paths.filter_map(|path| read(&path)?.trim().parse::<u64>().ok()).min()
        };
        read(Path::new("/proc/self/cgroup"))?.lines().filter_map(limit_of).min()
    }

    #[test]
    fn the_least_limit_of_any_ancestor_counts() {
        let limit = |groups: &str, files: &[(&str, &str)]| {
            control_group_limit(|path| match path.strip_prefix("/sys/fs/cgroup") {
                Ok(path) => {
                    files.iter().find(|file| path == Path::new(file.0)).map(|file| file.1.into())
                }
                Err(_) => Some(groups.into()),
            })
        };
        let unified = [("a/b/memory.max", "max"), ("a/memory.high", "70\n"), ("memory.max", "90")];
        assert_eq!(limit("0::/a/b", &unified), Some(70));
        assert_eq!(limit("0::/c", &unified), Some(90));
        for file in ["cpu,memory/a/memory.limit_in_bytes", "memory/memory.limit_in_bytes"] {
            assert_eq!(limit("5:pids:/\n4:cpu,memory:/a", &[(file, "50")]), Some(50));
            assert_eq!(limit("4:cpu:/a", &[(file, "50")]), None);
        }
    }
}
