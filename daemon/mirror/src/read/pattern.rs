//! A user's regular expression, compiled within a bound on memory.

use ado_protocol::{Error, Result};
use fancy_regex::{CompileError, Expr, Regex, RegexBuilder};

const LARGEST: usize = 10 << 20;

pub fn compile(pattern: &str, ignore_case: bool) -> Result<Regex> {
    let compiled = Expr::parse_tree(pattern).and_then(|tree| {
        // The library's limit is for each of the plain pieces between the parts that backtrack.
        let each = LARGEST / (1 + backtracking_parts(&tree.expr) / 4);
        RegexBuilder::new(pattern).case_insensitive(ignore_case).delegate_size_limit(each).build()
    });
    compiled.map_err(|cause| match &cause {
        fancy_regex::Error::CompileError(cause) if is_too_large(cause) => {
            Error::bad_input(format!("the pattern is over {} MB when compiled", LARGEST >> 20))
                .hint("repeat less, or use fewer look-arounds")
        }
        _ => Error::bad_input(format!("the pattern is not a regular expression: {cause}"))
            .hint("put `\\` before any of `.*+?()[]{}|^$` to match it as it is"),
    })
}

fn is_too_large(cause: &CompileError) -> bool {
    matches!(cause, CompileError::InnerError(inner) if inner.size_limit().is_some())
}

fn backtracking_parts(part: &Expr) -> usize {
    use Expr::{Alt, Any, Concat, Delegate, Empty, Group, Literal, Repeat};
    let is_plain = matches!(
        part,
        Empty
            | Any { .. }
            | Literal { .. }
            | Delegate { .. }
            | Concat(_)
            | Alt(_)
            | Group(_)
            | Repeat { .. }
    );
    usize::from(!is_plain) + part.children_iter().map(backtracking_parts).sum::<usize>()
}
