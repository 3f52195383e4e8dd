//! The size of a wave, and the registers and opcodes that depend on it.

use std::fmt;

use phiral_sdk::{Name, name};

use crate::opcodes::listed;
use crate::{Register, Target};

const OLDER_PROCESSORS: &str = "
    generic generic-hsa tahiti pitcairn verde oland hainan kaveri hawaii kabini mullins bonaire
    carrizo iceland tonga tongapro fiji polaris10 polaris11 stoney";

/// How many lanes a wave has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Wave {
    /// 32, the default from GFX10 on.
    Wave32,
    /// 64.
    Wave64,
}

/// Why [`Wave::of`] has no answer. Its text says which option to give.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum UnknownWaveSize {
    /// Nothing names a processor or a wave size.
    NoProcessor,
    /// This processor is not one of AMD's.
    UnknownProcessor(&'static str),
    /// Both sizes are turned on.
    Contradiction,
}

impl fmt::Display for UnknownWaveSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FEATURES: &str = "-mattr=+wavefrontsize32 or -mattr=+wavefrontsize64";
        match self {
            Self::NoProcessor => {
                write!(f, "the wave size is unknown: give -mcpu (such as -mcpu=gfx900), {FEATURES}")
            }
            Self::UnknownProcessor(cpu) => {
                write!(f, "the wave size of `{cpu}` is unknown: give another -mcpu, {FEATURES}")
            }
            Self::Contradiction => f.write_str(
                "both wave sizes are turned on: give -mattr=-wavefrontsize32 or -mattr=-wavefrontsize64",
            ),
        }
    }
}

impl std::error::Error for UnknownWaveSize {}

impl Wave {
    /// The size that the features ask for, or else the processor's own.
    pub fn of(target: &Target) -> Result<Self, UnknownWaveSize> {
        let is_on = |feature: &str| target.feature(feature) == Some(true);
        match (is_on("wavefrontsize32"), is_on("wavefrontsize64"), target.cpu) {
            (true, true, _) => Err(UnknownWaveSize::Contradiction),
            (true, false, _) => Ok(Self::Wave32),
            (false, true, _) => Ok(Self::Wave64),
            (_, _, Some(cpu)) => {
                Self::default_of(cpu).ok_or(UnknownWaveSize::UnknownProcessor(cpu))
            }
            (_, _, None) => Err(UnknownWaveSize::NoProcessor),
        }
    }

    fn default_of(cpu: &str) -> Option<Self> {
        if listed(OLDER_PROCESSORS, cpu) {
            return Some(Self::Wave64);
        }
        // `gfx10-3-generic` starts with its generation; `gfx90a` has two more characters.
        let model = cpu.strip_prefix("gfx")?;
        let generation = match model.split_once('-') {
            Some((generation, _)) => generation,
            None => model.get(..model.len().checked_sub(2)?)?,
        };
        Some(if generation.parse::<u32>().ok()? >= 10 { Self::Wave32 } else { Self::Wave64 })
    }

    /// The number of lanes, which is the width of a lane mask.
    pub fn lanes(self) -> u32 {
        self.pick(32, 64)
    }

    /// The one of the two that suits this size, as in `wave.pick("S_OR_B32", "S_OR_B64")`.
    pub fn pick<T>(self, for_wave32: T, for_wave64: T) -> T {
        if self == Self::Wave32 { for_wave32 } else { for_wave64 }
    }

    /// The register that tells which lanes take part.
    pub fn exec(self) -> Register {
        Register::physical(self.pick(name!("exec_lo"), name!("exec")))
    }

    /// The class of a lane mask.
    pub fn mask_class(self) -> Name {
        self.pick(name!("sreg_32"), name!("sreg_64"))
    }

    /// The class of a lane mask that a vector instruction selects by, which cannot be `$exec`.
    pub fn selector_class(self) -> Name {
        self.pick(name!("sreg_32_xm0_xexec"), name!("sreg_64_xexec"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wave(cpu: Option<&'static str>, features: &[&'static str]) -> Result<Wave, UnknownWaveSize> {
        Wave::of(&Target { triple: None, cpu, features: features.to_vec() })
    }

    #[test]
    fn the_generation_gives_the_default() {
        for cpu in ["tahiti", "gfx803", "gfx90a", "gfx950", "gfx9-4-generic"] {
            assert_eq!(wave(Some(cpu), &[]), Ok(Wave::Wave64), "{cpu}");
        }
        for cpu in ["gfx1010", "gfx1250", "gfx10-3-generic", "gfx11-generic"] {
            assert_eq!(wave(Some(cpu), &[]), Ok(Wave::Wave32), "{cpu}");
        }
        for cpu in ["gfx", "gfx9", "gfxé9", "skylake"] {
            assert_eq!(wave(Some(cpu), &[]), Err(UnknownWaveSize::UnknownProcessor(cpu)));
        }
    }

    #[test]
    fn the_last_mention_of_a_feature_counts() {
        let switched = ["+wavefrontsize32", "-wavefrontsize32", "+wavefrontsize64"];
        assert_eq!(wave(Some("gfx1100"), &switched), Ok(Wave::Wave64));
        assert_eq!(wave(None, &["+wavefrontsize32"]), Ok(Wave::Wave32));
        assert_eq!(wave(None, &["+xnack"]), Err(UnknownWaveSize::NoProcessor));
        let both = ["+wavefrontsize32", "+wavefrontsize64"];
        assert_eq!(wave(Some("gfx1100"), &both), Err(UnknownWaveSize::Contradiction));
    }
}
