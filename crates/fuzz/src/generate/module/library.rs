//! Calls of the C library, declared with nothing but their types.

use super::cells::CELL_SIZE;
use crate::generate::Generator;
use crate::sketch::{Operand, Type, pointer_width};

pub(super) const DECLARATIONS: &[(&str, &str)] = &[
    ("@malloc", "declare ptr @malloc(size_t)"),
    ("@calloc", "declare ptr @calloc(size_t, size_t)"),
    ("@realloc", "declare ptr @realloc(ptr, size_t)"),
    ("@free", "declare void @free(ptr)"),
    ("@memcpy", "declare ptr @memcpy(ptr, ptr, size_t)"),
    ("@memmove", "declare ptr @memmove(ptr, ptr, size_t)"),
    ("@memset", "declare ptr @memset(ptr, i32, size_t)"),
    ("@memcmp", "declare i32 @memcmp(ptr, ptr, size_t)"),
    ("@memchr", "declare ptr @memchr(ptr, i32, size_t)"),
    ("@strlen", "declare size_t @strlen(ptr)"),
    ("@strcmp", "declare i32 @strcmp(ptr, ptr)"),
    ("@strncmp", "declare i32 @strncmp(ptr, ptr, size_t)"),
    ("@strchr", "declare ptr @strchr(ptr, i32)"),
    ("@strcpy", "declare ptr @strcpy(ptr, ptr)"),
    ("@abs", "declare i32 @abs(i32)"),
    ("@fabs", "declare double @fabs(double)"),
    ("@floor", "declare double @floor(double)"),
    ("@round", "declare double @round(double)"),
    ("@sqrt", "declare double @sqrt(double)"),
    ("@text0", r#"@text0 = private constant [6 x i8] c"hello\00""#),
    ("@text1", r#"@text1 = internal global [12 x i8] c"hell\E9\00after\00""#),
    ("@text2", r#"@text2 = constant [6 x i8] zeroinitializer"#),
];

const TEXTS: [&str; 5] =
    ["@text0", "@text0", "@text1", "@text2", "getelementptr (i8, ptr @text1, i32 6)"];

impl Generator {
    pub(super) fn library_call(&mut self) {
        let size = pointer_width(self.layout);
        match self.rng.u32(..10) {
            0 | 1 => self.block_function(size),
            2 => {
                let text = self.text();
                let length =
                    self.emit(Type::Int(size), format!("call i{size} @strlen(ptr $)"), &[text]);
                self.consume(length, size);
            }
            3..=5 => self.library_comparison(size),
            6 => self.search(size),
            7 => {
                let (to, from) = (self.pointer(Type::Cell), Operand::Text(self.pick(&TEXTS)));
                self.note_read(from);
                self.write_through_result(to, "call ptr @strcpy(ptr $, ptr $)".to_owned(), from);
            }
            8 => {
                let any = self.operand(32);
                let result = self.emit(Type::Int(32), "call i32 @abs(i32 $)".to_owned(), &[any]);
                self.consume(result, 32);
            }
            _ => {
                let (any, name) = (self.operand(8), self.pick(&["fabs", "floor", "round", "sqrt"]));
                let whole = self.temporary(
                    Type::Double,
                    format!("{} i8 $ to double", if name == "sqrt" { "uitofp" } else { "sitofp" }),
                    &[any],
                );
                let part = self.temporary(Type::Double, "fmul double $, 0.25", &[whole]);
                let result =
                    self.temporary(Type::Double, format!("call double @{name}(double $)"), &[part]);
                let bits = self.temporary(Type::Int(64), "bitcast double $ to i64", &[result]);
                let high = self.temporary(Type::Int(64), "lshr i64 $, 32", &[bits]);
                self.consume(high, 64);
            }
        }
    }

    /// A constant string, or a cell that is given an end.
    fn text(&mut self) -> Operand {
        let mut text = Operand::Text(self.pick(&TEXTS));
        if self.chance(40) {
            text = self.pointer(Type::Cell);
            let offset = self.pick(&[1, 5, CELL_SIZE - 1]);
            let end = self.at_offset(text, offset);
            self.effect("store i8 0, ptr $", &[end]);
            self.note_write(text);
        }
        self.note_read(text);
        text
    }

    fn block_function(&mut self, size: u32) {
        let (to, length) = (self.pointer(Type::Cell), self.pick(&[0, 1, 4, 8, 32]));
        if self.chance(35) {
            let byte = self.operand(32);
            return self.write_through_result(
                to,
                format!("call ptr @memset(ptr $, i32 $, i{size} {length})"),
                byte,
            );
        }
        let from = self.pointer_other_than(Type::View, &[to]);
        let name = if from == to || self.chance(40) { "memmove" } else { "memcpy" };
        self.note_read(from);
        self.write_through_result(
            to,
            format!("call ptr @{name}(ptr $, ptr $, i{size} {length})"),
            from,
        );
    }

    /// Calls a function that returns its first argument, and may use that.
    fn write_through_result(&mut self, to: Operand, template: String, second: Operand) {
        let result = self.temporary(Type::Cell, template, &[to, second]);
        self.note_write(to);
        if let Operand::Variable(variable) = result
            && self.chance(40)
        {
            self.scene.origins.insert(variable, self.origins(to));
            self.with_pointer(result);
        }
    }

    fn library_comparison(&mut self, size: u32) {
        let (name, length) =
            (self.pick(&["memcmp", "memcmp", "strcmp", "strncmp"]), self.pick(&[0, 1, 1, 2, 4, 6]));
        let compares_cells = name == "memcmp" && self.chance(60);
        let operands =
            [(); 2].map(|()| if compares_cells { self.pointer(Type::View) } else { self.text() });
        for operand in operands {
            self.note_read(operand);
        }
        let limit = if name == "strcmp" { String::new() } else { format!(", i{size} {length}") };
        let order = self.temporary(
            Type::Int(32),
            format!("call i32 @{name}(ptr $, ptr ${limit})"),
            &operands,
        );
        // Only its sign is specified.
        let predicate = self.pick(&["eq", "ne", "slt", "sgt"]);
        let truth = self.emit(Type::Int(1), format!("icmp {predicate} i32 $, 0"), &[order]);
        self.consume(truth, 1);
    }

    fn search(&mut self, size: u32) {
        let (text, wanted) =
            (self.text(), Operand::Int(self.pick(&[0, 1, 'l' as i128, 'e' as i128])));
        let template = if self.chance(50) {
            "call ptr @strchr(ptr $, i32 $)".to_owned()
        } else {
            format!("call ptr @memchr(ptr $, i32 $, i{size} 6)")
        };
        let found = self.temporary(Type::Pointer, template, &[text, wanted]);
        self.note_capture(text);
        let exists = self.temporary(Type::Int(1), "icmp ne ptr $, null", &[found]);
        self.when(exists, |this| {
            if let Operand::Variable(_) = text {
                this.effect("store i8 9, ptr $", &[found]);
            }
            let byte = this.temporary(Type::Int(8), "load i8, ptr $", &[found]);
            this.consume(byte, 8);
        });
    }
}
