use super::*;

fn text(language: &str, text: &str) -> Text {
    Text::new(text.into(), Syntax::of(language, ""))
}

/// A reference that a TODO waits for gets a star.
#[track_caller]
fn check(language: &str, source: &str, expected: &str) {
    let all = text(language, source).references(0, u32::MAX).into_iter();
    let all: Vec<_> = all.map(|it| it.text + if it.is_awaited { "*" } else { "" }).collect();
    assert_eq!(all.join(" "), expected, "{source}");
}

#[test]
fn prose_has_references() {
    check(
        "text",
        "#1, ab#2 (!3) #4/#5 修复#6。feature/AB#7 **#8**.",
        "#1 AB#2 !3 #4 #5 #6 AB#7 #8",
    );
    check("text", "See https://h/o/_workitems/edit/9.", "https://h/o/_workitems/edit/9");
    check("text", "C#1 &#38; a/b#2 #3a #04 #5.1 wow!6 ##7 https://h/a#8 #12345678901 LAB#9", "");
    check(
        "markdown",
        "# 1\n## Fix #2\n`#3` ``a`#4`` [a](#5) [#6](http://h) `#7\n```\n#8\n```\n#9",
        "#2 #7 #9",
    );
    check("gitcommit", "Fix #1\r\n#2 is a comment\r\n# ------ >8 ------\r\n+ #3", "#1");
}

#[test]
fn code_has_them_only_in_comments() {
    check("c", "#include <a>\n#if !1\nf(\"// #2\", '\"'); // #3\n/* #4\n#5 */ !6", "#3 #4 #5");
    check("rust", "fn f(a: &'static str) {} // it's #1\n//! !2", "#1 !2");
    check("python", "#1\nx = '#2' # #3\n\"\"\"\n#4\n\"\"\"", "#3 #4");
    check("yaml", "a: it's $#1 # #2\nb: \"x # #3\"", "#2");
    check("typescript", "`\n// #1\n` // #2", "#2");
}

