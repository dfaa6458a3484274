//! The module's variables, constants, tables of functions and declarations.

use super::{exceptions, library};
use crate::generate::Generator;
use crate::sketch::{Item, Operand, Type, pointer_width};

const CELLS: [&str; 5] = ["@c0", "@c1", "@c2", "@c3", "@c4"];
const TABLES: [&str; 2] = ["@vtable0", "@vtable1"];

const FIXED: [(&str, &str); 2] = [("$one", "$one = comdat any"), ("$other", "$other = comdat any")];

impl Generator {
    pub(super) fn define_globals(&mut self, items: &mut Vec<Item>) {
        let size = format!("i{}", pointer_width(self.layout));
        for (name, text) in
            FIXED.iter().chain(exceptions::DECLARATIONS).chain(library::DECLARATIONS)
        {
            items.push(Item {
                name: (*name).to_owned(),
                text: text.replace("size_t", &size),
                is_root: false,
            });
        }
        for (position, name) in CELLS.into_iter().enumerate().take(self.rng.usize(2..=5)) {
            let is_written = position == 0 || position > 1 && self.chance(40);
            self.define_cell(name, is_written, items);
        }
        for name in TABLES {
            let mut entries = Vec::new();
            for number in (0..self.scene.plan.signatures.len()).flat_map(|number| [number; 2]) {
                entries.push(self.function_address(number));
            }
            let kind = self.pick(&[
                "constant",
                "private constant",
                "linkonce_odr constant",
                "internal global",
                "global",
            ]);
            self.define(
                name,
                Type::Table,
                format!("{kind} {}", array_of_pointers(&entries)),
                items,
            );
        }
        let fields = [self.global(Type::Cell), self.global(Type::Cell), self.global(Type::Table)];
        let kind = self.pick(&["global", "internal global", "internal global"]);
        self.define(
            "@holder",
            Type::Holder,
            format!("{kind} {}", array_of_pointers(&fields)),
            items,
        );
    }

    fn define(&mut self, name: &'static str, ty: Type, text: String, items: &mut Vec<Item>) {
        self.scene.plan.globals.push((name, ty));
        items.push(Item {
            name: name.to_owned(),
            text: format!("{name} = {text}, align 8"),
            is_root: self.chance(10),
        });
    }

    fn define_cell(&mut self, name: &'static str, is_written: bool, items: &mut Vec<Item>) {
        let ty = if is_written { Type::Cell } else { Type::View };
        let kind = if is_written || self.chance(40) { "global" } else { "constant" };
        let (contents, other_contents) = (self.contents(), self.contents());
        let mut add = |name: String, text: String| items.push(Item { name, text, is_root: false });
        let text = match self.rng.u32(..20) {
            0 => {
                add(
                    format!("{name}.strong"),
                    format!("{name}.strong = {kind} {contents}, align 8"),
                );
                format!("weak {kind} {other_contents}")
            }
            1 | 2 => {
                // The cell is the second half of a larger object.
                let whole = format!("@around_{}", &name[1..]);
                let types = [&other_contents, &contents]
                    .map(|text| text.split_once("  ").map_or("", |parts| parts.0));
                add(
                    whole.clone(),
                    format!(
                        "{whole} = internal {kind} {{ {}, {} }} {{ {other_contents}, {contents} }}, align 8",
                        types[0], types[1]
                    ),
                );
                let linkage = self.pick(&["", "internal"]);
                add(
                    name.to_owned(),
                    format!(
                        "{name} = {linkage} alias [8 x i32], getelementptr (i8, ptr {whole}, i32 32)"
                    ),
                );
                return self.scene.plan.globals.push((name, ty));
            }
            3 => format!("linkonce_odr {kind} {contents}, comdat($one)"),
            4..=7 => format!("{kind} {contents}"),
            8 | 9 => format!("private {kind} {contents}"),
            _ => format!("internal {kind} {contents}"),
        };
        self.define(name, ty, text, items);
    }

    /// A type of 32 bytes and a value of it, with two spaces between them.
    fn contents(&mut self) -> String {
        let numbers = |this: &mut Self, width: u32, count: u32| {
            (0..count)
                .map(|_| format!("i{width} {}", this.number(width)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match self.rng.u32(..8) {
            0 => "[8 x i32]  zeroinitializer".to_owned(),
            1 => r#"[32 x i8]  c"a string\00and then more of them\00\FF""#.to_owned(),
            2 => format!("[4 x i64]  [{}]", numbers(self, 64, 4)),
            3 => format!(
                "{{ i32, float, [4 x i16], <2 x i32>, double }}  {{ {}, float 2.5, [4 x i16] [{}], <2 x i32> <{}>, double -1.0 }}",
                numbers(self, 32, 1),
                numbers(self, 16, 4),
                numbers(self, 32, 2)
            ),
            _ => format!("[8 x i32]  [{}]", numbers(self, 32, 8)),
        }
    }

    /// A global that can stand for a pointer of this type.
    pub(super) fn global(&mut self, ty: Type) -> Operand {
        let takes_cell = ty == Type::View && self.chance(25);
        let wanted = if takes_cell { Type::Cell } else { ty };
        let fitting: Vec<_> = self
            .scene
            .plan
            .globals
            .iter()
            .filter(|global| global.1 == wanted)
            .map(|global| global.0)
            .collect();
        Operand::Text(self.pick(&fitting))
    }
}

fn array_of_pointers(addresses: &[Operand]) -> String {
    let entry = |address: &Operand| match address {
        Operand::Text(name) => format!("ptr {name}"),
        _ => unreachable!("an initialiser holds only globals"),
    };
    format!(
        "[{} x ptr] [{}]",
        addresses.len(),
        addresses.iter().map(entry).collect::<Vec<_>>().join(", ")
    )
}
