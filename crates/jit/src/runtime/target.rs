//! What a stub can lead to.

use std::io;
use std::sync::Arc;

use crate::host::abi::{Class, Taken};
use crate::host::{self, Code, Host, Registers};
use crate::{Compiled, Signature, TrapKind};

/// Where the calls of a name go.
pub(super) enum Target {
    Code(Code, Arc<Compiled>),
    Host(Arc<(Signature, Host)>),
    /// A function of C's library, or one that stands in for it.
    Native(usize, Option<Host>),
    Failure(Host, String),
}

impl Target {
    pub(super) fn failure(reason: String) -> io::Result<Target> {
        let message = reason.clone();
        Ok(Target::Failure(
            Host::new(move |_| Err(TrapKind::Unavailable(message.clone())))?,
            reason,
        ))
    }

    pub(super) fn address(&self) -> usize {
        match self {
            Target::Code(code, _) => code.address(),
            Target::Host(host) => host.1.address(),
            Target::Native(_, Some(host)) | Target::Failure(host, _) => host.address(),
            Target::Native(address, None) => *address,
        }
    }

    pub(super) fn signature(&self) -> Option<&Signature> {
        match self {
            Target::Code(_, compiled) => Some(&compiled.signature),
            Target::Host(host) => Some(&host.0),
            Target::Native(..) | Target::Failure(..) => None,
        }
    }
}

/// What replaces a function of C's library that would end the host's process.
pub(super) fn stand_in(name: &str) -> Option<io::Result<Host>> {
    fn words<const N: usize>(registers: &Registers) -> [usize; N] {
        let mut taken = Taken::default();
        [(); N].map(|()| registers.argument(&mut taken, Class::Integer(1)) as usize)
    }
    Some(match name {
        "@abort" => Host::new(|_| Err(TrapKind::Aborted)),
        "@_exit" | "@_Exit" => {
            Host::new(|registers| Err(TrapKind::ExitedAtOnce(words::<1>(registers)[0] as i32)))
        }
        "@exit" => Host::new(|registers| Err(TrapKind::Exited(words::<1>(registers)[0] as i32))),
        "@__assert_fail" => Host::new(|registers| {
            let [condition, file, line] = words(registers);
            host::report_failed_assertion(condition, file, line as u32);
            Err(TrapKind::Aborted)
        }),
        _ => return None,
    })
}
