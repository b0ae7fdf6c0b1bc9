//! The valid inputs that several parsers share.

pub const WIQL: [&str; 4] = [
    "SELECT [System.Id], Title FROM WorkItems WHERE State IN ('New', \"Active\") AND (Priority <= 2 \
     OR NOT Title CONTAINS 'it''s') ORDER BY [Changed Date] DESC, ID",
    "select * from workitems where [Created Date] >= @StartOfMonth('-1M') + 3 and [Changed Date] \
     <> '2027-02-03T09:15:00Z' and [Changed Date] > @Today - 7",
    "SELECT ID FROM WorkItemLinks WHERE Source.[Area Path] UNDER 'Dock Yard' AND \
     [System.Links.LinkType] = 'System.LinkTypes.Hierarchy-Forward' MODE (Recursive)",
    "SELECT ID FROM WorkItems WHERE [Assigned To] = @Me OR [Story Points] > 1.5 OR \
     [Iteration Path] = @CurrentIteration('[Dock Yard]\\Crane Crew') + 1",
];

pub const MARKDOWN: [&str; 3] = [
    "# Gate 4\n\nSee **#7**, !42 and `Vec<Crate>`,\nfor $4 or $5 &amp; <u>more</u>.\n\n- [x] one\n  2. two\n\n> q\n\n    code #8",
    "| a | b |\n|-:|:-|\n| 1 | `x\\|y` |\n\n```rust\nlet a = 1;\n```\n![i](https://a.example/i.png) [l][r]\n\n[r]: https://a.example",
    "TODO(#12): ask @Priya Raman, @priya@example.com and @<0f8fad5b-d9cb-469f-a165-70867728950e> <!-- c --> ~~no~~",
];

pub const HTML: [&str; 3] = [
    "<div>One&nbsp;<b>two</b><br></div><ul><li>a</li><ol start=3><li><input type=checkbox checked>b</ol></ul><pre>1 &lt; 2</pre>",
    "<table><tr><td colspan=2 rowspan=2>a|b</td><td><s>c</s></td></tr><tr><td><img src=\"https://a.example/1\"></table>",
    "<p><a href=\"#\" data-vss-mention=\"version:2.0,0f8fad5b-d9cb-469f-a165-70867728950e\">@Ann</a> @Priya&#32;R snake_case</p><script>x</script>",
];
