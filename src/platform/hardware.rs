//! The machine in one line, to go with a timing.

use std::env::consts::{ARCH, OS};

use bytesize::ByteSize;

use super::{cores, machine, simd_level};
use crate::text::counted;

/// The processor, the cores, vector instructions and memory that this process has, and the system.
pub fn hardware() -> String {
    let cores = counted(cores() as u64, "core");
    let memory = machine::installed().map(|bytes| ByteSize(bytes).to_string());
    let parts = [processor(), Some(cores), vectors(), memory, Some(format!("{OS} on {ARCH}"))];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

fn vectors() -> Option<String> {
    let level = simd_level();
    #[cfg(target_arch = "x86_64")]
    let name = level.as_avx512().map(|_| "AVX-512").or(level.as_avx2().map(|_| "AVX2"));
    #[cfg(not(target_arch = "x86_64"))]
    let name = (cfg!(target_arch = "aarch64") && !level.is_fallback()).then_some("NEON");
    name.map(String::from)
}

#[cfg(target_os = "linux")]
fn processor() -> Option<String> {
    let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = text.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().into())
}

#[cfg(not(target_os = "linux"))]
fn processor() -> Option<String> {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    Some(system.cpus().first()?.brand().trim().into())
}
