//! `:help`

use std::fmt::Write;

use anyhow::Result;

use super::colors::colored;
use super::commands::{COMMANDS, find};
use super::state::State;

const EXAMPLE: &str = "  define i64 @twice(i64 %x) {
    %y = mul i64 %x, 2
    ret i64 %y
  }
  @twice(@twice(10))  ; prints 40
  @count = global i32 7
  @count              ; prints 7
";

pub fn help(_: &mut State, name: &str) -> Result<String> {
    if !name.is_empty() {
        let command = find(name.trim_start_matches(':'))?;
        return Ok(format!(
            "{} {}.\nExample: {}\n",
            command.usage(),
            command.help,
            command.example
        ));
    }
    let mut text = format!(
        "Enter LLVM IR to define or redefine a function, global or type, and then use it:\n\n{}\n\
         An argument may also be a \"text\", the address of a @global, or an array: [1, 2, 3].\n\
         Without `@f`, a command takes the function that was last defined or called.\n\n",
        colored(EXAMPLE)
    );
    for command in &COMMANDS {
        writeln!(text, "  {:20}{}", command.usage(), command.help)?;
    }
    Ok(text)
}
