//! Runs a kernel with the widest vector instructions that this CPU has.
//!
//! Kernels are plain Rust that the compiler vectorises. Mark the closure, and every function that its hot
//! loop calls, `#[inline(always)]`: only inlined code is compiled once per level.

use std::sync::OnceLock;

/// `Plain` is the platform's baseline: SSE2 on x86-64, NEON on 64-bit Arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Plain,
    Avx2,
    Avx512,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Level::Plain => "plain",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        }
    }
}

fn widest() -> Level {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt") {
            let wide = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
            return if wide { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Plain
}

/// The level in use: the widest available, capped by the environment variable `RANKWISE_SIMD`.
pub fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| {
        let asked = std::env::var("RANKWISE_SIMD").unwrap_or_default();
        let cap = [Level::Plain, Level::Avx2].into_iter().find(|level| level.name() == asked);
        widest().min(cap.unwrap_or(Level::Avx512))
    })
}

#[inline(always)]
pub fn dispatch<R>(kernel: impl FnOnce() -> R) -> R {
    match level() {
        // SAFETY: `level` never exceeds `widest`, which has seen every feature that these functions enable.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { avx512(kernel) },
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2(kernel) },
        _ => kernel(),
    }
}

/// Like `dispatch`, for a kernel that counts bits: some CPUs with AVX-512 count a whole vector's at once.
#[inline(always)]
pub fn dispatch_counting<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if level() == Level::Avx512 && std::arch::is_x86_feature_detected!("avx512vpopcntdq") {
        // SAFETY: the level vouches for every feature but the last, which was just seen.
        return unsafe { avx512_counting(kernel) };
    }
    dispatch(kernel)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(
    enable = "avx2,fma,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq"
)]
fn avx512_counting<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,lzcnt")]
fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn avx512<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}
