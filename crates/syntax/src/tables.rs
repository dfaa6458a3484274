//! Keeps the elements of long arrays out of a variable's tree, which would take ten times the memory
//! of their text. Each [`Elements`] token stands for a run of them, to be parsed in its turn.

use crate::SyntaxKind::*;
use crate::Token;
use crate::lexer::Lexer;

/// An array is long once it has so many tokens.
const MAX_TOKENS: usize = 8 << 10;
/// A run ends at the first comma after so many bytes.
const RUN_BYTES: u32 = 16 << 10;
/// An array inside more brackets is left as it is, since each one around it may have it lexed again.
const MAX_DEPTH: usize = 8;

/// Whether a text can hold a long array at all.
pub(crate) fn may_have_table(text: &str) -> bool {
    text.len() > MAX_TOKENS
}

/// The tokens of `text`, with runs in place of the elements of each long array.
pub(crate) fn tokens_with_runs(text: &str) -> Vec<Token> {
    let (mut lexer, mut tokens) = (Lexer::new(text, 0), Vec::<Token>::new());
    // The positions of the brackets that are open. `None` once one has turned out never to close.
    let mut open = Some(Vec::new());
    loop {
        let token = lexer.significant();
        if token.kind == End {
            return tokens;
        }
        tokens.push(token);
        let Some(brackets) = &mut open else { continue };
        match depth_change(token) {
            1 => brackets.push(tokens.len() - 1),
            -1 => _ = brackets.pop(),
            _ => {}
        }
        if token.kind == Comma
            && let Some(&bracket) = brackets.last()
            && tokens[bracket].kind == OpenBracket
            && tokens.len() - bracket > MAX_TOKENS
            && brackets.len() <= MAX_DEPTH
        {
            match runs(text, tokens[bracket].end) {
                Some((runs, close)) => {
                    tokens.splice(bracket + 1.., runs);
                    lexer = Lexer::new(text, close.start as usize);
                }
                None => open = None,
            }
        }
    }
}

/// The runs from `start` on with the commas between them, and the bracket that ends the last.
fn runs(text: &str, start: u32) -> Option<(Vec<Token>, Token)> {
    let (mut lexer, mut runs) = (Lexer::new(text, start as usize), Vec::new());
    let (mut run, mut depth) = (None::<Token>, 0);
    loop {
        let token = lexer.significant_inline();
        depth += depth_change(token);
        if token.kind == End {
            return None;
        } else if depth < 0 {
            runs.extend(run);
            return Some((runs, token));
        }
        let ends =
            |run: &mut Token| token.kind == Comma && depth == 0 && run.end - run.start > RUN_BYTES;
        match run.take_if(ends) {
            Some(ended) => runs.extend([ended, token]),
            None => run.get_or_insert(Token { kind: Elements, ..token }).end = token.end,
        }
    }
}

#[inline]
fn depth_change(token: Token) -> i32 {
    match token.kind {
        OpenBracket | OpenBrace | OpenParen | Less => 1,
        CloseBracket | CloseBrace | CloseParen | Greater => -1,
        _ => 0,
    }
}
