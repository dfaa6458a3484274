//! Puts a unit's code or data into memory, with the addresses that it uses.

use std::io;
use std::sync::Arc;

use super::{NOWHERE, Symbols};
use crate::host::{self, Code};
use crate::runtime::calls::Placed;
use crate::runtime::target::{Target, stand_in};
use crate::{Address, Compiled, Image, Name, Unit};

impl Symbols {
    pub(super) fn place_all(&mut self) -> io::Result<()> {
        self.names().cloned().collect::<Vec<_>>().iter().try_for_each(|name| self.place(name))
    }

    /// Brings a symbol's memory and target up to date with its unit and the addresses that it uses.
    pub(super) fn place(&mut self, name: &Name) -> io::Result<()> {
        let target = match self.all[name].unit.clone() {
            Unit::Function(compiled) => {
                let imports = compiled.imports.iter().map(|import| self.import(import));
                match imports.collect::<Result<Vec<usize>, String>>() {
                    Ok(resolved) if self.all[name].resolved.as_ref() == Some(&resolved) => {
                        return Ok(());
                    }
                    Ok(resolved) => self.place_code(name, compiled, resolved)?,
                    Err(reason) => {
                        self.symbol(name).resolved = None;
                        Target::failure(format!("{name} cannot run: {reason}"))?
                    }
                }
            }
            Unit::External { is_function: true, .. } => self.external(name)?,
            Unit::Broken { reason, .. } => Target::failure(reason)?,
            unit => {
                if let Unit::Variable(image) = unit {
                    self.place_data(name, &image)?;
                }
                if self.all[name].stubs.is_empty() {
                    return Ok(());
                }
                Target::failure(format!("{name} is no longer a function"))?
            }
        };
        let old = self.symbol(name).target.replace(target);
        self.retired.extend(old);
        self.unpublished.push(name.clone());
        Ok(())
    }

    fn place_code(
        &mut self,
        name: &Name,
        compiled: Arc<Compiled>,
        resolved: Vec<usize>,
    ) -> io::Result<Target> {
        let code = Code::new(compiled.bytes.clone(), |bytes, address| {
            for relocation in &compiled.relocations {
                let target =
                    resolved[relocation.import].wrapping_add_signed(relocation.addend as isize);
                let (value, size) = match relocation.is_relative {
                    true => (target.wrapping_sub(address + relocation.offset), 4),
                    false => (target, 8),
                };
                bytes[relocation.offset..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
            }
        })?;
        let (address, size) = (code.address(), code.size());
        self.placed.push(Placed {
            name: name.clone(),
            address,
            size,
            compiled: Arc::clone(&compiled),
        });
        self.symbol(name).resolved = Some(resolved);
        Ok(Target::Code(code, compiled))
    }

    /// Writes a new image. In an old one, only changes the pointers that the program has left alone.
    fn place_data(&mut self, name: &Name, image: &Image) -> io::Result<()> {
        let mut locate = |to: &Address| {
            self.address(&to.base)
                .map_or(NOWHERE, |base| base.wrapping_add_signed(to.offset as isize))
        };
        let resolved: Vec<usize> = image.pointers.iter().map(|(_, to)| locate(to)).collect();
        let distances = image.distances.iter().map(|(offset, [to, from])| {
            let distance = i32::try_from(locate(to).wrapping_sub(locate(from)) as isize);
            distance
                .map(|distance| (*offset, distance))
                .map_err(|_| io::Error::other(format!("{} is too far from {name}", to.base)))
        });
        let distances = distances.collect::<io::Result<Vec<_>>>()?;
        let symbol = self.symbol(name);
        let Some(storage) = symbol.storage.last() else { return Ok(()) };
        if symbol.resolved.is_none() {
            storage.write(0, &image.bytes);
        }
        for (position, (&(offset, _), new)) in image.pointers.iter().zip(&resolved).enumerate() {
            let mut present = [0; 8];
            storage.read(offset, &mut present);
            let present = usize::from_le_bytes(present);
            if present != *new
                && symbol.resolved.as_ref().is_none_or(|old| old[position] == present)
            {
                storage.write(offset, &new.to_le_bytes());
            }
        }
        distances
            .iter()
            .for_each(|(offset, distance)| storage.write(*offset, &distance.to_le_bytes()));
        symbol.resolved = Some(resolved);
        Ok(())
    }

    fn external(&self, name: &Name) -> io::Result<Target> {
        if let Some(host) = self.hosts.get(name) {
            return Ok(Target::Host(Arc::clone(host)));
        }
        match self.c_symbol(name) {
            Ok(address) => {
                Ok(Target::Native(host::native_thunk(address)?, stand_in(name).transpose()?))
            }
            Err(reason) => Target::failure(reason),
        }
    }
}