#[test]
fn a_string_hides_what_looks_like_a_comment_and_no_more() {
    check("rust", "f(\"a\n// #1 src/*\"); !2; // #3", "#3");
    check("rust", r###"f(r"C:\", r#"a " // #1"#, r##""# // #2"##, '"'); // #3"###, "#3");
    check("cs", "f(@\"C:\\\", \"http://h #1\", @\"\n// #2\"); // #3", "#3");
    check("js", "f(/[/*]/, /\\//, !1);\nx = /`/.test(a / b); // #2", "#2");
    check("ps1", r#"$a = "C:\" # #1 "b""#, "#1");
    check("sql", r"select 'C:\' -- #1 isn't it", "#1");
    check("markdown", "1. ```\n   #1\n   ```\n#2\n* ~~~\n  #3\n  ~~~\n#4", "#2 #4");
}

#[test]
fn indented_markdown_is_code_unless_it_goes_on_with_a_paragraph_or_an_item() {
    for (source, expected) in [
        ("    #1\n\n\t#2\n    ```\n#3\n    #4", "#3 #4"),
        ("# Head\n    #1\n\n---\n    #2\n```\n```\n    #3", ""),
        ("- a\n\n    #1\n\n      #2\n    - #3\n\n        #4\n\nb\n\n    #5", "#1 #3 #4"),
        ("10. a\nlazy\n    ```\n    #1\n    ```\n\n    #2\n\n        #3", "#2"),
        (">     #1\n> - a\n>\n>     #2", "#2"),
    ] {
        check("markdown", source, expected);
    }
}

#[test]
fn a_completion_replaces_the_word_that_the_cursor_is_in() {
    for (source, replaced) in [
        ("Fix #cra|ne now", "#crane"),
        ("Ask @Priya R|áman.", "@Priya Ráman"),
        ("Fix #1|23rd", "#123"),
        ("Fix #|the crane", "#"),
        ("Fix #gate |now", "#gate "),
        ("見て #起|重機", "#起"),
    ] {
        let text = text("markdown", &source.replace('|', ""));
        let (_, range) = text.typing_at(text.position(source.find('|').unwrap())).unwrap();
        assert_eq!(&text.text[text.offset(range.start)..text.offset(range.end)], replaced);
    }
}

#[test]
fn a_commit_message_can_have_another_comment_sign() {
    check("gitcommit", "#1 Fix\n\n; On branch #2\n;\n; ------ >8 ------\n+ #3\n#", "#1");
}

#[test]
fn a_reference_ends_where_its_script_says() {
    check("text", "Café#1 задача#2 수정#3", "#3");
    for (before, after) in [("", "を見て"), ("_", "_")] {
        let url = "https://h/o/_workitems/edit/9";
        check("markdown", &format!("{before}{url}{after}"), url);
    }
}

#[test]
fn a_todo_gives_its_whole_wish_and_takes_an_id() {
    let taken = |language, source: &str| {
        let (todo, _) = text(language, source).todo_on(0)?;
        let (before, after) = source.split_at(todo.at);
        Some(format!("{before}{}{after} | {}", todo.insertion("#1"), todo.text))
    };
    for (language, source, expected) in [
        ("markdown", "- TODO: fix `a` now", "- TODO(#1): fix `a` now | fix `a` now"),
        ("markdown", "<!-- TODO go -->", "<!-- TODO(#1) go --> | go"),
        ("c", "/* TODO(): go */ f();", "/* TODO(#1): go */ f(); | go"),
        ("c", "// a todo list. FIXME(ada): go", "// a todo list. FIXME(ada, #1): go | go"),
    ] {
        assert_eq!(taken(language, source).as_deref(), Some(expected));
    }
    for source in ["// todo!(\"a\")", "// TODO_LIST is long", "// TODO.md has more"] {
        assert_eq!(taken("rust", source), None);
    }
    assert_eq!(taken("markdown", "## TODO list"), None);
}

#[test]
fn a_colour_is_none() {
    check(
        "css",
        "a { color: #123; } /* was #123456, see #12, AB#123. TODO(#124) */",
        "#12 AB#123 #124*",
    );
    check(
        "markdown",
        "color: #333, 1px solid #123456, fill=\"#111\", bg: '#222'. Fixes: #444",
        "#444",
    );
}

#[test]
fn a_todo_waits_only_for_its_own() {
    check(
        "c",
        "// TODO(#1) like #2\n// FIXME(ada, !3)\n// TODO(ada): #4\n// MASTODON #5",
        "#1* #2 !3* #4* #5",
    );
}

#[test]
fn typing_is_told_from_other_signs() {
    for (language, source, expected) in [
        ("gitcommit", "Fix #", Some("#")),
        ("gitcommit", "Fix ab#crane sta", Some("AB#crane sta")),
        ("gitcommit", "Fix #12 and", None),
        ("markdown", "#", None),
        ("markdown", "#1", Some("#1")),
        ("markdown", "\u{feff}#", None),
        ("markdown", "Done!", None),
        ("markdown", "**Done**!", None),
        ("markdown", "`a`!", None),
        ("markdown", "完了!", None),
        ("markdown", "完了!4", Some("!4")),
        ("markdown", "See (!", Some("!")),
        ("markdown", "josé@", None),
        ("c", "/*!", None),
        ("markdown", "Ask @Priya R", Some("@Priya R")),
        ("markdown", "a@b", None),
        ("python", "x = 1 #", None),
        ("python", "# see !4", Some("!4")),
        ("java", "/** @par", None),
        ("c", "#inc", None),
    ] {
        let typed = text(language, source).typing_at(Position::new(0, u32::MAX));
        assert_eq!(typed.as_ref().map(|(typed, _)| &**typed), expected, "{source}");
    }
}

#[test]
fn edits_give_what_reading_afresh_would() {
    #[rustfmt::skip]
    let pieces = [
        "\n", "\r\n", "\r", "/*", "*/", "//", "#", "#12", "AB", "!", "@", "\"", "'", "\\", "```", "`",
        " ", "🚢", "語", "TODO", "(", ")", ":", "http://a/_b", "\"\"\"", "\u{feff}", "r", "/", "=", "[",
        "    ", "- ", "> ",
    ];
    let mut random = fastrand::Rng::with_seed(8);
    for language in ["rust", "python", "markdown", "text", "typescript"].repeat(40) {
        let mut edited = text(language, "");
        for _ in 0..40 {
            let new: String =
                (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let start = Position::new(random.u32(..6), random.u32(..12));
            let end =
                Position::new(start.line + random.u32(..6) / 5, start.character + random.u32(..3));
            edited.edit(Range::new(start, end), &new);
            _ = (edited.typing_at(end), edited.todo_on(start.line));
            // The next edit is to meet a text that is partly read, too.
            if random.bool() {
                continue;
            }
            let afresh = Text::new(edited.text.clone(), edited.syntax);
            assert_eq!(edited.starts, afresh.starts, "{:?}", edited.text);
            for row in 0..edited.starts.len() {
                assert_eq!(edited.reading(row), afresh.reading(row), "{:?}", edited.text);
            }
            for it in edited.references(0, u32::MAX) {
                assert_eq!(
                    edited.text[edited.offset(it.range.start)..edited.offset(it.range.end)],
                    it.text
                );
            }
        }
    }
}
