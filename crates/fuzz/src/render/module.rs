//! Writes the roots of a module, and all that they name.

use crate::sketch::Module;

/// What any module may use.
const SUPPORT: [(&str, &str); 13] = [
    (
        "@leave_if",
        "define void @leave_if(i1 %leave) {\n  br i1 %leave, label %yes, label %no\nyes:\n  call void @stop()\n  unreachable\nno:\n  ret void\n}",
    ),
    (
        "@bump",
        "define void @bump(ptr %p) nounwind willreturn memory(argmem: readwrite) {\n  %old = load i8, ptr %p\n  %new = add i8 %old, 1\n  store i8 %new, ptr %p\n  ret void\n}",
    ),
    (
        "@tick",
        "define i32 @tick() {\n  %old = load i32, ptr @counter\n  %new = add i32 %old, 1\n  store i32 %new, ptr @counter\n  ret i32 %old\n}",
    ),
    (
        "@peek",
        "define i32 @peek() nounwind willreturn memory(read) {\n  %now = load i32, ptr @counter\n  ret i32 %now\n}",
    ),
    (
        "@set_hidden",
        "declare void @set_hidden(i32) nounwind willreturn memory(inaccessiblemem: write)",
    ),
    ("@get_hidden", "declare i32 @get_hidden() nounwind willreturn memory(read)"),
    (
        "@observe",
        "declare void @observe(i64) nounwind willreturn memory(inaccessiblemem: readwrite)",
    ),
    ("@__gxx_personality_v0", "declare i32 @__gxx_personality_v0(...)"),
    ("@stop", "declare void @stop() noreturn memory(inaccessiblemem: readwrite)"),
    ("@counter", "@counter = global i32 3, align 4"),
    ("@table", "@table = constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4"),
    ("@array", "@array = global [1024 x i8] zeroinitializer, align 16"),
    ("@results", "@results = global [256 x i8] zeroinitializer, align 16"),
];

impl Module {
    pub(crate) fn render(&self) -> String {
        let mut text = String::new();
        if !self.layout.is_empty() {
            text = format!("target datalayout = \"{}\"\n", self.layout);
        }
        let own =
            self.items.iter().map(|item| (item.name.as_str(), item.text.as_str(), item.is_root));
        let mut items: Vec<_> =
            own.chain(SUPPORT.map(|(name, text)| (name, text, false))).collect();
        let mut functions: Vec<_> = self.functions.iter().enumerate().collect();
        let mut length = usize::MAX;
        while std::mem::replace(&mut length, text.len()) != text.len() {
            functions.retain(|&(position, function)| {
                let is_needed = function.is_root || names(&text, &function.name);
                if is_needed {
                    text.extend(["\n", &function.render(position)]);
                }
                !is_needed
            });
            items.retain(|&(name, definition, is_root)| {
                let is_needed = is_root || names(&text, name);
                if is_needed {
                    text.extend(["\n", definition, "\n"]);
                }
                !is_needed
            });
        }
        text
    }
}

/// A use of a weak definition also needs the one that takes its place.
fn names(text: &str, name: &str) -> bool {
    text.contains(name.strip_suffix(".strong").unwrap_or(name))
}
