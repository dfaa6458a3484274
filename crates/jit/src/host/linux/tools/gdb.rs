//! gdb's interface for compilers that run in a process.
//!
//! The debugger keeps a breakpoint in a function of a known name. When that is called, it reads
//! the object file that has just been put on a list of a known name.

use std::arch::global_asm;
use std::ops::Range;
use std::ptr;

use object::write::elf::{FileHeader, SectionHeader, Sym, Writer};
use object::{Endianness, elf};

use crate::host::linux::Gate;
use crate::host::processor::ELF_MACHINE;

#[repr(C)]
struct Entry {
    next: *mut Entry,
    previous: *mut Entry,
    object: *const u8,
    size: u64,
}

#[repr(C)]
struct Descriptor {
    version: u32,
    action: u32,
    relevant: *mut Entry,
    first: *mut Entry,
}

const REGISTER: u32 = 1;

// Both are weak, since the host may link another compiler that has them too.
global_asm!(
    ".pushsection .text.__jit_debug_register_code, \"ax\"; .balign 4",
    ".weak __jit_debug_register_code; .type __jit_debug_register_code, %function",
    "__jit_debug_register_code: ret",
    ".popsection",
    ".pushsection .data.__jit_debug_descriptor, \"aw\"; .balign 8",
    ".weak __jit_debug_descriptor; .type __jit_debug_descriptor, %object",
    "__jit_debug_descriptor: .long 1, 0; .quad 0, 0",
    ".popsection",
);

// SAFETY: They are defined above.
unsafe extern "C" {
    fn __jit_debug_register_code();
    static mut __jit_debug_descriptor: Descriptor;
}

pub(super) fn register(symbols: &[(String, Range<usize>)]) {
    let _gate = Gate::enter();
    // A file can have only so many sections.
    for symbols in symbols.chunks(10_000) {
        let object = object_file(symbols).leak();
        let list = &raw mut __jit_debug_descriptor;
        // SAFETY: The gate keeps other threads from the list, and its entries are never freed.
        unsafe {
            let (next, size) = ((*list).first, object.len() as u64);
            let entry = Box::into_raw(Box::new(Entry { next, previous: ptr::null_mut(), object: object.as_ptr(), size }));
            if !next.is_null() {
                (*next).previous = entry;
            }
            ((*list).first, (*list).relevant, (*list).action) = (entry, entry, REGISTER);
            __jit_debug_register_code();
        }
    }
}

/// Each function is a symbol in a section of its own, which has an address and no contents.
fn object_file(symbols: &[(String, Range<usize>)]) -> Vec<u8> {
    let names: Vec<String> = symbols.iter().map(|own| own.0.replace('\0', " ")).collect();
    let mut bytes = Vec::new();
    let mut file = Writer::new(Endianness::Little, true, &mut bytes);
    file.reserve_file_header();
    let text = file.add_section_name(b".text");
    let mut parts = Vec::new();
    for (name, (_, code)) in names.iter().zip(symbols) {
        let section = file.reserve_section_index();
        file.reserve_symbol_index(Some(section));
        parts.push((section, file.add_string(name.as_bytes()), code.start as u64, code.len() as u64));
    }
    file.reserve_symtab_section_index();
    file.reserve_strtab_section_index();
    file.reserve_shstrtab_section_index();
    file.reserve_symtab();
    file.reserve_strtab().expect("no name holds a zero");
    file.reserve_shstrtab().expect("no name holds a zero");
    file.reserve_section_headers();

    let header = FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_DYN,
        e_machine: ELF_MACHINE,
        e_entry: 0,
        e_flags: Default::default(),
    };
    file.write_file_header(&header).expect("the file is in memory");
    file.write_null_symbol();
    for &(section, name, start, size) in &parts {
        file.write_symbol(&Sym {
            st_name: file.string_offset(Some(name)),
            section: Some(section.0),
            st_info: elf::SymbolInfo::new(elf::STB_GLOBAL, elf::STT_FUNC),
            st_other: Default::default(),
            st_shndx: Default::default(),
            st_value: start,
            st_size: size,
        });
    }
    file.write_strtab();
    file.write_shstrtab();
    file.write_null_section_header();
    for &(_, _, start, size) in &parts {
        file.write_section_header(&SectionHeader {
            sh_name: file.section_name_offset(Some(text)),
            sh_type: elf::SHT_NOBITS,
            sh_flags: elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            sh_addr: start,
            sh_offset: 0,
            sh_size: size,
            sh_link: 0,
            sh_info: 0,
            sh_addralign: 1,
            sh_entsize: 0,
        });
    }
    file.write_symtab_section_header(1);
    file.write_strtab_section_header();
    file.write_shstrtab_section_header();
    bytes
}
